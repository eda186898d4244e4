package blocklist

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"
)

// Refresh downloads each list whenever it is due, until ctx ends, and tells
// failed of each failure. The schedule goes by the files, so processes that
// share them also share the downloads.
func (s Set) Refresh(ctx context.Context, failed func(name string, err error)) {
	for {
		for _, l := range s {
			if !l.due() {
				continue
			}
			if err := l.Update(ctx); err != nil && ctx.Err() == nil {
				failed(l.Name, err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Minute + rand.N(time.Minute)): // apart from other processes
		}
	}
}

func (l *List) due() bool {
	every := cmp.Or(l.Every, DefaultEvery)
	// A time in the future means that the clock has jumped.
	within := func(d time.Duration, t time.Time) bool { return time.Since(t).Abs() < d }
	if !l.remote() || within(max(MinEvery, every/12), l.lastFailure().Time) {
		return false
	}
	old, err := l.summary()
	return err != nil || !within(every, old.updated)
}
