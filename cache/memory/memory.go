// Package memory is a [cache.Store] of bounded size that lives and dies with
// its process. When it is full it forgets the least recently used records and
// the oldest log entries, but never a durable record.
package memory

import (
	"container/list"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/belay/belay/cache"
)

const (
	defaultSize = 32 << 20
	// overhead is about what the bookkeeping of one record or entry weighs.
	overhead = 200
)

var errClosed = errors.New("the memory store is closed")

// A Store keeps records and a log in memory. It runs nothing in the background.
type Store struct {
	mu     sync.Mutex
	closed bool
	// kinds holds the records by the first segment of their key, so that listing
	// a few approvals does not walk through all the verdicts.
	kinds map[string]map[string]*list.Element
	// Each record is in one of these queues, the most recently used at the front.
	ordinary, durable queue
	maxBytes          int
	log               log
}

type queue struct {
	list.List
	bytes int
}

type item struct {
	key     string
	value   []byte
	expires int64 // Unix microseconds, by the wall clock, which also runs during sleep
	queue   *queue
}

func (it *item) size() int { return len(it.key) + cap(it.value) + overhead }

// New returns a store that holds about maxBytes: three quarters for records and
// one for the log. Zero means 32 MiB.
func New(maxBytes int) *Store {
	if maxBytes <= 0 {
		maxBytes = defaultSize
	}
	return &Store{
		kinds:    map[string]map[string]*list.Element{},
		maxBytes: maxBytes - maxBytes/4,
		log:      log{maxBytes: maxBytes / 4, first: 1},
	}
}

// Get implements [cache.Store].
func (s *Store) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	if err := s.lock(ctx); err != nil {
		return nil, err
	}
	defer s.mu.Unlock()
	now := time.Now().UnixMicro()
	values := make([][]byte, len(keys))
	for i, key := range keys {
		values[i] = s.use(s.kinds[kind(key)][key], now)
	}
	return values, nil
}

// Update implements [cache.Store]. It fails if durable records leave no room.
func (s *Store) Update(ctx context.Context, key string, change func([]byte) (cache.Record, error)) error {
	if err := s.lock(ctx); err != nil {
		return err
	}
	defer s.mu.Unlock()
	now := time.Now().UnixMicro()
	old := s.kinds[kind(key)][key]
	r, err := change(s.use(old, now))
	if err != nil {
		return err
	}
	if r.TTL <= 0 {
		s.remove(old)
		return nil
	}
	it := &item{key: key, value: r.Value, expires: now + r.TTL.Microseconds(), queue: &s.ordinary}
	if r.Durable {
		it.queue = &s.durable
	}
	if it.value == nil {
		it.value = []byte{} // nil would read as missing
	}
	if !s.fits(it, old, now) {
		return fmt.Errorf("the memory store is full (%d bytes of records); use the SQLite or Redis store", s.maxBytes)
	}
	s.put(it, old)
	s.evict(now)
	return nil
}

// List implements [cache.Store].
func (s *Store) List(ctx context.Context, prefix string) (map[string][]byte, error) {
	if err := s.lock(ctx); err != nil {
		return nil, err
	}
	defer s.mu.Unlock()
	now := time.Now().UnixMicro()
	only := kind(prefix)
	values := map[string][]byte{}
	for name, records := range s.kinds {
		if only != "" && name != only {
			continue
		}
		for key, e := range records {
			if it := e.Value.(*item); strings.HasPrefix(key, prefix) && it.expires > now {
				values[key] = it.value
			}
		}
	}
	return values, nil
}

// Close makes every later call fail.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return nil
}

// lock takes the mutex, unless it returns an error.
func (s *Store) lock(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return errClosed
	}
	return nil
}

// kind returns key up to and including its first slash, or "" if it has none.
func kind(key string) string {
	return key[:strings.IndexByte(key, '/')+1]
}

// use returns a record's value, or nil if it is missing or has expired.
func (s *Store) use(e *list.Element, now int64) []byte {
	if e == nil || expired(e, now) {
		return nil
	}
	it := e.Value.(*item)
	it.queue.MoveToFront(e)
	return it.value
}

func expired(e *list.Element, now int64) bool { return e.Value.(*item).expires <= now }

// fits reports whether it can replace old without evicting a live durable record.
func (s *Store) fits(it *item, old *list.Element, now int64) bool {
	need := it.size()
	if old != nil && old.Value.(*item).queue == &s.durable {
		need -= old.Value.(*item).size()
	}
	for e := s.durable.Back(); e != nil && s.durable.bytes+need > s.maxBytes; {
		next := e.Prev()
		if e != old && expired(e, now) {
			s.remove(e)
		}
		e = next
	}
	return s.durable.bytes+need <= s.maxBytes
}

// put stores it in place of old, which may be nil.
func (s *Store) put(it *item, old *list.Element) {
	if old != nil {
		s.unqueue(old)
	}
	records := s.kinds[kind(it.key)]
	if records == nil {
		records = map[string]*list.Element{}
		s.kinds[kind(it.key)] = records
	}
	records[it.key] = it.queue.PushFront(it)
	it.queue.bytes += it.size()
}

// evict brings the store within its bound, and lets go of some expired records.
func (s *Store) evict(now int64) {
	// Durable records take turns to be looked at, since nothing pushes them out.
	if e := s.durable.Back(); e != nil && s.use(e, now) == nil {
		s.remove(e)
	}
	if e := s.ordinary.Back(); e != nil && expired(e, now) {
		s.remove(e)
	}
	for s.ordinary.bytes+s.durable.bytes > s.maxBytes {
		s.remove(s.ordinary.Back())
	}
}

func (s *Store) remove(e *list.Element) {
	if e == nil {
		return
	}
	key := s.unqueue(e).key
	records := s.kinds[kind(key)]
	delete(records, key)
	if len(records) == 0 {
		delete(s.kinds, kind(key))
	}
}

func (s *Store) unqueue(e *list.Element) *item {
	it := e.Value.(*item)
	it.queue.Remove(e)
	it.queue.bytes -= it.size()
	return it
}
