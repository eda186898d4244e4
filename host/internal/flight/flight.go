// Package flight lets overlapping callers share one piece of work.
//
// It differs from singleflight where a check needs it to: a caller that waits
// can leave when its own context ends, and is never handed the failure of
// another, who may only have been cancelled or run out of budget.
package flight

import (
	"context"
	"sync"
)

// A Group holds the work in progress. The zero Group is ready to use.
type Group[K comparable, V any] struct {
	mu      sync.Mutex
	running map[K]*flight[V]
}

type flight[V any] struct {
	done  chan struct{}
	value V
	ok    bool
}

// Do runs work, unless another caller is running it under the same key: then
// it returns that caller's value or, if that caller fails, tries again.
func (g *Group[K, V]) Do(ctx context.Context, key K, work func() (V, error)) (V, error) {
	for {
		f, first := g.join(key)
		if first {
			return g.run(key, f, work)
		}
		select {
		case <-f.done:
			if f.ok {
				return f.value, nil
			}
		case <-ctx.Done():
			var none V
			return none, context.Cause(ctx)
		}
	}
}

func (g *Group[K, V]) join(key K) (f *flight[V], first bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if f, ok := g.running[key]; ok {
		return f, false
	}
	if g.running == nil {
		g.running = map[K]*flight[V]{}
	}
	f = &flight[V]{done: make(chan struct{})}
	g.running[key] = f
	return f, true
}

func (g *Group[K, V]) run(key K, f *flight[V], work func() (V, error)) (V, error) {
	defer func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.running, key)
		close(f.done)
	}()
	value, err := work()
	f.value, f.ok = value, err == nil
	return value, err
}
