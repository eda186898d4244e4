package approvals

import (
	"context"
	"slices"
	"time"

	"github.com/belay/belay/host/internal/finding"
	"github.com/belay/belay/host/internal/record"
)

// An index points at the requests that bear on one page, host or site.
type index []pointer

type pointer struct {
	ID       string    `json:"id"`
	Question string    `json:"question,omitempty"`
	Until    time.Time `json:"until"`
}

// PageKey is the key of a page's index, for callers that read it in one trip
// with other keys and hand the value to [Book.Read].
func PageKey(page string) string { return "answers/page/" + page }

func indexKey(s Subject, scope string) string {
	if scope == Host || scope == Site {
		return "answers/" + scope + "/" + record.Hash(s.within(scope))
	}
	return PageKey(s.Page)
}

func (b Book) updateIndex(ctx context.Context, key string, change func(*index) error) error {
	now := b.Now()
	_, err := record.Update(ctx, b.Store, key, func(x *index) (record.Keep, error) {
		*x = slices.DeleteFunc(*x, func(p pointer) bool { return now.Sub(p.Until) > afterlife })
		if err := change(x); err != nil {
			return record.Keep{}, err
		}
		last := slices.MaxFunc(*x, func(p, q pointer) int { return p.Until.Compare(q.Until) })
		return record.Keep{TTL: max(0, last.Until.Sub(now)) + clockSkew, Durable: true}, nil
	})
	return err
}

// point makes sure that the index for a scope leads to r until the given time.
func (b Book) point(ctx context.Context, r Request, scope string, until time.Time) error {
	return b.updateIndex(ctx, indexKey(r.Subject, scope), func(x *index) error {
		i := slices.IndexFunc(*x, func(p pointer) bool { return p.ID == r.ID })
		if i < 0 {
			*x = append(*x, pointer{ID: r.ID, Until: until})
		} else if p := &(*x)[i]; until.After(p.Until) {
			p.Until = until
		}
		return nil
	})
}

// A Docket is the requests that bear on a subject.
type Docket []Request

// Read loads the requests that the given index values point at.
func (b Book) Read(ctx context.Context, indexes ...[]byte) (Docket, error) {
	var keys []string
	for _, value := range indexes {
		x, err := record.Decode[index](value)
		if err != nil {
			return nil, err
		}
		for _, p := range x {
			keys = append(keys, prefix+p.ID)
		}
	}
	if len(keys) == 0 {
		return nil, nil
	}
	values, err := b.Store.Get(ctx, keys...)
	if err != nil {
		return nil, err
	}
	return b.decode(slices.Values(values))
}

// Docket loads the requests that bear on s by its page, host or site.
func (b Book) Docket(ctx context.Context, s Subject) (Docket, error) {
	indexes, err := b.Store.Get(ctx, indexKey(s, URL), indexKey(s, Host), indexKey(s, Site))
	if err != nil {
		return nil, err
	}
	return b.Read(ctx, indexes...)
}

// Refuses reports whether a person's refusal of s stands.
func (d Docket) Refuses(s Subject) bool {
	return slices.ContainsFunc(d, func(r Request) bool { return r.refuses(s) })
}

// Grants reports whether a grant covers s and all of its findings.
func (d Docket) Grants(s Subject, findings finding.List) bool {
	return slices.ContainsFunc(d, func(r Request) bool { return r.grants(s, findings) })
}

// Pending returns the requests for exactly s that wait for a person.
func (d Docket) Pending(s Subject) Docket {
	return slices.DeleteFunc(slices.Clone(d), func(r Request) bool {
		return r.Status != Pending || r.Subject != s
	})
}

// Moot returns the pending requests for s that safe verdicts would settle. One
// about the action remains, since the asking agent's policy still wants a person.
func (d Docket) Moot(s Subject) Docket {
	return slices.DeleteFunc(d.Pending(s), func(r Request) bool { return r.Findings.Code() == finding.Action })
}
