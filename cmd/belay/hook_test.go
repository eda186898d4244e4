package main

import (
	"encoding/json"
	"os"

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
