package state

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
)

// A request's record is the one source of truth about it. Indexes by page, host
// and site only point at records, and are written first. So a process that dies
// between two writes leaves at worst a pointer to nothing, and a revocation or
// the use of a one-time grant is a single update.

const (
	// pendingLife is how long a request waits for an answer.
	pendingLife = 24 * time.Hour
	// endedLife is how long an ended request can still say what became of it.
	endedLife = 7 * 24 * time.Hour
)

// ErrNotFound reports an id that belongs to no request.
var ErrNotFound = errors.New("no such request")

// A StatusError reports a request whose status does not allow what was asked.
type StatusError struct{ Status string }

func (e *StatusError) Error() string { return "the request is " + e.Status }

// Approval returns one request, whatever its status.
func (s *Store) Approval(ctx context.Context, id string) (rules.Approval, error) {
	if err := s.migrate(ctx); err != nil {
		return rules.Approval{}, err
	}
	a, err := record.Get[rules.Approval](ctx, s.store, approvalKey(id))
	if err == nil && a.ID == "" {
		err = ErrNotFound
	}
	bringUpToDate(&a, s.now())
	return a, err
}

// Approvals returns the pending requests and the answers that stand, oldest first.
func (s *Store) Approvals(ctx context.Context) ([]rules.Approval, error) {
	if err := s.migrate(ctx); err != nil {
		return nil, err
	}
	values, err := s.store.List(ctx, approvalPrefix)
	if err != nil {
		return nil, err
	}
	all, err := s.decodeApprovals(slices.Collect(maps.Values(values)))
	all = slices.DeleteFunc(all, func(a rules.Approval) bool { return !live(&a) })
	slices.SortFunc(all, func(a, b rules.Approval) int {
		return cmp.Or(a.Created.Compare(b.Created), strings.Compare(a.ID, b.ID))
	})
	return all, err
}

// An Answer is a person's word on a pending request.
type Answer struct {
	// Status is approved or refused.
	Status string
	Scope  string
	For    time.Duration
	By     string
}

// Answer settles a pending request.
func (s *Store) Answer(ctx context.Context, id string, answer Answer) (rules.Approval, error) {
	a, err := s.Approval(ctx, id)
	if err != nil {
		return a, err
	}
	if a.Status != rules.StatusPending {
		return a, &StatusError{a.Status}
	}
	now := s.now()
	keys := []string{indexKey(&a.Subject, answer.Scope)}
	if answer.Scope == rules.ScopeURL || answer.Scope == rules.ScopeOnce {
		// A request of format 1 has only a guess at its page, from the masked URL.
		keys = appendNew(keys, pageIndexKey(a.Subject.URL))
	}
	for _, key := range keys {
		if err := s.point(ctx, key, id, now.Add(answer.For)); err != nil {
			return a, err
		}
	}
	return s.updateApproval(ctx, id, func(a *rules.Approval) error {
		if a.Status != rules.StatusPending {
			return &StatusError{a.Status}
		}
		a.Status, a.Scope, a.By = answer.Status, answer.Scope, answer.By
		a.Answered, a.Expires = now, now.Add(answer.For)
		return nil
	})
}

// CloseSettled withdraws the pending requests that an answer settles too, so
// that nobody is asked the same thing twice.
func (s *Store) CloseSettled(ctx context.Context, answered *rules.Approval) error {
	if answered.Scope == rules.ScopeOnce {
		return nil
	}
	all, err := s.Approvals(ctx)
	for i := 0; i < len(all) && err == nil; i++ {
		if other := &all[i]; other.Status == rules.StatusPending && answered.Settles(other) {
			err = s.closeRequest(ctx, other.ID)
		}
	}
	return err
}

// Revoke ends a grant or a refusal.
func (s *Store) Revoke(ctx context.Context, id, by string) (rules.Approval, error) {
	return s.updateApproval(ctx, id, func(a *rules.Approval) error {
		switch a.Status {
		case "":
			return ErrNotFound
		case rules.StatusApproved, rules.StatusRefused:
			a.Status, a.By, a.Expires = rules.StatusRevoked, by, s.now()
			return nil
		default:
			return &StatusError{a.Status}
		}
	})
}

// decodeApprovals skips the values that are missing.
func (s *Store) decodeApprovals(values [][]byte) ([]rules.Approval, error) {
	var all []rules.Approval
	for _, value := range values {
		a, err := record.Decode[rules.Approval](value)
		if err != nil {
			return nil, err
		}
		if bringUpToDate(&a, s.now()); a.ID != "" {
			all = append(all, a)
		}
	}
	return all, nil
}

// updateApproval changes a request atomically. change sees its status as of now.
func (s *Store) updateApproval(ctx context.Context, id string, change func(*rules.Approval) error) (rules.Approval, error) {
	now := s.now()
	return record.Update(ctx, s.store, approvalKey(id), func(a *rules.Approval) (record.Keep, error) {
		bringUpToDate(a, now)
		err := change(a)
		return record.Keep{TTL: max(0, a.Expires.Sub(now)) + endedLife, Durable: true}, err
	})
}

// live reports whether a waits for an answer or holds one that stands.
func live(a *rules.Approval) bool {
	return a.Status == rules.StatusPending || a.Status == rules.StatusApproved || a.Status == rules.StatusRefused
}

// bringUpToDate gives a stored request today's format, and its status as of now.
func bringUpToDate(a *rules.Approval, now time.Time) {
	if a.ID != "" && a.Subject.Page == "" {
		upgradeApproval(a)
	}
	clockJumped := a.Status == rules.StatusApproved && now.Add(clockSkew).Before(a.Answered)
	if live(a) && !now.Before(a.Expires) || clockJumped {
		a.Status = rules.StatusExpired
	}
	if !recent(a.Used, now) || !now.Before(a.Expires) {
		a.UsedBy = ""
	}
}
