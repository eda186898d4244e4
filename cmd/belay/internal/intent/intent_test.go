package intent

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay/belay/cmd/belay/internal/shell"
)

var testFiles = Files{
	Home:     "/home/u",
	Readable: []string{"/home/u/.config/belay/belay.toml", "/opt/bin/belay"},
	Private:  []string{"/home/u/.config/belay", "/home/u/.local/state/belay"},
}

// describe leaves out the usual method and action.
func describe(in Intent) string {
	var parts []string
	for _, v := range in.Visits {
		words := strings.NewReplacer("GET ", "", "fetch ", "").Replace(fmt.Sprint(v.Method, " ", v.Action, " "))
		parts = append(parts, words+v.URL)
	}
	if in.Unclear != "" {
		parts = append(parts, "unclear")
	}
	if in.Tampers {
		parts = append(parts, "tampers")
	}
	return strings.Join(parts, ", ")
}

func ofLine(tool, line string) Intent {
	return Of(Call{Tool: tool, Input: map[string]any{"command": line}, Dir: "/home/u/project"}, testFiles)
}

type example struct{ input, want string }

// examples reads a file of inputs, each followed by a line that starts with =>.
func examples(t testing.TB, file string) []example {
	data, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	var all []example
	var input string
	for line := range strings.Lines(string(data)) {
		if want, ok := strings.CutPrefix(line, "=>"); ok {
			all = append(all, example{strings.TrimSpace(input), strings.TrimSpace(want)})
			input = ""
		} else if !strings.HasPrefix(line, "## ") {
			input += line
		}
	}
	return all
}

func TestCommands(t *testing.T) {
	for file, tool := range map[string]string{"shell.txt": "Bash", "powershell.txt": "PowerShell"} {
		for _, e := range examples(t, file) {
			for _, line := range []string{e.input, strings.ReplaceAll(e.input+"\n", "\n", "\r\n")} {
				if got := describe(ofLine(tool, line)); got != e.want {
					t.Errorf("%q\n got %s\nwant %s", line, got, e.want)
				}
			}
		}
	}
}

func TestTools(t *testing.T) {
	for _, e := range examples(t, "tools.txt") {
		tool, arguments, _ := strings.Cut(e.input, " ")
		c := Call{Tool: tool, Dir: "/home/u/project"}
		if err := json.Unmarshal([]byte(arguments), &c.Input); err != nil {
			t.Fatalf("%s: %v", e.input, err)
		}
		if got := describe(Of(c, testFiles)); got != e.want {
			t.Errorf("%s\n got %s\nwant %s", e.input, got, e.want)
		}
	}
}

func TestTooManyURLs(t *testing.T) {
	in := ofLine("Bash", "for a in {1..20}; do curl https://a.test/$a/{1..20}; done")
	if len(in.Visits) != maxVisits || in.Unclear == "" {
		t.Errorf("got %d visits and %q", len(in.Visits), in.Unclear)
	}
}

func TestLongChain(t *testing.T) {
	if got := describe(ofLine("Bash", strings.Repeat("make a && ", 300)+"curl https://a.test/")); got != "https://a.test/" {
		t.Errorf("got %s", got)
	}
}

func TestSymbolicLinkToState(t *testing.T) {
	state, project := t.TempDir(), t.TempDir()
	if err := os.Symlink(state, filepath.Join(project, "link")); err != nil {
		t.Skip(err)
	}
	c := Call{Tool: "Write", Input: map[string]any{"file_path": "link/new/file"}, Dir: project}
	if !Of(c, Files{Private: []string{state}}).Tampers {
		t.Error("a write through a link was not noticed")
	}
}

func FuzzCommand(f *testing.F) {
	for _, e := range append(examples(f, "shell.txt"), examples(f, "powershell.txt")...) {
		f.Add(e.input)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, tool := range []string{"Bash", "PowerShell"} {
			for _, v := range ofLine(tool, line).Visits {
				if strings.Contains(v.URL, shell.Unknown) {
					t.Errorf("%q holds unknown text", v.URL)
				}
			}
		}
	})
}
