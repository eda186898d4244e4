package plugins

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/internal/guesttest"
	"github.com/belay/belay/sdk/abi"
)

// counting is a guest that runs code and then logs how many checks its instance
// has seen, as one digit.
func counting(code string) guesttest.Guest {
	return guesttest.Guest{Code: `
		global.get 0 i32.const 1 i32.add global.set 0
		i32.const 32 global.get 0 i32.const 48 i32.add i32.store8
		i32.const 2 i32.const 32 i32.const 1 call $write
		` + code}
}

func TestWhichInstancesAreReused(t *testing.T) {
	const onSecond = "global.get 0 i32.const 2 i32.eq if "
	command := counting("")
	command.Command = true
	for name, test := range map[string]struct {
		guest guesttest.Guest
		pause time.Duration
		want  string
	}{
		"healthy":         {counting(""), 0, "1234"},
		"command":         {command, 0, "1111"},
		"old":             {counting(""), 6 * time.Minute, "1212"},
		"large":           {counting("i32.const 200 memory.grow drop"), 0, "1231"},
		"trapped":         {counting(onSecond + "unreachable end"), 0, "1212"},
		"exited":          {counting(onSecond + "i32.const 0 call $proc_exit end"), 0, "1212"},
		"spoiled a reply": {counting(onSecond + "i32.const 1 i32.const 32 i32.const 1 call $write end"), 0, "1212"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var log string
				m := openGuest(t, test.guest, Options{Log: func(text string) { log += text }})
				for range 4 {
					_, _ = m.Ask(t.Context(), checkMessage, nil)
					time.Sleep(test.pause)
				}
				if log != test.want {
					t.Errorf("checks per instance ran %s; want %s", log, test.want)
				}
			})
		})
	}
}

func TestInstanceThatWasCutOffIsNotReused(t *testing.T) {
	m := openGuest(t, guesttest.Guest{Code: "loop br 0 end"}, Options{Limits: Limits{CallTime: time.Millisecond}})
	_, err := m.Ask(t.Context(), checkMessage, nil)
	wantError(t, err, "timed out")
	if idle := m.pool.Load().idle; len(idle) != 0 {
		t.Errorf("%d instances were kept", len(idle))
	}
}

func TestLogIsBoundedAndTraceSeesFailures(t *testing.T) {
	var log, trace string
	guest := guesttest.Guest{Reply: "oops", Code: "i32.const 2 i32.const 0 i32.const 60000 call $write"}
	m := openGuest(t, guest, Options{
		Log:   func(text string) { log = text },
		Trace: func(message, output []byte) { trace = string(message) + string(output) },
	})
	_, err := m.Ask(t.Context(), checkMessage, nil)
	wantError(t, err, "not valid")
	if len(log) != 4096 || !strings.HasSuffix(trace, "\"fetch\"}}\noops\n") {
		t.Errorf("logged %d bytes, and traced %q", len(log), trace)
	}
}

func TestInstancesAreBounded(t *testing.T) {
	m := openGuest(t, guesttest.Guest{Code: "loop br 0 end"}, Options{Limits: Limits{Instances: 1, CallTime: time.Hour}})
	startCall(t.Context(), t, m)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := m.Describe(ctx, ""); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Describe = %v; want it to wait in vain for the only instance", err)
	}
}

// synctest fails a test that leaves a goroutine behind.
func TestCloseStopsCallsInFlight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := openGuest(t, guesttest.Guest{Code: "loop br 0 end"}, Options{Limits: Limits{Instances: 2}})
		if err := m.Load(t.Context()); err != nil {
			t.Fatal(err)
		}
		var calls sync.WaitGroup
		for range 5 {
			calls.Go(func() {
				if _, err := m.Ask(t.Context(), checkMessage, nil); !errors.Is(err, ErrClosed) {
					t.Errorf("Ask = %v; want ErrClosed", err)
				}
			})
		}
		for len(m.pool.Load().busy) < 2 {
			runtime.Gosched()
		}
		if err := m.Close(); err != nil {
			t.Error(err)
		}
		calls.Wait()
	})
}

func TestCloseRacesWithEverything(t *testing.T) {
	source, dir := Bytes("guest", guesttest.Guest{}.Wasm()), t.TempDir()
	for round := range 50 {
		m := New(source, Options{CacheDir: dir})
		var work sync.WaitGroup
		for range 8 {
			work.Go(func() {
				var err error
				for err == nil {
					_, err = m.Ask(t.Context(), checkMessage, nil)
				}
				if !errors.Is(err, ErrClosed) {
					t.Error(err)
				}
			})
		}
		time.Sleep(time.Duration(round) * 50 * time.Microsecond)
		work.Go(func() { _ = m.Close() })
		_ = m.Close()
		work.Wait()
		if pool := m.pool.Load(); pool != nil && len(pool.idle) > 0 {
			t.Fatal("an instance is left")
		}
	}
}

func TestLoadOutlivesItsCallerAndIsRetried(t *testing.T) {
	source := Bytes("guest", guesttest.Guest{}.Wasm())
	read, results := source.Read, make(chan error)
	source.Read = func() ([]byte, error) {
		if err := <-results; err != nil {
			return nil, err
		}
		return read()
	}
	m := open(t, source, Options{})
	go func() { results <- errors.New("being replaced") }()
	wantError(t, m.Load(t.Context()), `cannot load module "guest": being replaced`)

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	wantError(t, m.Load(ended), "canceled")
	results <- nil
	wantSafe(t, m)
}

func TestLoadErrors(t *testing.T) {
	good := guesttest.Guest{}.Wasm()
	importing := func(name string) []byte {
		return guesttest.Guest{Imports: []guesttest.Func{{Name: "wasi_snapshot_preview1." + name}}}.Wasm()
	}
	for want, wasm := range map[string][]byte{
		"not a WebAssembly module": []byte("<html>"),
		"does not compile":         guesttest.Guest{Code: "drop"}.Wasm(),
		"exports no memory":        good[:8],
		"neither belay_handle":     guesttest.Module{}.Wasm(),
		"no parameters":            guesttest.Module{Funcs: []guesttest.Func{{Name: "belay_handle", Params: 1}}}.Wasm(),
		`"sock_open"`:              importing("sock_open"),
		"path_open with a sig":     importing("path_open"),
	} {
		wantError(t, open(t, Bytes("x", wasm), Options{CacheDir: t.TempDir()}).Load(t.Context()), want)
	}
	wantError(t, open(t, Bytes("x", good), Options{Limits: Limits{ModuleBytes: 100}}).Load(t.Context()), "over the limit of 100")
	wantError(t, open(t, Bytes("x", bundled(t, "heuristics")), Options{Limits: Limits{CompileTime: 1}}).Load(t.Context()), "takes over 1ns")

	swapped := Bytes("x", good)
	swapped.Digest = digest(nil)
	wantError(t, open(t, swapped, Options{}).Load(t.Context()), digest(good)+", but "+digest(nil))
}

func TestNoInstanceIsHeldWhileTheVendorAnswers(t *testing.T) {
	const checks = 1000
	m := openGuest(t, asking(abi.Request{Method: "GET", Path: "/"}), Options{Limits: Limits{Instances: 1}})
	var arrived, done sync.WaitGroup
	arrived.Add(checks)
	slow := func(ctx context.Context, _ abi.Request) (abi.Response, error) {
		arrived.Done()
		arrived.Wait()
		return abi.Response{Status: 200}, ctx.Err()
	}
	for range checks {
		done.Go(func() {
			if _, err := m.Ask(t.Context(), checkMessage, slow); err != nil {
				t.Error(err)
			}
		})
	}
	done.Wait()
}
