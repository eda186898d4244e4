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
	entries         []*cache.Entry
	first           int64 // the number of entries[0]
	bytes, maxBytes int
}

func entrySize(e *cache.Entry) int {
	return len(e.Run) + len(e.Agent) + len(e.Site) + len(e.Outcome) + cap(e.Data) + overhead
}

// Append implements [cache.Store].
func (s *Store) Append(ctx context.Context, retention time.Duration, entries ...cache.Entry) error {
	if err := s.lock(ctx); err != nil {
		return err
	}
	defer s.mu.Unlock()
	l := &s.log
	for _, e := range entries {
		l.entries = append(l.entries, &e)
		l.bytes += entrySize(&e)
	}
	cutoff := time.Now().Add(-retention)
	for len(l.entries) > 0 && (l.bytes > l.maxBytes || retention > 0 && l.entries[0].Time.Before(cutoff)) {
		l.bytes -= entrySize(l.entries[0])
		l.entries[0] = nil
		l.entries = l.entries[1:]
		l.first++
	}
	return nil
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
	if n < s.log.first {
		return nil, nil
	}
	return s.log.entries[n-s.log.first], nil
}
