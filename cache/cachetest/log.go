package cachetest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/belay/belay/cache"
)

const day = 24 * time.Hour

func (s suite) read(q cache.Query) []cache.Entry {
	s.Helper()
	var entries []cache.Entry
	for e, err := range s.store.Log(s.Context(), q) {
		s.must(err)
		entries = append(entries, e)
	}
	return entries
}

// data joins the data of entries.
func data(entries []cache.Entry) string {
	var b strings.Builder
	for _, e := range entries {
		b.Write(e.Data)
	}
	return b.String()
}

func (s suite) logQueries() {
	if got := s.read(cache.Query{}); got != nil {
		s.Errorf("a new log holds %v", got)
	}
	start := time.Now().Add(-time.Hour)
	at := func(minute int) time.Time { return start.Add(time.Duration(minute) * time.Minute) }
	type labels = cache.Labels
	// Processes log late, and clocks jump: the order is not that of time.
	entries := []cache.Entry{
		{Data: []byte("a"), Time: at(1), Labels: labels{Run: "r1", Agent: "x", Site: "one.test", Outcome: "allow"}},
		{Data: []byte("b"), Time: at(4), Labels: labels{Run: "r1", Agent: "y", Site: "two.test", Outcome: "block"}},
		{Data: []byte("c"), Time: at(2), Labels: labels{Run: "r2\x00\xff", Agent: "x", Site: "two.test", Outcome: "allow"}},
		{Data: []byte("d"), Time: at(3)},
	}
	s.must(s.store.Append(s.Context(), day))
	s.must(s.store.Append(s.Context(), day, entries[:3]...))
	s.must(s.handle().Append(s.Context(), day, entries[3]))
	all := s.read(cache.Query{})
	same := func(a, b cache.Entry) bool { return a.Time.Equal(b.Time) && a.Labels == b.Labels }
	if !slices.EqualFunc(all, entries, same) {
		s.Fatalf("Log = %v, want %v", all, entries)
	}
	for q, want := range map[cache.Query]string{
		{}:                                             "abcd",
		{Labels: labels{Run: "r1"}}:                    "ab",
		{Labels: labels{Run: "r2\x00\xff"}}:            "c",
		{Labels: labels{Run: "R1"}}:                    "",
		{Labels: labels{Agent: "x"}}:                   "ac",
		{Labels: labels{Site: "two.test"}}:             "bc",
		{Labels: labels{Outcome: "block"}}:             "b",
		{Labels: labels{Agent: "x", Site: "two.test"}}: "c",
		{Labels: labels{Agent: "x"}, Since: at(2)}:     "c",
		{Since: at(3)}:                                 "bd",
		{Since: at(3).Add(1)}:                          "b",
		{Until: at(3)}:                                 "ac",
		{Since: at(2), Until: at(4)}:                   "cd",
		{Since: at(5)}:                                 "",
		{Until: start.AddDate(1000, 0, 0)}:             "abcd",
		{Since: start.AddDate(-1000, 0, 0)}:            "abcd",
		{After: all[1].Cursor}:                         "cd",
		{After: all[0].Cursor, Since: at(3)}:           "bd",
		{After: all[3].Cursor}:                         "",
	} {
		forward := s.read(q)
		q.NewestFirst = true
		backward := s.read(q)
		slices.Reverse(backward)
		if data(forward) != want || data(backward) != want {
			s.Errorf("Log(%+v) = %q, and %q backwards; want %q", q, data(forward), data(backward), want)
		}
	}
	for _, cursor := range []string{"x", "-1", "1 OR 1", "99999999999999999999"} {
		var last error
		for _, last = range s.store.Log(s.Context(), cache.Query{After: cursor}) {
			break
		}
		if !errors.Is(last, cache.ErrBadCursor) {
			s.Errorf("Log after %q: %v", cursor, last)
		}
	}
}

// longLog reads across pages, and writes to the store meanwhile.
func (s suite) longLog() {
	const length = 1200
	entries := make([]cache.Entry, length)
	for i := range entries {
		entries[i] = cache.Entry{Time: time.Now(), Data: fmt.Append(nil, i, " "), Labels: cache.Labels{Run: "long"}}
	}
	s.must(s.store.Append(s.Context(), day, entries...))
	backward := s.read(cache.Query{NewestFirst: true, Labels: cache.Labels{Run: "long"}})
	slices.Reverse(backward)
	if data(backward) != data(entries) {
		s.Errorf("read %d entries backwards, or out of order; want %d", len(backward), length)
	}
	var forward []cache.Entry
	for e, err := range s.store.Log(s.Context(), cache.Query{}) {
		s.must(err)
		if forward = append(forward, e); len(forward) == length {
			break
		}
		if len(forward)%100 == 0 {
			s.set("a/1", lasting("v"))
			s.want("a/1", "v")
			s.must(s.store.Append(s.Context(), day, cache.Entry{Time: time.Now()}))
		}
	}
	if data(forward) != data(entries) {
		s.Errorf("read %d entries, or out of order; want %d", len(forward), length)
	}
}

func (s suite) logRetention() {
	aged := func(data string, age time.Duration) cache.Entry {
		return cache.Entry{Time: time.Now().Add(-age), Data: []byte(data)}
	}
	s.must(s.store.Append(s.Context(), day, aged("a", 0)))
	first := s.read(cache.Query{})[0].Cursor
	s.must(s.store.Append(s.Context(), 3*day, aged("b", 2*day)))
	s.must(s.store.Append(s.Context(), day, slices.Repeat([]cache.Entry{aged("expired", 2*day)}, 50)...))
	s.must(s.store.Append(s.Context(), 0, aged("c", 1000*day)))
	for range 10 {
		s.must(s.handle().Append(s.Context(), time.Millisecond, aged("expired", time.Hour)))
	}
	s.must(s.store.Append(s.Context(), day, aged("d", 0)))
	s.backend.Sleep(5 * time.Millisecond)
	if got := data(s.read(cache.Query{})); got != "abcd" {
		s.Errorf("the log holds %q, want abcd: each entry lives as long as its writer said", got)
	}

	purger, ok := s.store.(cache.Purger)
	if !ok {
		return
	}
	for _, step := range []struct {
		age  time.Duration
		want string
	}{{3 * day, "abd"}, {day, "ad"}, {-time.Second, ""}} {
		purged, err := purger.Purge(s.Context(), time.Now().Add(-step.age))
		if got := data(s.read(cache.Query{})); got != step.want || purged == 0 || err != nil {
			s.Errorf("Purge = %d, %v, and leaves %q; want %q", purged, err, got, step.want)
		}
	}
	// A cursor outlives its entry.
	s.must(s.store.Append(s.Context(), day, aged("e", 0)))
	if got := data(s.read(cache.Query{After: first})); got != "e" {
		s.Errorf("after a purged entry come %q, want e", got)
	}
}

// logFollower follows the log while agents write. It must miss nothing.
func (s suite) logFollower() {
	const agents, rounds = 5, 20
	var wg sync.WaitGroup
	for agent := range agents {
		store := s.handle()
		wg.Go(func() {
			for i := range rounds {
				e := cache.Entry{Time: time.Now(), Labels: cache.Labels{Agent: strconv.Itoa(agent)}, Data: []byte{byte(i)}}
				if err := store.Append(s.Context(), day, e); err != nil {
					s.Error(err)
				}
			}
		})
	}
	defer wg.Wait()
	next := map[string]byte{}
	var q cache.Query
	for seen := 0; seen < agents*rounds && !s.Failed(); time.Sleep(time.Millisecond) {
		for _, e := range s.read(q) {
			if e.Data[0] != next[e.Agent] {
				s.Errorf("agent %s: entry %d came in place of %d", e.Agent, e.Data[0], next[e.Agent])
			}
			next[e.Agent]++
			q.After = e.Cursor
			seen++
		}
	}
}
