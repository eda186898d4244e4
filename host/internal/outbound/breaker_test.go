package outbound

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/memory"
)

var outage = &Failure{Cause: "down"}

// eachLayout runs a test on a fake clock, once with a long-lived process and
// once with a process per check.
func eachLayout(t *testing.T, test func(t *testing.T, process func() *Breaker)) {
	for name, longLived := range map[string]bool{"server": true, "hooks": false} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				store := memory.New(0)
				server := NewBreaker(store, "a", 4*time.Second)
				test(t, func() *Breaker {
					if longLived {
						return server
					}
					return NewBreaker(store, "a", 4*time.Second)
				})
			})
		})
	}
}

// ran reports whether b let through a check that takes a while and ends in f.
func ran(b *Breaker, takes time.Duration, f *Failure) (ok bool) {
	_ = b.Do(context.Background(), func() *Failure {
		ok = true
		time.Sleep(takes)
		return f
	})
	return ok
}

func trip(t *testing.T, process func() *Breaker) {
	t.Helper()
	for i := range tripAfter {
		if !ran(process(), 0, outage) {
			t.Fatalf("open after %d failures", i)
		}
	}
}

// crowd returns how many of ten slow checks at once were let through.
func crowd(process func() *Breaker, f *Failure) int32 {
	var count atomic.Int32
	var wg sync.WaitGroup
	for range 10 {
		wg.Go(func() {
			if ran(process(), probeWait+time.Second, f) {
				count.Add(1)
			}
		})
	}
	wg.Wait()
	return count.Load()
}

func TestOpensThenProbesOnce(t *testing.T) {
	eachLayout(t, func(t *testing.T, process func() *Breaker) {
		trip(t, process)
		for _, probe := range []*Failure{outage, nil} {
			time.Sleep(openFor - time.Millisecond)
			wantFailure(t, process().Do(t.Context(), nil), "paused: down", true)
			time.Sleep(time.Millisecond)
			if n := crowd(process, probe); n != 1 {
				t.Fatalf("%d probes", n)
			}
		}
		if n := crowd(process, nil); n != 10 {
			t.Errorf("%d of 10 checks ran after the vendor came back", n)
		}
	})
}

func TestChecksBehindAQuickProbeShareItsFate(t *testing.T) {
	eachLayout(t, func(t *testing.T, process func() *Breaker) {
		trip(t, process)
		for _, probe := range []*Failure{outage, nil} {
			time.Sleep(openFor)
			go ran(process(), time.Second, probe)
			synctest.Wait()
			start := time.Now()
			if ok := ran(process(), 0, nil); ok != (probe == nil) || time.Since(start).Round(time.Second) != time.Second {
				t.Errorf("after the probe ended in %v: ran %v after %v", probe, ok, time.Since(start))
			}
		}
	})
}

func TestSuccessEndsTheStreakAndBlamelessFailuresLeaveIt(t *testing.T) {
	eachLayout(t, func(t *testing.T, process func() *Breaker) {
		for _, then := range []*Failure{nil, Cancelled()} {
			for range tripAfter - 1 {
				ran(process(), 0, outage)
			}
			if n := crowd(process, then); n != 10 {
				t.Fatalf("%d of 10 checks ran", n)
			}
		}
		if !ran(process(), 0, outage) || ran(process(), 0, nil) {
			t.Error("the fifth failure did not open the breaker")
		}
	})
}

func TestVendorsWaitPausesForJustThatLong(t *testing.T) {
	eachLayout(t, func(t *testing.T, process func() *Breaker) {
		for _, wait := range []time.Duration{3 * time.Second, 20 * time.Minute, 1000 * time.Hour} {
			crowd(process, &Failure{Cause: "quota", Wait: wait})
			time.Sleep(min(wait, MaxPause) - time.Millisecond)
			wantFailure(t, process().Do(t.Context(), nil), "paused: quota", true)
			time.Sleep(time.Millisecond)
			if !ran(process(), 0, nil) {
				t.Fatalf("still paused after %v", wait)
			}
		}
	})
}

func TestStragglersDoNotShortenAPause(t *testing.T) {
	eachLayout(t, func(t *testing.T, process func() *Breaker) {
		ran(process(), 0, outage)
		for _, f := range []*Failure{nil, outage, {Cause: "brief", Wait: time.Second}} {
			go ran(process(), time.Second, f)
		}
		synctest.Wait()
		ran(process(), 0, &Failure{Cause: "quota", Wait: time.Hour})
		time.Sleep(59 * time.Minute)
		wantFailure(t, process().Do(t.Context(), nil), "paused: quota", true)
	})
}

func TestCancelledProbeFreesItsPlace(t *testing.T) {
	eachLayout(t, func(t *testing.T, process func() *Breaker) {
		trip(t, process)
		time.Sleep(openFor)
		ctx, cancel := context.WithCancel(t.Context())
		_ = process().Do(ctx, func() *Failure { cancel(); return Cancelled() })
		if n := crowd(process, outage); n != 1 {
			t.Errorf("%d probes", n)
		}
	})
}

func TestKilledProbeIsReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New(0)
		process := func() *Breaker { return NewBreaker(store, "a", time.Second) }
		trip(t, process)
		time.Sleep(openFor)
		if _, refusal := process().admit(t.Context()); refusal != nil || ran(process(), 0, nil) {
			t.Fatal("want exactly one probe", refusal)
		}
		time.Sleep(time.Second + probeSlack)
		if !ran(process(), 0, nil) {
			t.Error("still waiting for the dead probe")
		}
	})
}

func TestClockSetBackEndsEveryWait(t *testing.T) {
	store := memory.New(0)
	quota := Quota{Store: store, PerMinute: 1, PerDay: 1}
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(72 * time.Hour)
		trip(t, func() *Breaker { return NewBreaker(store, "a", time.Second) })
		_, _ = quota.reserve(t.Context())
	})
	synctest.Test(t, func(t *testing.T) { // each begins at the same moment
		if wait, err := quota.reserve(t.Context()); wait != 0 || err != nil {
			t.Errorf("got %v, %v", wait, err)
		}
		trip(t, func() *Breaker { return NewBreaker(store, "a", time.Second) })
		wantFailure(t, NewBreaker(store, "a", time.Second).Do(t.Context(), nil), "paused", true)
	})
}

func TestStoreThatCannotBeWritten(t *testing.T) {
	b := NewBreaker(readOnly{memory.New(0)}, "a", time.Second)
	if f := b.Do(t.Context(), func() *Failure { return nil }); f != nil {
		t.Fatalf("a healthy check wrote: %v", f)
	}
	trip(t, func() *Breaker { return b })
	wantFailure(t, b.Do(t.Context(), nil), "paused: down", true)
}

func TestDamagedRecordFailsClosed(t *testing.T) {
	store := memory.New(0)
	b := NewBreaker(store, "a", time.Second)
	_ = store.Update(t.Context(), b.key, func([]byte) (cache.Record, error) {
		return cache.Record{Value: []byte("{"), TTL: time.Hour}, nil
	})
	if f := b.Do(t.Context(), nil); f == nil || !strings.HasPrefix(f.Error(), "the store failed: damaged") {
		t.Errorf("got %v", f)
	}
}
