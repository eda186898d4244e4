package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/belay/belay/cmd/belay/internal/scaffold"
	"github.com/belay/belay/internal/exampleguest"
)

// TestTutorial follows each language's section of the tutorial, outside the
// checkout. A block with a file name is written there, and a console block holds
// commands and their output, in which ... stands for any text.
func TestTutorial(t *testing.T) {
	page, err := os.ReadFile("../../docs/writing-an-authority.md")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	sections := map[string]string{}
	for section := range strings.SplitSeq(string(page), "\n## ") {
		title, text, _ := strings.Cut(section, "\n")
		sections[strings.ToLower(title)] = text
	}
	for _, language := range scaffold.Languages() {
		t.Run(language, func(t *testing.T) {
			exampleguest.Require(t, language)
			blocks := regexp.MustCompile("(?s)```\\w+ ?(\\S*)\n(.*?)```").FindAllStringSubmatch(sections[language], -1)
			if len(blocks) == 0 {
				t.Fatal("the tutorial has nothing for this language")
			}
			r := reader{dir: t.TempDir(), home: t.TempDir()}
			for _, block := range blocks {
				r.follow(t, block[1], block[2])
			}
		})
	}
}

// A reader does what the tutorial says.
type reader struct{ dir, home string }

func (r *reader) follow(t *testing.T, file, block string) {
	if file != "" {
		if err := os.WriteFile(filepath.Join(r.dir, file), []byte(block), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, step := range strings.Split("\n"+block, "\n$ ")[1:] {
		command, want, _ := strings.Cut(strings.TrimSpace(step), "\n")
		if folder, ok := strings.CutPrefix(command, "cd "); ok {
			r.dir = filepath.Join(r.dir, folder)
			continue
		}
		got := r.run(t, command)
		pattern := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`, ".*")
		if !regexp.MustCompile(pattern).MatchString(got) || strings.Contains(got, "\nwarn ") {
			t.Fatalf("$ %s\n%s\nThe tutorial shows:\n%s", command, got, want)
		}
	}
}

func (r *reader) run(t *testing.T, command string) string {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir = r.dir
	// A Go project must need no network. Rust's dependencies are compiled once for all runs.
	cmd.Env = append(os.Environ(), "BELAY_HOME="+r.home, "GOPROXY=off", "GOWORK=off", "GORACE=atexit_sleep_ms=0",
		"CARGO_BUILD_BUILD_DIR="+exampleguest.SDK("rust", "target"), "npm_config_prefer_offline=true", "npm_config_audit=false")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != int(exitBlock) {
		t.Fatalf("$ %s\n%s%s%v", command, output, &stderr, err)
	}
	return string(output)
}
