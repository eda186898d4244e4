package state

import (
	"context"
	"slices"
	"time"

	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
)

// An index points at the requests that bear on one page, host or site.
type index []pointer

type pointer struct {
	ID string `json:"id"`
	// Question is held by at most one pointer, so that it is put only once.
	Question string    `json:"question,omitempty"`
	Until    time.Time `json:"until"`
}

func (p *pointer) extend(until time.Time) {
	if until.After(p.Until) {
		p.Until = until
	}
}

func (rs *Records) addIndexKeys(keys []string) []string {
	s := &rs.facts.Subject
	keys = append(keys, indexKey(s, rules.ScopeURL), indexKey(s, rules.ScopeHost), indexKey(s, rules.ScopeSite))
	if s.URL != s.Page {
		keys = append(keys, pageIndexKey(s.URL))
	}
	return keys
}

func (rs *Records) readApprovals(ctx context.Context, indexes [][]byte) error {
	rs.facts.Approvals = nil
	var keys []string
	for _, value := range indexes {
		if value == nil {
			continue
		}
		x, err := record.Decode[index](value)
		if err != nil {
			return err
		}
		for _, p := range x {
			if rs.now().Before(p.Until) {
				keys = append(keys, approvalKey(p.ID))
			}
		}
	}
	if len(keys) == 0 {
		return nil
	}
	slices.Sort(keys)
	values, err := rs.store.Get(ctx, slices.Compact(keys)...)
	if err == nil {
		rs.facts.Approvals, err = rs.decodeApprovals(values)
	}
	return err
}

// point makes sure that an index leads to a request until the given time.
func (s *Store) point(ctx context.Context, key, id string, until time.Time) error {
	return s.updateIndex(ctx, key, func(x *index) error {
		if i := slices.IndexFunc(*x, func(p pointer) bool { return p.ID == id }); i >= 0 {
			(*x)[i].extend(until)
		} else {
			*x = append(*x, pointer{ID: id, Until: until})
		}
		return nil
	})
}

func (s *Store) updateIndex(ctx context.Context, key string, change func(*index) error) error {
	now := s.now()
	_, err := record.Update(ctx, s.store, key, func(x *index) (record.Keep, error) {
		// A machine whose clock is days ahead must not drop what still stands.
		*x = slices.DeleteFunc(*x, func(p pointer) bool { return now.Sub(p.Until) > endedLife })
		if err := change(x); err != nil || len(*x) == 0 {
			return record.Keep{}, err
		}
		last := slices.MaxFunc(*x, func(p, q pointer) int { return p.Until.Compare(q.Until) })
		return record.Keep{TTL: max(0, last.Until.Sub(now)) + clockSkew, Durable: true}, nil
	})
	return err
}
