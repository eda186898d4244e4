package mcpserver

import (
	"slices"
	"sync"
	"time"
)

const (
	maxRecent = 16
	recentFor = 30 * time.Minute
)

// recent holds the latest few values for a while.
type recent[T any] struct {
	mu      sync.Mutex
	entries []entry[T]
}

type entry[T any] struct {
	key   string
	value T
	added time.Time
}

func (r *recent[T]) put(key string, value T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries = slices.Insert(r.entries[:min(len(r.entries), maxRecent-1)], 0, entry[T]{key, value, time.Now()})
}

func (r *recent[T]) get(key string) (value T, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.entries {
		if e.key == key && time.Since(e.added) < recentFor {
			return e.value, true
		}
	}
	return value, false
}
