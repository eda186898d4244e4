package approvals

import (
	"context"
	"slices"
	"time"
)

// A StateError reports a request whose state does not allow what was asked.
type StateError struct{ Status string }

func (e *StateError) Error() string { return "the request is " + e.Status }

// An Answer is a person's word on a pending request.
type Answer struct {
	// Status is Approved or Refused.
	Status string
	Scope  string
	For    time.Duration
	By     string
}

// Answer settles a pending request.
func (b Book) Answer(ctx context.Context, id string, a Answer) (Request, error) {
	r, err := b.Get(ctx, id)
	if err != nil {
		return r, err
	}
	if r.Status != Pending {
		return r, &StateError{r.Status}
	}
	now := b.Now()
	if err := b.point(ctx, r, a.Scope, now.Add(a.For)); err != nil {
		return r, err
	}
	return b.update(ctx, id, func(r *Request) error {
		if r.Status != Pending {
			return &StateError{r.Status}
		}
		r.Status, r.Scope, r.By = a.Status, a.Scope, a.By
		r.Answered, r.Expires = now, now.Add(a.For)
		return nil
	})
}

// CloseSettled withdraws the pending requests that the answer on r settles too,
// so that nobody is asked the same thing twice.
func (b Book) CloseSettled(ctx context.Context, r Request) error {
	if r.Scope == Once {
		return nil
	}
	live, err := b.Live(ctx)
	if err != nil {
		return err
	}
	return b.Close(ctx, slices.DeleteFunc(live, func(other Request) bool {
		settled := r.refuses(other.Subject) || r.grants(other.Subject, other.Findings)
		return other.Status != Pending || !settled
	}))
}

// Revoke ends a grant or a refusal.
func (b Book) Revoke(ctx context.Context, id, by string) (Request, error) {
	return b.update(ctx, id, func(r *Request) error {
		switch r.Status {
		case "":
			return ErrNotFound
		case Approved, Refused:
			r.Status, r.By, r.Expires = Revoked, by, b.Now()
			return nil
		default:
			return &StateError{r.Status}
		}
	})
}
