package memory_test

import (
	"context"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/cachetest"
	"github.com/belay/belay/cache/memory"
)

func Example() {
	ctx := context.Background()
	store := memory.New(0)
	defer store.Close()

	err := store.Update(ctx, "greeting/en", func([]byte) (cache.Record, error) {
		return cache.Record{Value: []byte("hello"), TTL: time.Hour}, nil
	})
	fmt.Println(err)
	values, err := store.Get(ctx, "greeting/en", "greeting/fr")
	fmt.Printf("%q %v\n", values, err)
	// Output:
	// <nil>
	// ["hello" ""] <nil>
}

func TestContract(t *testing.T) {
	cachetest.Run(t, func(*testing.T) cachetest.Backend {
		return cachetest.Backend{Open: func() cache.Store { return memory.New(0) }}
	})
}

func set(s cache.Store, key string, durable bool) error {
	return s.Update(context.Background(), key, func([]byte) (cache.Record, error) {
		return cache.Record{Value: make([]byte, 100), TTL: time.Hour, Durable: durable}, nil
	})
}

func heap() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}

func TestAMillionURLsStayWithinTheBound(t *testing.T) {
	const bound = 4 << 20
	before := heap()
	s := memory.New(bound)
	must(t, set(s, "grant/1", true))
	must(t, set(s, "verdict/popular", false))
	for i := range 1_000_000 {
		must(t, set(s, "verdict/"+strconv.Itoa(i), false))
		must(t, s.Append(t.Context(), time.Hour, cache.Entry{Time: time.Now(), Data: make([]byte, 100)}))
		if i%1000 == 0 {
			_, err := s.Get(t.Context(), "verdict/popular")
			must(t, err)
		}
	}
	if used := heap() - before; used > bound*11/10 {
		t.Errorf("the store weighs %d bytes, with a bound of %d", used, bound)
	}
	got, err := s.Get(t.Context(), "grant/1", "verdict/popular", "verdict/999999", "verdict/0")
	must(t, err)
	if got[0] == nil || got[1] == nil || got[2] == nil || got[3] != nil {
		t.Errorf("want the durable, the popular and the newest record, but not the oldest; got %q", got)
	}
}

func TestDurableRecordsFillTheStoreUntilTheyExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := memory.New(10_000)
		n := 0
		for n < 1000 && set(s, "grant/"+strconv.Itoa(n), true) == nil {
			n++
		}
		if err := set(s, "verdict/1", false); err == nil || !strings.Contains(err.Error(), "full") {
			t.Errorf("a write to a full store: %v", err)
		}
		must(t, set(s, "grant/0", true)) // replacing needs no more room
		if grants, err := s.List(t.Context(), "grant/"); len(grants) != n || err != nil {
			t.Errorf("%d of %d grants are left: %v", len(grants), n, err)
		}
		time.Sleep(time.Hour)
		must(t, set(s, "grant/new", true))
	})
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func BenchmarkGet(b *testing.B) {
	s, ctx := memory.New(0), context.Background()
	must(b, set(s, "verdict/1", false))
	for b.Loop() {
		_, err := s.Get(ctx, "verdict/1", "strike/1")
		must(b, err)
	}
}

func BenchmarkUpdate(b *testing.B) {
	s := memory.New(0)
	for b.Loop() {
		must(b, set(s, "verdict/1", false))
	}
}
