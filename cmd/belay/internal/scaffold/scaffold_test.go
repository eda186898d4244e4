package scaffold

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The tutorial's test, in cmd/belay, builds and runs each kind of project.

func TestProjectsAreFilledIn(t *testing.T) {
	for _, language := range Languages() {
		dir := filepath.Join(t.TempDir(), "new", "My Plugin")
		p, err := Write(language, dir)
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]string{"README.md": p.Build, p.source: `"my-plugin"`} {
			if got, err := os.ReadFile(filepath.Join(dir, name)); !strings.Contains(string(got), want) || strings.Contains(string(got), "{{") {
				t.Errorf("%s's %s lacks %s, or has a blank left: %v\n%s", language, name, want, err, got)
			}
		}
	}
}

func TestNames(t *testing.T) {
	for folder, want := range map[string]string{
		"acme": "acme", `My "Plugin"_v2`: "my-plugin-v2", "3d-print": "d-print", "插件": "plugin", "/": "plugin",
		strings.Repeat("abc ", 30): strings.Repeat("abc-", 9) + "abc",
	} {
		if got := nameOf(folder); got != want {
			t.Errorf("%q is named %q, want %q", folder, got, want)
		}
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	dir := t.TempDir()
	ignore := filepath.Join(dir, ".gitignore")
	if err := os.WriteFile(ignore, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Write("go", dir); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(ignore); string(got) != "mine" {
		t.Errorf(".gitignore became %q", got)
	}
	if _, err := Write("rust", dir); err == nil || !strings.Contains(err.Error(), "already holds") {
		t.Errorf("a second project in one folder gave %v", err)
	}
}
