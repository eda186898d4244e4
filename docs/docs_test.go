// Package docs_test holds the manual to the product. CONTRIBUTING.md says how
// each kind of code block is tested.
package docs_test

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fenced  = regexp.MustCompile("(?ms)(?:^<!-- tested by (\\S+) -->\n)?^```([^\n]*)\n(.*?)^```")
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)`)
)

func pages(t *testing.T) map[string]string {
	all := map[string]string{}
	for _, pattern := range []string{"../*.md", "*.md"} {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			all[name] = read(t, name)
		}
	}
	return all
}

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	if err != nil {
		t.Error(err)
	}
	return string(text)
}

// sources returns all of the project's code as one text, with its spaces folded.
func sources(t *testing.T) string {
	var all strings.Builder
	err := filepath.WalkDir("..", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.Name() == ".git" || d.Name() == "node_modules" || d.Name() == "target":
			return fs.SkipDir
		case d.Type().IsRegular() && !slices.Contains([]string{".md", ".gz", ".wasm", ".png", ".bin", ".db"}, filepath.Ext(path)):
			all.WriteString(fold(read(t, path)) + " ")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

func fold(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestCodeBlocks(t *testing.T) {
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, "../cmd/belay").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("BELAY_CACHE", cmp.Or(os.Getenv("BELAY_CACHE"), t.TempDir()))
	code := sources(t)

	for name, text := range pages(t) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			shell := newShell(t)
			for _, block := range fenced.FindAllStringSubmatch(text, -1) {
				testedBy, body := block[1], block[3]
				switch language, file, _ := strings.Cut(block[2], " "); {
				case testedBy != "":
					requireTest(t, code, testedBy)
				case file != "":
					shell.write(file, body)
				case language == "console":
					shell.play(body)
				case language == "toml":
					shell.load(body)
				case language != "text" && language != "mermaid":
					requireExcerpt(t, code, body)
				}
			}
		})
	}
}

// requireTest wants a Go test or benchmark of that name, or else a file.
func requireTest(t *testing.T, code, name string) {
	if _, err := os.Stat(filepath.Join("..", name)); err != nil && !strings.Contains(code, "func "+name+"(") {
		t.Errorf("there is no %s", name)
	}
}

// requireExcerpt wants each paragraph of a snippet to stand in a source file.
func requireExcerpt(t *testing.T, code, snippet string) {
	for part := range strings.SplitSeq(snippet, "\n\n") {
		if !strings.Contains(code, fold(part)) {
			t.Errorf("this is in no source file:\n%s", part)
		}
	}
}

func TestLinks(t *testing.T) {
	for name, text := range pages(t) {
		for _, l := range link.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
			target := filepath.Join(filepath.Dir(name), cmp.Or(l[1], filepath.Base(name)))
			if _, err := os.Stat(target); err != nil || l[2] != "" && !hasAnchor(read(t, target), l[2]) {
				t.Errorf("%s: broken link %s", name, l[0])
			}
		}
	}
}

func hasAnchor(text, anchor string) bool {
	punctuation := regexp.MustCompile(`[^\pL\pN_ -]`)
	for _, h := range heading.FindAllStringSubmatch(text, -1) {
		if strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}
