package host

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/sdk/abi"
)

// A home is a host with a configuration file that a test rewrites.
type home struct {
	*rig
	dir    string
	logged strings.Builder
}

func openHome(t *testing.T, dir, config string) *home {
	h := &home{rig: &rig{t: t}, dir: dir}
	h.write("store = 'memory'\n" + config)
	var err error
	if h.Host, err = Open(t.Context(), Options{Home: dir, Logger: slog.New(slog.NewTextHandler(&h.logged, nil))}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	return h
}

func (h *home) write(content string) {
	if err := os.WriteFile(filepath.Join(h.dir, "belay.toml"), []byte(content), 0o600); err != nil {
		h.t.Fatalf("%v", err)
	}
}

func TestHostFollowsItsConfiguration(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := openHome(t, t.TempDir(), `deny = ["ads.example"]`)
		h.write("store = 'memory'\ndeny = ['ads.example', 'odd.test']")
		time.Sleep(2 * time.Second)
		h.expect(page, "block deny_list")

		for _, fault := range []struct{ want, config string }{
			{"absent.wasm", "store = 'memory'\n[authorities.x]\nmodule = 'absent.wasm'"},
			{"not valid TOML", `deny = ["ads.example"`},
			{"takes a restart", `store = "sqlite"`},
			{"has been emptied", "\ufeff\r\n"},
			{"reading the", ""},
		} {
			want := fault.want
			if h.write(fault.config); fault.config == "" {
				os.Remove(filepath.Join(h.dir, "belay.toml"))
			}
			time.Sleep(time.Minute)
			synctest.Wait()
			h.expect(page, "block deny_list")
			health, err := h.Health(t.Context())
			if err != nil || !strings.Contains(health.ReloadError, want) || strings.Count(h.logged.String(), want) != 1 {
				t.Errorf("want %q once, got %q, %v, and logged %s", want, health.ReloadError, err, &h.logged)
			}
		}

		h.write("store = 'memory'\nallow = ['odd.test']")
		time.Sleep(2 * time.Second)
		h.expect(page, "allow allow_list")
	})
}

func TestCheckInFlightFinishesOnTheOldSetup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, "")
		r.vendor.saysSlowly(abi.Unknown)
		done := make(chan Decision, 1)
		go func() { done <- r.Check(t.Context(), Request{URL: page}) }()
		synctest.Wait()

		r.opts.Config = `allow = ["odd.test"]`
		go func() {
			if err := r.Reload(t.Context()); err != nil {
				t.Error(err)
			}
		}()
		time.Sleep(time.Millisecond)
		r.expect(page, "allow allow_list")
		if got := brief(<-done); got != "block unknown" {
			t.Errorf("the check in flight got %q", got)
		}
	})
}

func TestEmptiedFileIsRefusedByANewProcess(t *testing.T) {
	h := openHome(t, t.TempDir(), `deny = ["odd.test"]`)
	h.Close()
	h.write("")
	if _, err := Open(t.Context(), Options{Home: h.dir}); err == nil || !strings.Contains(err.Error(), "has been emptied") {
		t.Errorf("got %v", err)
	}
	h.write("# the defaults\n")
	openUnscripted(t, Options{Home: h.dir}).expect(page, "allow safe")

	h.dir = t.TempDir() // where it never had content
	h.write("")
	openUnscripted(t, Options{Home: h.dir}).expect(page, "allow safe")
}
