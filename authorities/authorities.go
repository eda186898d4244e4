// Package authorities holds the bundled authorities, built and embedded. The
// host loads them exactly as it would load any other module.
//
// Each folder beside this file is the source of one. After changing one, or the
// SDK, rebuild with
//
//	go generate ./authorities
package authorities

//go:generate go run ./internal/generate

import (
	"compress/gzip"
	"embed"
	"fmt"
	"io"
	"iter"
	"strings"
)

//go:embed modules
var modules embed.FS

// sums has the format of sha256sum, and describes the modules uncompressed.
//
//go:embed modules/SHA256SUMS
var sums string

// Names returns the names of the bundled authorities, sorted.
func Names() []string {
	var names []string
	for name := range digests() {
		names = append(names, name)
	}
	return names
}

// Digest returns the SHA-256 of what [Read] returns, without reading it.
func Digest(name string) (hex string, ok bool) {
	for bundled, digest := range digests() {
		if bundled == name {
			return digest, true
		}
	}
	return "", false
}

// Read returns a bundled authority's Wasm module.
func Read(name string) ([]byte, error) {
	file, err := modules.Open("modules/" + name + ".wasm.gz")
	if err != nil {
		return nil, fmt.Errorf("no bundled authority is named %q; there are %s", name, strings.Join(Names(), ", "))
	}
	defer file.Close()
	wasm, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("bundled authority %q: %w", name, err)
	}
	return io.ReadAll(wasm)
}

func digests() iter.Seq2[string, string] {
	return func(yield func(name, digest string) bool) {
		for line := range strings.Lines(sums) {
			digest, file, _ := strings.Cut(line, "  ")
			if !yield(strings.TrimSuffix(file, ".wasm\n"), digest) {
				return
			}
		}
	}
}
