package sqlite_test

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/belay/belay/cache"
)

func BenchmarkOneShot(b *testing.B) {
	path := tempPath(b)
	for b.Loop() {
		oneShot(b, path)
	}
}

func BenchmarkGet(b *testing.B) {
	s := open(b, tempPath(b))
	must(b, set(s, "verdict/1", "safe"))
	for b.Loop() {
		get(b, s, "verdict/1")
	}
}

func BenchmarkUpdate(b *testing.B) {
	s := open(b, tempPath(b))
	for i := 0; b.Loop(); i++ {
		must(b, set(s, "verdict/"+strconv.Itoa(i), "safe"))
	}
}

// BenchmarkMillionEntries reads at most 100 entries for each query.
func BenchmarkMillionEntries(b *testing.B) {
	const total, batch = 1_000_000, 10_000
	ctx, s := context.Background(), open(b, tempPath(b))
	start := time.Now().Add(-total * time.Second)
	at := func(i int) time.Time { return start.Add(time.Duration(i) * time.Second) }
	entries := make([]cache.Entry, batch)
	for i := range total {
		if entries[i%batch] = entry(i, at(i)); i%batch == batch-1 {
			must(b, s.Append(ctx, 0, entries...))
		}
	}
	for _, test := range []struct {
		name  string
		query cache.Query
	}{
		{"newest", cache.Query{NewestFirst: true}},
		{"run", cache.Query{Labels: cache.Labels{Run: "run5000"}}},
		{"agent", cache.Query{Labels: cache.Labels{Agent: "agent7"}, NewestFirst: true}},
		{"site", cache.Query{Labels: cache.Labels{Site: "site77.test"}}},
		{"outcome", cache.Query{Labels: cache.Labels{Outcome: "ask"}, NewestFirst: true}},
		{"run+outcome", cache.Query{Labels: cache.Labels{Run: "run5000", Outcome: "allow"}}},
		{"one hour", cache.Query{Since: at(total / 2), Until: at(total/2 + 3600)}},
		{"last day", cache.Query{Since: at(total - 86400), NewestFirst: true}},
		{"all time", cache.Query{Since: start, NewestFirst: true}},
	} {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				n := 0
				for _, err := range s.Log(ctx, test.query) {
					must(b, err)
					if n++; n == 100 {
						break
					}
				}
			}
		})
	}
	b.Run("append", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			must(b, s.Append(ctx, 365*24*time.Hour, entry(i, time.Now())))
		}
	})
}
