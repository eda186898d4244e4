//go:build unix

package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteKeepsLinkAndMode(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "new", "file"), filepath.Join(dir, "link")
	if err := Write(file, []byte("one")); err != nil {
		t.Fatal(err)
	}
	want(t, file, "one", 0o600)

	if err := errors.Join(os.Chmod(file, 0o644), os.Symlink(file, link), Write(link, []byte("two"))); err != nil {
		t.Fatal(err)
	}
	want(t, file, "two", 0o644)

	if err := os.Chmod(file, 0o444); err != nil || Write(file, []byte("three")) == nil {
		t.Error("a read-only file was replaced", err)
	}
	want(t, file, "two", 0o444)
}

func want(t *testing.T, file, text string, mode os.FileMode) {
	t.Helper()
	data, _ := os.ReadFile(file)
	entries, _ := os.ReadDir(filepath.Dir(file))
	if info, err := os.Stat(file); err != nil || string(data) != text || info.Mode() != mode || len(entries) != 1 {
		t.Fatalf("got %q, %v, %v, %v", data, info, entries, err)
	}
}
