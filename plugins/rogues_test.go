package plugins

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/belay/belay/internal/guesttest"
)

func TestRoguesAreStopped(t *testing.T) {
	for _, rogue := range guesttest.Rogues() {
		for _, command := range []bool{false, true} {
			t.Run(rogue.Name, func(t *testing.T) {
				var limits Limits
				if rogue.Cause == "" {
					limits.CallTime = 20 * time.Millisecond
				}
				rogue.Command = command
				m := openGuest(t, rogue.Guest, Options{Limits: limits})
				_, err := m.Describe(t.Context(), "")
				if rogue.Cause != "" && (err != nil) != rogue.AtLoad {
					t.Errorf("Describe: %v; want an error: %v", err, rogue.AtLoad)
				}
				_, err = m.Ask(t.Context(), checkMessage, vendor)
				wantError(t, err, cmp.Or(rogue.Cause, "timed out after 20ms"))
			})
		}
	}
}

// An unmetered guest would hold up the garbage collector, and so every goroutine,
// for good. This test would then hang.
func TestStallerHoldsUpNobody(t *testing.T) {
	healthy := openGuest(t, guesttest.Guest{}, Options{})
	for _, rogue := range guesttest.Rogues() {
		if rogue.Cause != "" {
			continue
		}
		t.Run(rogue.Name, func(t *testing.T) {
			m := openGuest(t, rogue.Guest, Options{Limits: Limits{CallTime: time.Hour}})
			ctx, cancel := context.WithCancel(t.Context())
			stopped := startCall(ctx, t, m)
			runtime.GC()
			wantSafe(t, healthy)
			cancel()
			if err := <-stopped; !errors.Is(err, context.Canceled) {
				t.Errorf("Ask = %v; want it cancelled", err)
			}
		})
	}
}

// startCall returns once a check holds an instance.
func startCall(ctx context.Context, t *testing.T, m *Module) <-chan error {
	t.Helper()
	if err := m.Load(ctx); err != nil {
		t.Fatal(err)
	}
	pool, done := m.pool.Load(), make(chan error, 1)
	before := len(pool.busy)
	go func() {
		_, err := m.Ask(ctx, checkMessage, nil)
		done <- err
	}()
	for len(pool.busy) == before && len(done) == 0 {
		time.Sleep(time.Millisecond)
	}
	return done
}
