package authorities_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/belay/belay/authorities"
)

func ExampleRead() {
	wasm, err := authorities.Read("pagetype")
	fmt.Printf("%q %v\n", wasm[:4], err)
	// Output: "\x00asm" <nil>
}

func TestEverySourceIsBundledUnderItsDigest(t *testing.T) {
	sources, _ := filepath.Glob("*/main.go")
	for i := range sources {
		sources[i] = filepath.Dir(sources[i])
	}
	if names := authorities.Names(); !slices.Equal(names, sources) {
		t.Fatalf("bundled are %v, want %v", names, sources)
	}
	for _, name := range sources {
		wasm, err := authorities.Read(name)
		if digest, _ := authorities.Digest(name); err != nil || digest != fmt.Sprintf("%x", sha256.Sum256(wasm)) {
			t.Errorf("%s does not have the digest %s: %v", name, digest, err)
		}
	}
}

func TestUnknownName(t *testing.T) {
	for _, name := range []string{"", "nobody", "../modules/kovrex", "kovrex.wasm"} {
		_, ok := authorities.Digest(name)
		if _, err := authorities.Read(name); ok || err == nil || !strings.Contains(err.Error(), "heuristics, kovrex") {
			t.Errorf("%q: got %t, %v; want an error that lists the names", name, ok, err)
		}
	}
}
