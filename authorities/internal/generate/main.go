// Generate builds the bundled authorities into modules/, byte for byte the same
// on any machine. Run it in the authorities folder:
//
//	go run ./internal/generate [-check] [NAME...]
//
// With no names it builds them all. With -check it writes nothing, and fails if
// a file differs from what it would have written.
package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// toolchain is pinned because each Go release compiles to different bytes.
const toolchain = "go1.26.8"

const suffix = ".wasm.gz"

func main() {
	log.SetFlags(0)
	check := flag.Bool("check", false, "compare instead of writing")
	flag.Parse()
	save := write
	if *check {
		save = compare
	}
	if err := generate(flag.Args(), save); err != nil {
		log.Fatal(err)
	}
}

func generate(names []string, save func(path string, data []byte) error) error {
	if len(names) == 0 {
		sources, _ := filepath.Glob("*/main.go")
		for _, source := range sources {
			names = append(names, filepath.Dir(source))
		}
	}
	for _, name := range names {
		wasm, err := build(name)
		if err != nil {
			return fmt.Errorf("building %s: %w", name, err)
		}
		if err := save(filepath.Join("modules", name+suffix), wasm); err != nil {
			return err
		}
	}
	sums, err := checksums()
	if err != nil {
		return err
	}
	return save(filepath.Join("modules", "SHA256SUMS"), sums)
}

func build(name string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "belay-generate")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	out := filepath.Join(dir, name+".wasm")
	cmd := exec.Command("go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false",
		"-ldflags=-s -w -buildid=", "-o", out, "./"+name)
	// GOENV=off keeps "go env -w" from filling in the variables that are cleared.
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "GOTOOLCHAIN="+toolchain,
		"GOENV=off", "GOWORK=off", "CGO_ENABLED=0", "GOFIPS140=off",
		"GOFLAGS=", "GOEXPERIMENT=", "GOWASM=", "GODEBUG=", "GOROOT=")
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(out)
}

// checksums describes the modules on disk, rebuilt just now or not.
func checksums() ([]byte, error) {
	var sums []byte
	paths, _ := filepath.Glob(filepath.Join("modules", "*"+suffix))
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), suffix)
		if _, err := os.Stat(name); err != nil {
			return nil, fmt.Errorf("%s has no source: delete it", path)
		}
		wasm, err := read(path)
		if err != nil {
			return nil, err
		}
		sums = fmt.Appendf(sums, "%x  %s.wasm\n", sha256.Sum256(wasm), name)
	}
	return sums, nil
}

// compare looks at what a file holds uncompressed: the compressor is that of
// the Go release running this program, which is not pinned.
func compare(path string, data []byte) error {
	if old, err := read(path); err != nil || !bytes.Equal(old, data) {
		return fmt.Errorf("authorities/%s is out of date: run go generate ./authorities", filepath.ToSlash(path))
	}
	return nil
}

func read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil || !strings.HasSuffix(path, suffix) {
		return data, err
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return io.ReadAll(r)
}

func write(path string, data []byte) error {
	if compare(path, data) == nil {
		return nil
	}
	if strings.HasSuffix(path, suffix) {
		// Neither a valid level nor a write to memory can fail.
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		_, _ = w.Write(data)
		_ = w.Close()
		data = packed.Bytes()
	}
	return os.WriteFile(path, data, 0o644)
}
