package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay/belay/internal/exampleguest"
)

func TestSwap(t *testing.T) {
	expect(t, "Verdicts now come from kovrex.\nVerdicts now come from urlhaus.\nChecks that failed meanwhile: 0\n")
}

func TestSwapForRust(t *testing.T) {
	module := filepath.Join(t.TempDir(), "reputation.wasm")
	if err := os.WriteFile(module, exampleguest.Build(t, "rust"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, "urlhaus.\nVerdicts now come from reputation.\nChecks that failed meanwhile: 0\n", module)
}

func expect(t *testing.T, ending string, rustModule ...string) {
	t.Helper()
	var out strings.Builder
	if err := run(t.Context(), &out, rustModule...); err != nil || !strings.HasSuffix(out.String(), ending) {
		t.Errorf("error %v, and the output:\n%s", err, &out)
	}
}
