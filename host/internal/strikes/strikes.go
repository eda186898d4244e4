// Package strikes counts how often a URL has been flagged.
package strikes

import (
	"context"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/finding"
	"github.com/belay/belay/host/internal/record"
)

const (
	// window is how long a flag counts.
	window = 24 * time.Hour
	// recheckEvery spares the vendors while many agents wait for one person.
	recheckEvery = time.Minute
)

// A Tally is the strikes against one URL, method and action.
type Tally struct {
	Count int `json:"count"`
	// Flags counts the strikes that came from a look-up. The rest come from
	// agents that joined a pending request.
	Flags int `json:"flags"`
	// Flagged and Findings are those of the latest flag.
	Flagged   time.Time    `json:"flagged"`
	Findings  finding.List `json:"findings"`
	Rechecked time.Time    `json:"rechecked,omitzero"`
}

// FlaggedSince reports whether t holds a flag that before does not.
func (t Tally) FlaggedSince(before Tally) bool {
	return t.Count > 0 && (t.Flags != before.Flags || !t.Flagged.Equal(before.Flagged))
}

func (t Tally) at(now time.Time) Tally {
	if now.Sub(t.Flagged) >= window {
		return Tally{}
	}
	return t
}

// A Counter keeps one [Tally] in a store.
type Counter struct {
	Key   string
	store cache.Store
}

// For returns the counter for a page, which is a URL's hash. Each method and
// action counts apart, or a safe GET would clear the strikes of a POST.
func For(store cache.Store, page, method, action string) Counter {
	return Counter{Key: "strikes/" + page + "/" + method + "/" + action, store: store}
}

// Read decodes the value stored under a counter's key.
func Read(value []byte, now time.Time) (Tally, error) {
	t, err := record.Decode[Tally](value)
	return t.at(now), err
}

// Add counts a flag, and returns the number of strikes.
func (c Counter) Add(ctx context.Context, findings finding.List, now time.Time) (int, error) {
	t, err := c.update(ctx, now, func(t *Tally) bool {
		t.flag(findings, now)
		return true
	})
	return t.Count, err
}

// AddFirst counts a flag only if it is the first, and reports whether it was.
func (c Counter) AddFirst(ctx context.Context, findings finding.List, now time.Time) (first bool, err error) {
	_, err = c.update(ctx, now, func(t *Tally) bool {
		if first = t.Count == 0; first {
			t.flag(findings, now)
		}
		return first
	})
	return first, err
}

func (t *Tally) flag(findings finding.List, now time.Time) {
	t.Count++
	t.Flags++
	t.Flagged, t.Findings = now, findings
}

// Join counts an attempt at a URL that already waits for a person, and returns
// the number of strikes. It returns 0 if it is this caller's turn to re-check.
func (c Counter) Join(ctx context.Context, now time.Time) (count int, err error) {
	_, err = c.update(ctx, now, func(t *Tally) bool {
		count = 0
		switch {
		case t.Count == 0:
			return false
		case now.Sub(t.Rechecked).Abs() >= recheckEvery:
			t.Rechecked = now
		default:
			t.Count++
			count = t.Count
		}
		return true
	})
	return count, err
}

// Clear removes the strikes, unless the URL was flagged since before was read.
// It returns what is left.
func (c Counter) Clear(ctx context.Context, before Tally, now time.Time) (Tally, error) {
	return c.update(ctx, now, func(t *Tally) bool {
		if t.FlaggedSince(before) {
			return false
		}
		*t = Tally{}
		return true
	})
}

// update writes the tally if change reports that it changed it.
func (c Counter) update(ctx context.Context, now time.Time, change func(*Tally) bool) (Tally, error) {
	return record.Update(ctx, c.store, c.Key, func(t *Tally) (record.Keep, error) {
		*t = t.at(now)
		switch {
		case !change(t):
			return record.Keep{}, record.Unchanged
		case t.Count == 0:
			return record.Keep{}, nil
		default:
			return record.Keep{TTL: window}, nil
		}
	})
}
