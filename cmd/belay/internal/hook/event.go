package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/belay/belay/cmd/belay/internal/intent"
	"github.com/belay/belay/cmd/belay/internal/prompt"
)

// maxEvent leaves room for a large file in a tool's input or result.
const maxEvent = 64 << 20

type kind int

const (
	other kind = iota
	beforeTool
	afterTool
	userPrompt
	subagentStart
	promptAnswered
)

// An event is what any harness tells a hook.
type event struct {
	harness string
	kind    kind
	// run is the conversation, and parent the one that started it.
	run, parent string

	call intent.Call
	// callID is the same each time that one tool call reaches a hook.
	callID string
	// canPrompt is set if the harness can put the call to a person.
	canPrompt bool
	result    any

	// text is the user's own words.
	text string

	// answer is a person's reply to questions.
	answer    prompt.Choice
	questions []question
}

// A payload holds the fields of Claude Code, Codex, Gemini CLI and Cursor, which
// share most of their names.
type payload struct {
	Name           string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	Dir            string `json:"cwd"`
	PermissionMode string `json:"permission_mode"`
	AgentID        string `json:"agent_id"`
	Timestamp      any    `json:"timestamp"`

	Tool     string `json:"tool_name"`
	Input    any    `json:"tool_input"`
	ToolUse  string `json:"tool_use_id"`
	Response any    `json:"tool_response"`

	Prompt string `json:"prompt"`
	Source any    `json:"source"`

	cursorPayload
	openClawPayload
}

func read(harness string, in io.Reader) (event, error) {
	data, err := io.ReadAll(io.LimitReader(in, maxEvent))
	if err != nil {
		return event{}, err
	}
	var p payload
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &p); err != nil {
		return event{}, fmt.Errorf("the event on standard input is not the JSON that a harness sends: %w", err)
	}
	var e event
	switch {
	case p.Hook != "":
		e = p.openClaw()
	case p.Name == "":
		return event{}, errors.New("the event on standard input has no hook_event_name")
	case p.CursorVersion != "" || p.ConversationID != "":
		e = p.cursor() // Cursor also runs the hooks in Claude Code's settings
	case strings.HasPrefix(p.Name, "Before") || strings.HasPrefix(p.Name, "After"):
		e = p.gemini()
	case harness == Codex:
		e = p.codex()
	case harness == Cursor:
		e = p.cursor()
	default:
		e = p.claude()
	}
	if e.kind == beforeTool && (e.call.Tool == "" || e.call.Input == nil) {
		return e, errors.New("the event lacks the tool's name or its arguments")
	}
	return e, nil
}

// common reads the fields that the harnesses share.
func (p payload) common(harness string) event {
	kinds := map[string]kind{
		"pretooluse": beforeTool, "beforetool": beforeTool,
		"posttooluse": afterTool, "aftertool": afterTool,
		"userpromptsubmit": userPrompt, "beforeagent": userPrompt, "beforesubmitprompt": userPrompt,
	}
	e := event{
		harness: harness, kind: kinds[strings.ToLower(p.Name)], run: p.SessionID,
		call: callOf(p.Tool, p.Input, p.Dir), callID: p.ToolUse, result: p.Response,
	}
	if p.AgentID == "" && !relayed(p.Prompt) {
		e.text = p.Prompt
	}
	return e
}

// relayed recognises the wrapping of a message that another agent wrote.
func relayed(text string) bool {
	for _, tag := range []string{"task-notification", "teammate-message", "agent-message", "cross-session-message", "subagent_notification"} {
		if strings.Contains(text, "<"+tag) {
			return true
		}
	}
	return false
}

func callOf(tool string, input any, dir string) intent.Call {
	input = decoded(input)
	if text, ok := input.(string); ok {
		input = map[string]any{"command": text}
		if strings.HasPrefix(strings.TrimSpace(text), `{"`) {
			input = nil // arguments that were cut short
		}
	}
	return intent.Call{Tool: tool, Input: input, Dir: cmp.Or(dir, "."), PowerShell: runtime.GOOS == "windows"}
}

// decoded unpacks a value that some harnesses send as a string of JSON.
func decoded(value any) any {
	var inner any
	if text, ok := value.(string); ok && json.Unmarshal([]byte(text), &inner) == nil {
		return inner
	}
	return value
}

// reply words a verdict in the harness's dialect. A reply that stops the tool in
// one harness lets it run in another.
func (e event) reply(v verdict) any {
	switch e.harness {
	case Gemini:
		return geminiReply(v)
	case Cursor:
		return cursorReply(e.kind, v)
	case OpenClaw:
		return openClawReply(v)
	default:
		return claudeReply(v)
	}
}

type object = map[string]any
