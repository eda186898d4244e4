package host_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/guesttest"
)

// wazero takes native code only from the version of itself that it finds in the
// binary's build information, which a test binary lacks.
func TestTestsAndTheCommandShareACache(t *testing.T) {
	home := t.TempDir()
	t.Setenv("BELAY_HOME", home)
	t.Setenv("BELAY_CACHE", filepath.Join(home, "cache"))
	config := "[authorities]\nheuristics.enabled = false\npagetype.enabled = false\nmine.module = './mine.wasm'"
	for name, content := range map[string][]byte{"belay.toml": []byte(config), "mine.wasm": guesttest.Guest{}.Wasm()} {
		if err := os.WriteFile(filepath.Join(home, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	compiles := 0
	for i := range 2 {
		h, err := host.Open(t.Context(), host.Options{Compiling: func(string) func() { compiles++; return func() {} }})
		if err != nil {
			t.Fatal(err)
		}
		d := h.Check(t.Context(), host.Request{URL: fmt.Sprint("https://test.example/", i)})
		h.Close()
		if d.Outcome != host.Allow || compiles != 1 {
			t.Fatalf("round %d: %d compiles, and %+v", i, compiles, d)
		}
		if i > 0 {
			break
		}
		if out, err := exec.Command("go", "run", "../cmd/belay", "check", "https://command.example/").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
}
