package install

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/belay/belay/cmd/belay/internal/hook"
	"github.com/belay/belay/cmd/belay/internal/jsonedit"
	"github.com/belay/belay/cmd/belay/internal/shell"
)

// A handler runs a command. Each harness knows only some of these fields.
type handler struct {
	Type       string `json:"type,omitempty"`
	Name       string `json:"name,omitempty"`
	Command    string `json:"command"`
	Timeout    int64  `json:"timeout"`
	OnFailure  string `json:"onFailure,omitempty"`
	FailClosed bool   `json:"failClosed,omitempty"`
}

// A group is handlers for the tools that a regular expression matches.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

// entries returns what to add under each of a harness's events. Only the gate
// fails closed: a prompt must get through even when Belay is broken.
func entries(harness string, c Command) map[string]any {
	listen := handler{Type: "command", Command: c.line(harness), Timeout: int64(c.timeout().Seconds())}
	gate := listen
	on := func(matcher string, h handler) group { return group{matcher, []handler{h}} }
	switch harness {
	case hook.Claude:
		gate.OnFailure = "block"
		const reachOut = "WebFetch|Bash|PowerShell|Monitor|mcp__.*"
		return map[string]any{
			"PreToolUse":       on("^("+reachOut+"|Read|Write|Edit|MultiEdit|NotebookEdit)$", gate),
			"PostToolUse":      on("^("+reachOut+"|WebSearch)$", listen),
			"UserPromptSubmit": on("", listen),
		}
	case hook.Codex:
		return map[string]any{"PreToolUse": on("", gate), "PostToolUse": on("mcp__.*", listen), "UserPromptSubmit": on("", listen)}
	case hook.Gemini:
		gate.Name, gate.Timeout = "belay", c.timeout().Milliseconds()
		return map[string]any{
			"BeforeTool":  on("web_fetch|run_shell_command|read_file|write_file|replace|mcp_.*", gate),
			"AfterTool":   on("web_fetch|google_web_search|mcp_.*", gate),
			"BeforeAgent": on("", gate),
		}
	default:
		listen.Type, gate.Type, gate.FailClosed = "", "", true
		return map[string]any{"preToolUse": gate, "postToolUse": listen, "beforeSubmitPrompt": listen, "subagentStart": listen}
	}
}

// gateEvent names the event that can stop a tool.
func gateEvent(harness string) string {
	return map[string]string{hook.Claude: "PreToolUse", hook.Codex: "PreToolUse", hook.Gemini: "BeforeTool", hook.Cursor: "preToolUse"}[harness]
}

func addHooks(doc *jsonedit.Document, harness string, c Command) error {
	if harness == hook.Cursor && doc.Get("version") == nil {
		if err := doc.Set(1, "version"); err != nil {
			return err
		}
	}
	wanted := entries(harness, c)
	for _, event := range slices.Sorted(maps.Keys(wanted)) {
		present, _ := doc.Get("hooks", event).([]any)
		same := func(entry any) bool { return sameJSON(entry, wanted[event]) }
		if len(ourHandlers(doc, harness, event)) == 1 && slices.ContainsFunc(present, same) {
			continue
		}
		removeHandlers(doc, harness, event)
		if err := doc.Append(wanted[event], "hooks", event); err != nil {
			return err
		}
	}
	return nil
}

func removeHooks(doc *jsonedit.Document, harness string) {
	events, _ := doc.Get("hooks").(map[string]any)
	for event := range events {
		removeHandlers(doc, harness, event)
	}
}

func removeHandlers(doc *jsonedit.Document, harness, event string) {
	for _, h := range slices.Backward(ourHandlers(doc, harness, event)) {
		doc.Delete(h.path...)
	}
}

// A placed handler is one of ours, and the path that removes it.
type placed struct {
	path    []string
	program string
}

// ourHandlers also finds a handler that the user has put in a group of their own.
func ourHandlers(doc *jsonedit.Document, harness, event string) (found []placed) {
	list, _ := doc.Get("hooks", event).([]any)
	for i, entry := range list {
		path := []string{"hooks", event, strconv.Itoa(i)}
		fields, _ := entry.(map[string]any)
		handlers, grouped := fields["hooks"].([]any)
		if !grouped {
			handlers = []any{entry}
		}
		for j, h := range handlers {
			switch program := ourProgram(h, harness); {
			case program == "":
			case len(handlers) == 1:
				found = append(found, placed{path, program})
			default:
				found = append(found, placed{slices.Concat(path, []string{"hooks", strconv.Itoa(j)}), program})
			}
		}
	}
	return found
}

// ourProgram returns the belay that a handler runs as this harness's hook, if that
// is all it does.
func ourProgram(h any, harness string) string {
	fields, _ := h.(map[string]any)
	line, _ := fields["command"].(string)
	commands, _ := shell.Commands(line, nil)
	if len(commands) != 1 || !strings.Contains(commands[0].Program(), "belay") {
		return ""
	}
	_, operands := shell.Split(commands[0].Args, "", "--config")
	if len(operands) < 3 || operands[1] != "hook" || operands[2] != harness {
		return ""
	}
	return operands[0]
}

func sameJSON(decoded, value any) bool {
	var other any
	data, err := json.Marshal(value)
	return err == nil && json.Unmarshal(data, &other) == nil && reflect.DeepEqual(decoded, other)
}
