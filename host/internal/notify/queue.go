package notify

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/outbound"
	"github.com/belay/belay/host/internal/record"
)

const (
	// An outage is over once it has raised no request for this long.
	outageGap = time.Hour
	// The wait before a retry doubles from firstRetry to lastRetry.
	firstRetry = 5 * time.Second
	lastRetry  = 10 * time.Minute
	// A message is given up when it is this old, or this far behind.
	giveUpAfter = 24 * time.Hour
	maxLetters  = 500
	// claimFor is how long a sender that was killed holds up the others.
	claimFor = sendTimeout + 2*storeTimeout + time.Second
)

// A queue is one channel's record in the store. It is a single record, so that
// looking for work is one read, and an outage is noted as it is queued.
type queue struct {
	store cache.Store
	key   string
}

// A mailbag is the stored record.
type mailbag struct {
	Letters []letter `json:"letters,omitempty"`
	// Outages tells when each authority last raised a request by being down.
	Outages map[string]time.Time `json:"outages,omitempty"`
	// ClaimedUntil keeps other processes off while one is sending.
	ClaimedUntil time.Time `json:"claimed_until,omitzero"`

	Failures int       `json:"failures,omitempty"`
	Error    string    `json:"error,omitempty"`
	RetryAt  time.Time `json:"retry_at,omitzero"`
	LastSent time.Time `json:"last_sent,omitzero"`
	Lost     int       `json:"lost,omitempty"`

	Written time.Time `json:"written"`
}

// A letter is a message to be written. Its text comes from the request at the
// time of sending.
type letter struct {
	ID     string    `json:"id"`
	Down   []string  `json:"down,omitempty"`
	Queued time.Time `json:"queued"`
}

func (q queue) read(ctx context.Context) (mailbag, error) {
	b, err := record.Get[mailbag](ctx, q.store, q.key)
	b.catchUp()
	return b, err
}

func (q queue) update(ctx context.Context, change func(*mailbag) error) error {
	_, err := record.Update(ctx, q.store, q.key, func(b *mailbag) (record.Keep, error) {
		b.catchUp()
		return record.Keep{TTL: 7 * giveUpAfter}, change(b)
	})
	return err
}

// catchUp ends the waits that were set by a clock that has since been put back.
func (b *mailbag) catchUp() {
	if outbound.Rewound(b.Written) {
		b.ClaimedUntil, b.RetryAt, b.Outages = time.Time{}, time.Time{}, nil
	}
	b.Written = time.Now()
}

// add queues a letter, unless it is about an outage that has had one. unusable
// is why this process will not deliver it, if it will not.
func (q queue) add(ctx context.Context, id string, down []string, unusable error) error {
	return q.update(ctx, func(b *mailbag) error {
		if len(down) > 0 && !b.noteOutage(down) {
			return nil
		}
		b.Letters = append(b.Letters, letter{ID: id, Down: down, Queued: time.Now()})
		b.RetryAt = time.Time{} // somebody is waiting, so it is worth a try now
		b.giveUp()
		if unusable != nil {
			b.Error = unusable.Error()
		}
		return nil
	})
}

// noteOutage reports whether any of the authorities was not known to be down.
func (b *mailbag) noteOutage(down []string) (news bool) {
	maps.DeleteFunc(b.Outages, func(_ string, last time.Time) bool { return time.Since(last) >= outageGap })
	if b.Outages == nil {
		b.Outages = map[string]time.Time{}
	}
	for _, name := range down {
		news = news || b.Outages[name].IsZero()
		b.Outages[name] = time.Now()
	}
	return news
}

func (b *mailbag) giveUp() {
	had := len(b.Letters)
	b.Letters = slices.DeleteFunc(b.Letters[max(0, had-maxLetters):], func(l letter) bool {
		return time.Since(l.Queued) >= giveUpAfter
	})
	b.Lost += had - len(b.Letters)
}

func (b *mailbag) due() bool {
	now := time.Now()
	return len(b.Letters) > 0 && !now.Before(b.RetryAt) && !now.Before(b.ClaimedUntil)
}

// claim returns the letter that is due, for this process alone to send.
func (q queue) claim(ctx context.Context) (l letter, ok bool, err error) {
	if b, err := q.read(ctx); err != nil || !b.due() {
		return l, false, err
	}
	err = q.update(ctx, func(b *mailbag) error {
		if ok = b.due(); !ok {
			return record.Unchanged
		}
		b.giveUp()
		if ok = len(b.Letters) > 0; ok {
			l, b.ClaimedUntil = b.Letters[0], time.Now().Add(claimFor)
		}
		return nil
	})
	return l, ok, err
}

// settle ends a claim. A letter that failed goes to the back, so that one which
// the service will never take does not hold up the rest.
func (q queue) settle(ctx context.Context, l letter, sent bool, failure error) error {
	return q.update(ctx, func(b *mailbag) error {
		b.ClaimedUntil = time.Time{}
		b.Letters = slices.DeleteFunc(b.Letters, func(other letter) bool { return other.ID == l.ID })
		if sent {
			b.delivered()
		}
		if failure == nil {
			return nil
		}
		wait := firstRetry << min(b.Failures, 10)
		if refused, ok := errors.AsType[*refusal](failure); ok {
			wait = max(wait, refused.retryAfter)
		}
		b.Letters = append(b.Letters, l)
		b.Failures, b.Error, b.RetryAt = b.Failures+1, failure.Error(), time.Now().Add(min(wait, lastRetry))
		return nil
	})
}

// mended records that a message from outside the queue has arrived.
func (q queue) mended(ctx context.Context) error {
	return q.update(ctx, func(b *mailbag) error {
		b.delivered()
		return nil
	})
}

func (b *mailbag) delivered() {
	b.LastSent, b.RetryAt = time.Now(), time.Time{}
	b.Failures, b.Error, b.Lost = 0, "", 0
}
