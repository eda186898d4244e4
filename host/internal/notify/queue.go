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
	maxQueued   = 500
	// claimFor is how long a sender that was killed holds up the others.
	claimFor = sendTimeout + 2*storeTimeout + time.Second
)

// A queue is one channel's record in the store. It is a single record, so that
// looking for work is one read, and an outage is noted as it is queued.
type queue struct {
	store cache.Store
	key   string
}

// A queueState is the stored record.
type queueState struct {
	Messages []queuedMessage `json:"letters,omitempty"`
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

// A queuedMessage is one that is yet to be written. Its text comes from the request at the
// time of sending.
type queuedMessage struct {
	ID     string    `json:"id"`
	Down   []string  `json:"down,omitempty"`
	Queued time.Time `json:"queued"`
}

func (q queue) read(ctx context.Context) (queueState, error) {
	b, err := record.Get[queueState](ctx, q.store, q.key)
	b.resetIfRewound()
	return b, err
}

func (q queue) update(ctx context.Context, change func(*queueState) error) error {
	_, err := record.Update(ctx, q.store, q.key, func(b *queueState) (record.Keep, error) {
		b.resetIfRewound()
		return record.Keep{TTL: 7 * giveUpAfter}, change(b)
	})
	return err
}

// resetIfRewound ends the waits that were set by a clock that has since been put back.
func (b *queueState) resetIfRewound() {
	if outbound.Rewound(b.Written) {
		b.ClaimedUntil, b.RetryAt, b.Outages = time.Time{}, time.Time{}, nil
	}
	b.Written = time.Now()
}

// add queues a message, unless it is about an outage that has had one. unusable
// is why this process will not deliver it, if it will not.
func (q queue) add(ctx context.Context, id string, down []string, unusable error) error {
	return q.update(ctx, func(b *queueState) error {
		if len(down) > 0 && !b.noteOutage(down) {
			return nil
		}
		b.Messages = append(b.Messages, queuedMessage{ID: id, Down: down, Queued: time.Now()})
		b.RetryAt = time.Time{} // somebody is waiting, so it is worth a try now
		b.dropOld()
		if unusable != nil {
			b.Error = unusable.Error()
		}
		return nil
	})
}

// noteOutage reports whether any of the authorities was not known to be down.
func (b *queueState) noteOutage(down []string) (news bool) {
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

func (b *queueState) dropOld() {
	had := len(b.Messages)
	b.Messages = slices.DeleteFunc(b.Messages[max(0, had-maxQueued):], func(l queuedMessage) bool {
		return time.Since(l.Queued) >= giveUpAfter
	})
	b.Lost += had - len(b.Messages)
}

func (b *queueState) due() bool {
	now := time.Now()
	return len(b.Messages) > 0 && !now.Before(b.RetryAt) && !now.Before(b.ClaimedUntil)
}

// claim returns the message that is due, for this process alone to send.
func (q queue) claim(ctx context.Context) (l queuedMessage, ok bool, err error) {
	if b, err := q.read(ctx); err != nil || !b.due() {
		return l, false, err
	}
	err = q.update(ctx, func(b *queueState) error {
		if ok = b.due(); !ok {
			return record.Unchanged
		}
		b.dropOld()
		if ok = len(b.Messages) > 0; ok {
			l, b.ClaimedUntil = b.Messages[0], time.Now().Add(claimFor)
		}
		return nil
	})
	return l, ok, err
}

// settle ends a claim. A message that failed goes to the back, so that one which
// the service will never take does not hold up the rest.
func (q queue) settle(ctx context.Context, l queuedMessage, sent bool, failure error) error {
	return q.update(ctx, func(b *queueState) error {
		b.ClaimedUntil = time.Time{}
		b.Messages = slices.DeleteFunc(b.Messages, func(other queuedMessage) bool { return other.ID == l.ID })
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
		b.Messages = append(b.Messages, l)
		b.Failures, b.Error, b.RetryAt = b.Failures+1, failure.Error(), time.Now().Add(min(wait, lastRetry))
		return nil
	})
}

// markDelivered records that a message from outside the queue has arrived.
func (q queue) markDelivered(ctx context.Context) error {
	return q.update(ctx, func(b *queueState) error {
		b.delivered()
		return nil
	})
}

func (b *queueState) delivered() {
	b.LastSent, b.RetryAt = time.Now(), time.Time{}
	b.Failures, b.Error, b.Lost = 0, "", 0
}
