// Package exampleguest builds the example authority, "reputation", from its
// source in each language, for tests. docs/protocol/vectors.json says what it does.
package exampleguest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const rustTarget = "wasm32-unknown-unknown"

// Languages returns the languages that [Build] knows.
func Languages() []string { return []string{"go", "rust", "assemblyscript", "zig"} }

// Build returns the module built from a language's source. See [Require].
func Build(t testing.TB, language string) []byte {
	t.Helper()
	Require(t, language)
	dir, out := SDK(language), filepath.Join(t.TempDir(), "reputation.wasm")
	switch language {
	case "go":
		return BuildGo(t, SDK("examples", "reputation"), "-buildmode=c-shared")
	case "rust":
		run(t, dir, exec.Command("cargo", "build", "--locked", "--release", "--target", rustTarget, "--target-dir", "target", "--example", "reputation"))
		out = filepath.Join(dir, "target", rustTarget, "release", "examples", "reputation.wasm")
	case "assemblyscript":
		run(t, dir, exec.Command("node", asc(), "examples/reputation.ts", "-o", out))
	case "zig":
		run(t, dir, exec.Command("zig", "build-exe", "reputation.zig", "-target", "wasm32-wasi", "-O", "ReleaseSmall", "-femit-bin="+out))
	}
	return read(t, out)
}

// BuildGo returns the module built from any Go package.
func BuildGo(t testing.TB, dir string, flags ...string) []byte {
	t.Helper()
	out := filepath.Join(t.TempDir(), "plugin.wasm")
	cmd := exec.Command("go", append([]string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", out}, flags...)...)
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	run(t, dir, cmd)
	return read(t, out)
}

// Require skips the test if a language's tools are missing, or fails it in CI.
func Require(t testing.TB, language string) {
	t.Helper()
	tools := missing(language)
	if tools == "" {
		return
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI must install %s", tools)
	}
	t.Skipf("needs %s", tools)
}

func missing(language string) string {
	switch language {
	case "rust":
		libraries, err := exec.Command("rustc", "--print", "target-libdir", "--target", rustTarget).Output()
		if err != nil || !exists(strings.TrimSpace(string(libraries))) {
			return "Rust with the " + rustTarget + " target"
		}
	case "assemblyscript":
		if _, err := exec.LookPath("node"); err != nil || !exists(asc()) {
			return "Node.js, and npm ci in sdk/assemblyscript"
		}
	case "zig":
		// Zig's standard library changes with each release.
		if version, _ := exec.Command("zig", "version").Output(); !strings.HasPrefix(string(version), "0.15.") {
			return "Zig 0.15"
		}
	}
	return ""
}

// SDK returns a path within the repository's sdk folder.
func SDK(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "sdk", filepath.Join(elements...))
}

func asc() string { return SDK("assemblyscript", "node_modules", "assemblyscript", "bin", "asc.js") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func run(t testing.TB, dir string, cmd *exec.Cmd) {
	t.Helper()
	// go test reruns a cached test only if a folder that it read has changed.
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if name := filepath.Base(path); name == "target" || name == "node_modules" {
			return fs.SkipDir
		}
		return nil
	})
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	wasm, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return wasm
}
