// Package budget counts what a run spends.
package budget

import (
	"context"
	"errors"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/record"
)

// window is how long a count lasts from its first use. A harness may keep one
// run id for good, and its agent should not be stopped for good.
const window = 24 * time.Hour

// ErrSpent reports that a budget has no room.
var ErrSpent = errors.New("the budget is spent")

// A Budget is one cap of one run.
type Budget struct {
	Store cache.Store
	// Of names what is counted.
	Of string
	// Checks without a run share one count per agent.
	Run, Agent string
	// Cap is the most that may be spent. Zero is no cap, and counts nothing.
	Cap int
}

type count struct {
	Spent int       `json:"spent"`
	Until time.Time `json:"until"`
}

// Spend takes n from the budget, or nothing if that would exceed it. A negative
// n gives back.
func (b Budget) Spend(ctx context.Context, n int, now time.Time) error {
	if b.Cap == 0 || n == 0 {
		return nil
	}
	if b.Run != "" {
		b.Agent = ""
	}
	key := "budget/" + record.Hash(b.Of, b.Run, b.Agent)
	_, err := record.Update(ctx, b.Store, key, func(c *count) (record.Keep, error) {
		if !now.Before(c.Until) {
			*c = count{Until: now.Add(window)}
		}
		if n > 0 && c.Spent+n > b.Cap {
			return record.Keep{}, ErrSpent
		}
		c.Spent = max(0, c.Spent+n)
		return record.Keep{TTL: c.Until.Sub(now)}, nil
	})
	return err
}
