package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// event TOOL ID KEY VALUE [MODE [EVENT]] writes a tool's event to event.json,
// as Claude Code and Codex send it.
func scriptEvent(ts *testscript.TestScript, _ bool, args []string) {
	args = append(args, []string{"dontAsk", "PreToolUse"}[len(args)-4:]...)
	data, err := json.Marshal(map[string]any{
		"session_id": "s1", "cwd": "/project", "permission_mode": args[4], "hook_event_name": args[5],
		"tool_name": args[0], "tool_use_id": args[1], "tool_input": map[string]string{args[2]: args[3]},
	})
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs("event.json"), data, 0o600))
}

// TestPeers runs the tests that need Node.js: the OpenClaw plugin, the harnesses'
// published types and the TypeScript MCP client.
func TestPeers(t *testing.T) {
	const dir = "testdata/peers"
	if _, err := os.Stat(dir + "/node_modules/openclaw"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("needs Node.js and the packages that .ci/setup.d/peers.sh installs")
	}
	for _, name := range []string{"openclaw", "types", "mcp"} {
		t.Run(name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), "node", "--test", name+".test.js")
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}
