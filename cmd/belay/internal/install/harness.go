// Package install puts Belay's hook into a harness's settings, takes it out
// again, and tells whether it is there.
package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/belay/belay/cmd/belay/internal/hook"
)

// A Harness is a program that runs an agent.
type Harness struct {
	// Name is what the user types, and Title what its makers call it.
	Name, Title string
	// Settings is the file to change. Its folder exists once the harness has run.
	Settings string
	// Codes is set for a coding agent, which needs to reach development servers.
	Codes bool
	// Next is what the user must do before the hook takes effect.
	Next string
	// BlindSpots are what the hook cannot see or stop in this harness.
	BlindSpots []string
}

// Found reports whether the user seems to have the harness.
func (h Harness) Found() bool {
	info, err := os.Stat(filepath.Dir(h.Settings))
	return err == nil && info.IsDir()
}

// Named returns the harness with one of the names in package hook.
func Named(name, home string) Harness {
	all := Harnesses(home)
	return all[slices.IndexFunc(all, func(h Harness) bool { return h.Name == name })]
}

// Harnesses returns all that Belay knows, for the user with the given home folder.
func Harnesses(home string) []Harness {
	in := func(variable, usual, file string) string {
		return filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(home, usual)), file)
	}
	return []Harness{{
		Name: hook.OpenClaw, Title: "OpenClaw", Settings: in("OPENCLAW_STATE_DIR", ".openclaw", "openclaw.json"),
		Next:       "Restart the Gateway.",
		BlindSpots: []string{"redirects that web_fetch follows", "clicks in the browser", "search that the model's provider hosts"},
	}, {
		Name: hook.Claude, Title: "Claude Code", Settings: in("CLAUDE_CONFIG_DIR", ".claude", "settings.json"), Codes: true,
		Next:       "Start a new session.",
		BlindSpots: []string{"redirects within a host", "projects that set disableAllHooks", "cloud sessions"},
	}, {
		Name: hook.Codex, Title: "Codex", Settings: in("CODEX_HOME", ".codex", "hooks.json"), Codes: true,
		Next:       "Trust the hooks under /hooks. Until then Codex skips them.",
		BlindSpots: []string{"hosted web search", "input to a running shell", "a hook that is untrusted or cannot start"},
	}, {
		Name: hook.Gemini, Title: "Gemini CLI", Codes: true,
		Settings:   filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini", "settings.json"),
		Next:       "Start a new session.",
		BlindSpots: []string{"redirects, so also where a search result leads", "a hook that is killed"},
	}, {
		Name: hook.Cursor, Title: "Cursor", Settings: filepath.Join(home, ".cursor", "hooks.json"), Codes: true,
		Next:       "Restart Cursor.",
		BlindSpots: []string{"redirects", "web tools in modes where Cursor calls no hook (this adapter is unverified)"},
	}}
}
