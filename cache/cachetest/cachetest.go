// Package cachetest holds a [cache.Store] to its contract.
package cachetest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/belay/belay/cache"
)

// A Backend is one empty store under test.
type Backend struct {
	// Open returns a handle on the store, as one more process would get it. The
	// suite closes it.
	Open func() cache.Store
	// Sleep lets d pass on the clock by which the store expires records. The
	// suite asks for about a second in all. Nil means [time.Sleep].
	Sleep func(d time.Duration)
	// Shared says that Open can be called more than once.
	Shared bool
}

// Run tests the contract. It calls newBackend for each of its subtests.
func Run(t *testing.T, newBackend func(*testing.T) Backend) {
	tests := []struct {
		name string
		run  func(suite)
	}{
		{"Records", suite.records},
		{"OddBytes", suite.oddBytes},
		{"FailedChange", suite.failedChange},
		{"Expiry", suite.expiry},
		{"List", suite.list},
		{"Contention", suite.contention},
		{"Cancelled", suite.cancelled},
		{"Closed", suite.closed},
		{"LogQueries", suite.logQueries},
		{"LongLog", suite.longLog},
		{"LogRetention", suite.logRetention},
		{"LogFollower", suite.logFollower},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := suite{T: t, backend: newBackend(t)}
			if s.backend.Sleep == nil {
				s.backend.Sleep = time.Sleep
			}
			s.store = s.handle()
			test.run(s)
		})
	}
}

type suite struct {
	*testing.T
	backend Backend
	store   cache.Store
}

// handle returns the store as another process sees it, if there can be one.
func (s suite) handle() cache.Store {
	if s.store != nil && !s.backend.Shared {
		return s.store
	}
	store := s.backend.Open()
	s.Cleanup(func() { store.Close() })
	return store
}

func (s suite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s suite) set(key string, r cache.Record) {
	s.Helper()
	s.must(s.store.Update(s.Context(), key, func([]byte) (cache.Record, error) { return r, nil }))
}

func lasting(value string) cache.Record { return cache.Record{Value: []byte(value), TTL: time.Hour} }

const missing = "(missing)"

func show(value []byte) string {
	if value == nil {
		return missing
	}
	return string(value)
}

// want checks that Get, Update and List all see the value under key.
func (s suite) want(key, want string) {
	s.Helper()
	values, err := s.store.Get(s.Context(), key)
	s.must(err)
	listed, err := s.store.List(s.Context(), key)
	s.must(err)
	var old []byte
	onlyLooking := errors.New("only looking")
	err = s.store.Update(s.Context(), key, func(value []byte) (cache.Record, error) {
		old = value
		return lasting("written despite an error"), onlyLooking
	})
	if !errors.Is(err, onlyLooking) {
		s.Errorf("Update returned %v, not the error of its change", err)
	}
	for call, got := range map[string][]byte{"Get": values[0], "List": listed[key], "Update": old} {
		if show(got) != want {
			s.Errorf("%s sees %.40q under %q, want %.40q", call, show(got), key, want)
		}
	}
}

func (s suite) records() {
	s.want("a/1", missing)
	for _, durable := range []bool{false, true, false} {
		value := fmt.Sprint("durable ", durable)
		s.set("a/1", cache.Record{Value: []byte(value), TTL: time.Hour, Durable: durable})
		s.want("a/1", value)
	}
	s.set("b/2", cache.Record{Value: []byte("two"), TTL: math.MaxInt64, Durable: true})
	values, err := s.handle().Get(s.Context(), "b/2", "c/3", "a/1", "b/2")
	s.must(err)
	if got := fmt.Sprintf("%q", values); got != `["two" "" "durable false" "two"]` || values[1] != nil {
		s.Errorf("Get = %s", got)
	}
	if values, err := s.store.Get(s.Context()); len(values) != 0 || err != nil {
		s.Errorf("Get of no keys = %q, %v", values, err)
	}
	s.set("a/1", cache.Record{Value: []byte("late"), TTL: -time.Second})
	s.set("b/2", cache.Record{})
	s.set("c/3", cache.Record{})
	for _, key := range []string{"a/1", "b/2", "c/3"} {
		s.want(key, missing)
	}
}

func (s suite) oddBytes() {
	keys := []string{"", "plain", "/", "a/", "a/b/c", "A/b/c", "a/\x00b", "a/\xff\xff", "{a}/{b}", "}/x", "a/ü ' \" \n", "log", "log/1"}
	for _, key := range keys {
		s.set(key, lasting("\x00\xff"+key))
	}
	for _, key := range keys {
		s.want(key, "\x00\xff"+key)
	}
	s.set("empty/1", cache.Record{TTL: time.Hour})
	s.want("empty/1", "")
	large := string(slices.Repeat([]byte("0123456789abcdef"), 1<<16))
	s.set("large/1", lasting(large))
	s.want("large/1", large)
}

func (s suite) failedChange() {
	s.set("a/1", lasting("kept"))
	func() {
		defer func() { _ = recover() }()
		err := s.store.Update(s.Context(), "a/1", func([]byte) (cache.Record, error) { panic("in change") })
		s.Errorf("Update turned a panic into %v", err)
	}()
	s.want("a/1", "kept")
	s.want("a/1", "kept") // after the failing change of the first
}

func (s suite) expiry() {
	s.set("a/renewed", cache.Record{Value: []byte("old"), TTL: time.Second})
	s.set("a/renewed", lasting("new"))
	s.set("a/shortened", lasting("old"))
	s.set("a/shortened", cache.Record{Value: []byte("new"), TTL: time.Second})
	s.set("a/durable", cache.Record{Value: []byte("v"), TTL: time.Second, Durable: true})
	s.set("a/instant", cache.Record{Value: []byte("v"), TTL: time.Nanosecond})
	s.backend.Sleep(1100 * time.Millisecond)
	for _, key := range []string{"a/shortened", "a/durable", "a/instant"} {
		s.want(key, missing)
	}
	s.want("a/renewed", "new")
	s.set("a/durable", lasting("again"))
	s.want("a/durable", "again")
}

func (s suite) list() {
	keys := []string{"a", "a/1", "a/12", "a/2", "a/\xff1", "a0", "ab/1", "b/%", "b/*", "b/[x]", "b/_", "b/x"}
	for i := range 600 {
		keys = append(keys, fmt.Sprintf("many/%03d", i))
	}
	for _, key := range keys {
		s.set(key, lasting(key))
	}
	for prefix, want := range map[string][]string{
		"": keys, "a": keys[:7], "a/": keys[1:5], "a/1": keys[1:3], "a/\xff": keys[4:5], "A/": nil, "c/": nil,
		"b/%": {"b/%"}, "b/*": {"b/*"}, "b/[": {"b/[x]"}, "b/_": {"b/_"}, "many/": keys[12:],
	} {
		values, err := s.store.List(s.Context(), prefix)
		s.must(err)
		if got := slices.Sorted(maps.Keys(values)); !slices.Equal(got, want) {
			s.Errorf("List(%q) = %q, want %q", prefix, got, want)
		}
	}
}

// contention has thirty agents count on one key. Each count must be seen once.
func (s suite) contention() {
	const agents, rounds = 30, 10
	var wg sync.WaitGroup
	var seen sync.Map
	for range agents {
		store := s.handle()
		wg.Go(func() {
			for range rounds {
				var n int
				err := store.Update(s.Context(), "count/1", func(old []byte) (cache.Record, error) {
					n, _ = strconv.Atoi(string(old)) // nil counts as 0
					return lasting(strconv.Itoa(n + 1)), nil
				})
				if _, twice := seen.LoadOrStore(n, true); twice || err != nil {
					s.Errorf("Update from %d: seen before: %t, error: %v", n, twice, err)
				}
			}
		})
	}
	wg.Wait()
	s.want("count/1", strconv.Itoa(agents*rounds))
}

// everyCall returns the error of each method, by name.
func (s suite) everyCall(ctx context.Context) map[string]error {
	errs := map[string]error{"Log": nil}
	_, errs["Get"] = s.store.Get(ctx, "a/1")
	_, errs["List"] = s.store.List(ctx, "a/")
	errs["Update"] = s.store.Update(ctx, "a/1", func([]byte) (cache.Record, error) { return lasting("v"), nil })
	errs["Append"] = s.store.Append(ctx, time.Hour, cache.Entry{Time: time.Now()})
	for _, err := range s.store.Log(ctx, cache.Query{}) {
		errs["Log"] = err
	}
	return errs
}

func (s suite) cancelled() {
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	for call, err := range s.everyCall(ctx) {
		if !errors.Is(err, context.Canceled) {
			s.Errorf("%s = %v", call, err)
		}
	}
	s.want("a/1", missing)
}

func (s suite) closed() {
	s.must(s.store.Close())
	for call, err := range s.everyCall(s.Context()) {
		if err == nil {
			s.Errorf("%s succeeded after Close", call)
		}
	}
}
