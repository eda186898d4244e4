package memory

import (
	"context"
	"fmt"
	"iter"
	"strconv"
	"time"

	"github.com/belay/belay/cache"
)

// A log is a queue of entries, numbered from 1. The number is the cursor.
type log struct {
	entries         []*entry // nil where one has been purged
	first           int64    // the number of entries[0]
	bytes, maxBytes int
}

type entry struct {
	cache.Entry
	retention time.Duration
}

func (e *entry) size() int {
	if e == nil {
		return 0
	}
	return len(e.Run) + len(e.Agent) + len(e.Site) + len(e.Outcome) + cap(e.Data) + overhead
}

func (e *entry) gone(now time.Time) bool {
	return e == nil || e.retention > 0 && now.Sub(e.Time) > e.retention
}

// Append implements [cache.Store].
func (s *Store) Append(ctx context.Context, retention time.Duration, entries ...cache.Entry) error {
	if err := s.lock(ctx); err != nil {
		return err
	}
	defer s.mu.Unlock()
	l := &s.log
	for _, e := range entries {
		added := &entry{e, retention}
		l.entries, l.bytes = append(l.entries, added), l.bytes+added.size()
	}
	for now := time.Now(); len(l.entries) > 0 && (l.bytes > l.maxBytes || l.entries[0].gone(now)); l.first++ {
		l.remove(0)
		l.entries = l.entries[1:]
	}
	return nil
}

func (l *log) remove(i int) {
	l.bytes -= l.entries[i].size()
	l.entries[i] = nil
}

// Purge implements [cache.Purger].
func (s *Store) Purge(ctx context.Context, before time.Time) (purged int, err error) {
	if err := s.lock(ctx); err != nil {
		return 0, err
	}
	defer s.mu.Unlock()
	for i, e := range s.log.entries {
		if e != nil && e.Time.Before(before) {
			s.log.remove(i)
			purged++
		}
	}
	return purged, nil
}

// Log implements [cache.Store].
func (s *Store) Log(ctx context.Context, q cache.Query) iter.Seq2[cache.Entry, error] {
	return func(yield func(cache.Entry, error) bool) {
		low, high, err := s.span(ctx, q.After)
		for err == nil && low <= high {
			var n int64
			if q.NewestFirst {
				n, high = high, high-1
			} else {
				n, low = low, low+1
			}
			var e *cache.Entry
			if e, err = s.entry(ctx, n); e == nil || !q.Matches(*e) {
				continue
			}
			found := *e
			found.Cursor = strconv.FormatInt(n, 10)
			if !yield(found, nil) {
				return
			}
		}
		if err != nil {
			yield(cache.Entry{}, err)
		}
	}
}

// span returns the numbers of the first and last entry after a cursor.
func (s *Store) span(ctx context.Context, cursor string) (low, high int64, err error) {
	var after uint64
	if cursor != "" {
		if after, err = strconv.ParseUint(cursor, 10, 62); err != nil {
			return 0, 0, fmt.Errorf("%w: %q", cache.ErrBadCursor, cursor)
		}
	}
	if err := s.lock(ctx); err != nil {
		return 0, 0, err
	}
	defer s.mu.Unlock()
	return max(int64(after)+1, s.log.first), s.log.first + int64(len(s.log.entries)) - 1, nil
}

// entry returns entry number n, or nil if the log has let go of it.
func (s *Store) entry(ctx context.Context, n int64) (*cache.Entry, error) {
	if err := s.lock(ctx); err != nil {
		return nil, err
	}
	defer s.mu.Unlock()
	if n < s.log.first || s.log.entries[n-s.log.first].gone(time.Now()) {
		return nil, nil
	}
	return &s.log.entries[n-s.log.first].Entry, nil
}
