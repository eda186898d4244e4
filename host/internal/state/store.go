// Package state loads what the rules need from a store, and commits their effects.
// It makes every key.
//
// A store updates one key at a time. So each effect checks, inside its update,
// the one fact that it depends on, and the order of effects makes every prefix of
// them safe: a process that dies between two has opened nothing.
package state

import (
	"context"
	"hash/maphash"
	"sync/atomic"
	"time"

	"github.com/belay/belay/cache"
)

const (
	// flagLife is how long a flag stands and a strike counts.
	flagLife = 24 * time.Hour
	// attemptLife is for how long checks with one attempt id count as one.
	attemptLife = 5 * time.Minute
	// maxRecent bounds the attempts that one record remembers.
	maxRecent = 64
	// clockSkew is how far in the future something may seem to have happened.
	// Beyond that a clock has jumped, and its age is anyone's guess.
	clockSkew = 5 * time.Minute
)

// A Store is a [cache.Store] with Belay's records in it. It is safe for
// concurrent use.
type Store struct {
	store    cache.Store
	now      func() time.Time
	migrated atomic.Bool
	parsed   parsedResults
}

// New does not touch store, so it works while that is down.
func New(store cache.Store, now func() time.Time) *Store {
	return &Store{store: store, now: now, parsed: parsedResults{seed: maphash.MakeSeed()}}
}

// Probe reports whether the store can be written.
func (s *Store) Probe(ctx context.Context) error {
	return s.store.Update(ctx, probeKey, func([]byte) (cache.Record, error) {
		return cache.Record{Value: []byte("ok"), TTL: time.Minute}, nil
	})
}

// recent reports whether an attempt at the given time still counts.
func recent(at, now time.Time) bool { return now.Sub(at).Abs() < attemptLife }
