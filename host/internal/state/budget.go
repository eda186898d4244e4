package state

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/belay/belay/host/internal/record"
)

// budgetLife is how long a count lasts from its first use. A harness may keep
// one run id for good, and its agent should not be stopped for good.
const budgetLife = 24 * time.Hour

// What a budget counts.
const (
	pages       = "pages"
	vendorCalls = "vendor calls"
)

// ErrBudget reports that a run has no vendor calls left.
var ErrBudget = errors.New("the budget is spent")

type budget struct {
	Spent int       `json:"spent"`
	Until time.Time `json:"until"`
	// Attempts are those of the last few minutes that have paid for their page.
	Attempts []paid `json:"attempts,omitempty"`
}

type paid struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
}

func (b budget) at(now time.Time) budget {
	if !now.Before(b.Until) {
		return budget{Until: now.Add(budgetLife)}
	}
	b.Attempts = slices.DeleteFunc(b.Attempts, func(p paid) bool { return !recent(p.At, now) })
	return b
}

func (rs *Records) isThisAttempt(p paid) bool { return p.ID == rs.facts.Attempt }

func (rs *Records) addBudgetKey(keys []string) []string {
	if rs.policy.Budget.Pages == 0 {
		return keys
	}
	return append(keys, budgetKey(pages, rs.request.Run, rs.request.Agent))
}

func (rs *Records) readBudget(_ context.Context, values [][]byte) error {
	if len(values) == 0 {
		return nil
	}
	b, err := record.Decode[budget](values[0])
	b = b.at(rs.now())
	rs.facts.Pages, rs.facts.PageCounted = b.Spent, slices.ContainsFunc(b.Attempts, rs.isThisAttempt)
	return err
}

// spendPage reports whether it was this check that paid, and not another of its attempt.
func (rs *Records) spendPage(ctx context.Context) (spent bool, err error) {
	err = rs.updateBudget(ctx, pages, func(b *budget) error {
		if spent = !slices.ContainsFunc(b.Attempts, rs.isThisAttempt); !spent {
			return record.Unchanged
		}
		if b.Spent++; b.Spent > rs.policy.Budget.Pages {
			return ErrRace
		}
		if rs.request.Attempt != "" {
			b.Attempts = append(b.Attempts[max(0, len(b.Attempts)-maxRecent):], paid{rs.facts.Attempt, rs.now()})
		}
		return nil
	})
	return spent && err == nil, err
}

// refundPage has no error to return: if it fails, the budget is merely smaller.
func (rs *Records) refundPage(ctx context.Context) {
	_ = rs.updateBudget(ctx, pages, func(b *budget) error {
		b.Spent, b.Attempts = max(0, b.Spent-1), slices.DeleteFunc(b.Attempts, rs.isThisAttempt)
		return nil
	})
}

// SpendVendorCalls takes n calls from the run's budget, or none and returns
// [ErrBudget]. A negative n gives back.
func (rs *Records) SpendVendorCalls(ctx context.Context, n int) error {
	most := rs.policy.Budget.VendorCalls
	if most == 0 || n == 0 {
		return nil
	}
	return rs.updateBudget(ctx, vendorCalls, func(b *budget) error {
		if n > 0 && b.Spent+n > most {
			return ErrBudget
		}
		b.Spent = max(0, b.Spent+n)
		return nil
	})
}

func (rs *Records) updateBudget(ctx context.Context, of string, change func(*budget) error) error {
	now := rs.now()
	_, err := record.Update(ctx, rs.store, budgetKey(of, rs.request.Run, rs.request.Agent), func(b *budget) (record.Keep, error) {
		*b = b.at(now)
		return record.Keep{TTL: b.Until.Sub(now)}, change(b)
	})
	return err
}
