package approvals

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/record"
)

const prefix = "approval/"

// ErrNotFound reports an id that belongs to no request.
var ErrNotFound = errors.New("no such request")

// A Book is the requests in one store.
type Book struct {
	Store cache.Store
	Now   func() time.Time
}

// Get returns one request, whatever its state.
func (b Book) Get(ctx context.Context, id string) (Request, error) {
	r, err := record.Get[Request](ctx, b.Store, prefix+id)
	if err == nil && r.ID == "" {
		err = ErrNotFound
	}
	r.age(b.Now())
	return r, err
}

// Live returns the pending requests and the standing answers, oldest first.
func (b Book) Live(ctx context.Context) (Docket, error) {
	values, err := b.Store.List(ctx, prefix)
	if err != nil {
		return nil, err
	}
	live, err := b.decode(maps.Values(values))
	slices.SortFunc(live, func(r, q Request) int {
		return cmp.Or(r.Created.Compare(q.Created), strings.Compare(r.ID, q.ID))
	})
	return live, err
}

// decode returns the live requests among values.
func (b Book) decode(values iter.Seq[[]byte]) (Docket, error) {
	var live Docket
	for value := range values {
		r, err := record.Decode[Request](value)
		if err != nil {
			return nil, err
		}
		if r.age(b.Now()); r.Live() {
			live = append(live, r)
		}
	}
	return live, nil
}

// update changes a request atomically. change sees its status as of now.
func (b Book) update(ctx context.Context, id string, change func(*Request) error) (Request, error) {
	now := b.Now()
	return record.Update(ctx, b.Store, prefix+id, func(r *Request) (record.Keep, error) {
		r.age(now)
		err := change(r)
		return r.keep(now), err
	})
}

// move changes a request's status if it is still from, and reports whether it was.
func (b Book) move(ctx context.Context, id, from, to string) (moved bool, err error) {
	_, err = b.update(ctx, id, func(r *Request) error {
		if moved = r.Status == from; !moved {
			return record.Unchanged
		}
		r.Status = to
		return nil
	})
	return moved && err == nil, err
}
