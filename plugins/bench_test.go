package plugins

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"

	"github.com/belay/belay/internal/guesttest"
)

// openUnmetered returns a Module that runs wasm as it is, under config.
func openUnmetered(t testing.TB, wasm []byte, config wazero.RuntimeConfig) *Module {
	t.Helper()
	program, err := compile(t.Context(), config, wasm, "")
	if err != nil {
		t.Fatal(err)
	}
	m := open(t, Bytes("unmetered", wasm), Options{})
	m.pool.Store(newPool(m.life, program, m.options))
	return m
}

// BenchmarkProtection compares the ways to stop a guest. They take turns, so that
// a busy machine slows all alike.
func BenchmarkProtection(b *testing.B) {
	message := checkMessage
	message.ABI = 1
	line := message.AppendJSON(nil)
	for _, name := range []string{"heuristics", "pagetype"} {
		b.Run(name, func(b *testing.B) {
			wasm := bundled(b, name)
			modules := []*Module{
				open(b, Bytes(name, wasm), Options{}),
				openUnmetered(b, wasm, wazero.NewRuntimeConfig()),
				openUnmetered(b, wasm, wazero.NewRuntimeConfig().WithCloseOnContextDone(true)),
			}
			for _, m := range modules {
				wantSafe(b, m)
			}
			times := make([][]time.Duration, len(modules))
			for b.Loop() {
				for i, m := range modules {
					times[i] = append(times[i], timeCalls(b, m, line))
				}
			}
			metered, plain, watched := median(times[0]), median(times[1]), median(times[2])
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(metered, "metered-ns/call")
			b.ReportMetric(metered/plain, "metered/unprotected")
			b.ReportMetric(watched/metered, "closeOnContextDone/metered")
		})
	}
}

// timeCalls returns the mean time of a short run of calls, the first aside.
func timeCalls(b *testing.B, m *Module, line []byte) time.Duration {
	const calls = 50
	var start time.Time
	for i := range calls + 1 {
		if i == 1 {
			start = time.Now()
		}
		if _, err := m.Call(b.Context(), line); err != nil {
			b.Fatal(err)
		}
	}
	return time.Since(start) / calls
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

// BenchmarkAsk times a whole offline check. The canned guest does next to
// nothing, so its figure is the host's overhead.
func BenchmarkAsk(b *testing.B) {
	for _, source := range []Source{
		Bytes("canned", guesttest.Guest{}.Wasm()),
		Bytes("heuristics", bundled(b, "heuristics")),
		Bytes("pagetype", bundled(b, "pagetype")),
	} {
		b.Run(source.Name, func(b *testing.B) {
			m := open(b, source, Options{})
			wantSafe(b, m)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := m.Ask(b.Context(), checkMessage, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkFirstAnswer times a new Module up to its first verdict.
func BenchmarkFirstAnswer(b *testing.B) {
	source := Bytes("heuristics", bundled(b, "heuristics"))
	answer := func(b *testing.B, cacheDir string) {
		m := New(source, Options{CacheDir: cacheDir})
		defer m.Close()
		wantSafe(b, m)
	}
	b.Run("cold", func(b *testing.B) {
		for b.Loop() {
			answer(b, b.TempDir())
		}
	})
	b.Run("warm", func(b *testing.B) {
		dir := b.TempDir()
		answer(b, dir)
		b.ReportAllocs()
		for b.Loop() {
			answer(b, dir)
		}
	})
}

// BenchmarkStop reports how long after its deadline a runaway guest returns.
func BenchmarkStop(b *testing.B) {
	const deadline = 20 * time.Millisecond
	for _, rogue := range guesttest.Rogues() {
		if rogue.Cause != "" {
			continue
		}
		b.Run(rogue.Name, func(b *testing.B) {
			m := openGuest(b, rogue.Guest, Options{})
			var late []time.Duration
			for b.Loop() {
				start := time.Now()
				ctx, cancel := context.WithTimeout(b.Context(), deadline)
				_, err := m.Ask(ctx, checkMessage, nil)
				late = append(late, time.Since(start)-deadline)
				cancel()
				wantError(b, err, "deadline")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(late)/1e6, "ms-late")
		})
	}
}
