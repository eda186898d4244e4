package hook

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/belay/belay/cmd/belay/internal/intent"
	"github.com/belay/belay/cmd/belay/internal/prompt"
)

func (p payload) claude() event {
	e := p.common(Claude)
	// In the other modes nobody may be there to see a prompt. The answer is found
	// again by the call's id.
	e.canPrompt = e.callID != "" && slices.Contains([]string{"default", "acceptEdits", "plan"}, p.PermissionMode)
	if p.Source != nil && p.Source != "user" && p.Source != "sdk" {
		e.text = ""
	}
	return e
}

// codex never prompts: it takes "ask" for a failed hook, and runs the tool.
func (p payload) codex() event {
	e := p.common(Codex)
	if e.call.PowerShell && e.call.Tool == "Bash" {
		e.call.Tool = "PowerShell" // every shell goes by that name
	}
	return e
}

// claudeReply also serves Codex. It is silent where it has no objection, since
// "allow" would approve the whole command.
func claudeReply(v verdict) any {
	decision, reason := "deny", v.Reason
	switch {
	case len(v.Questions) > 0:
		decision, reason = "ask", v.prompt()
	case v.Reason == "":
		return nil
	}
	return object{"hookSpecificOutput": object{
		"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
	}}
}

// gemini never prompts: its "ask" would override a deny of the user's own.
func (p payload) gemini() event {
	e := p.common(Gemini)
	e.callID, _ = p.Timestamp.(string) // it sends no id
	return e
}

// geminiReply is never silent, since Gemini CLI would then parse standard error.
func geminiReply(v verdict) any {
	if v.Reason == "" {
		return object{}
	}
	return object{"decision": "deny", "reason": v.Reason}
}

type cursorPayload struct {
	CursorVersion  string   `json:"cursor_version"`
	ConversationID string   `json:"conversation_id"`
	Roots          []string `json:"workspace_roots"`
	Command        string   `json:"command"`
	Output         any      `json:"tool_output"`
	SubagentID     string   `json:"subagent_id"`
	ParentID       string   `json:"parent_conversation_id"`
}

// cursor never prompts: it does not enforce "ask".
func (p payload) cursor() event {
	if len(p.Roots) > 0 {
		p.Dir = cmp.Or(p.Dir, p.Roots[0])
	}
	e := p.common(Cursor)
	e.run, e.result = cmp.Or(p.ConversationID, e.run), decoded(p.Output)
	switch p.Name {
	case "beforeShellExecution":
		e.kind, e.call = beforeTool, callOf("Shell", object{"command": p.Command}, p.Dir)
	case "beforeMCPExecution":
		e.kind = beforeTool
	case "subagentStart":
		e.kind, e.parent = subagentStart, p.ParentID
		if e.run == e.parent {
			e.run = p.SubagentID
		}
	}
	return e
}

// cursorReply is never silent, since under failClosed that is a deny.
func cursorReply(k kind, v verdict) any {
	switch {
	case v.Reason != "":
		return object{"permission": "deny", "user_message": v.Reason, "agent_message": v.Reason}
	case k == beforeTool, k == subagentStart:
		return object{"permission": "allow"}
	case k == userPrompt:
		return object{"continue": true}
	default:
		return object{}
	}
}

// An openClawPayload is a hook's name and arguments, as our plugin passes them on.
type openClawPayload struct {
	Hook  string `json:"hook"`
	Event struct {
		ToolName, ToolKind, ToolCallID string
		Params, Result                 any
		Content                        string
		SessionKey, ChildSessionKey    string
		Decision                       string
		Questions                      []question
	} `json:"event"`
	Context struct{ SessionKey, RequesterSessionKey string } `json:"ctx"`
}

func (p payload) openClaw() event {
	in := p.Event
	e := event{
		harness: OpenClaw, run: cmp.Or(p.Context.SessionKey, in.SessionKey), canPrompt: true,
		call: callOf(in.ToolName, in.Params, p.Dir), callID: in.ToolCallID, result: in.Result,
	}
	if in.ToolKind == "code_mode_exec" && e.call.Input != nil {
		e.call.Input = object{"code": strings.Join(intent.Strings(e.call.Input), "\n")} // JavaScript, though it is called command
	}
	switch p.Hook {
	case "before_tool_call":
		e.kind = beforeTool
	case "after_tool_call":
		e.kind = afterTool
	case "message_received":
		e.kind, e.text = userPrompt, in.Content
	case "subagent_spawned":
		e.kind, e.run, e.parent = subagentStart, in.ChildSessionKey, p.Context.RequesterSessionKey
	case "approval_resolved":
		choices := map[string]prompt.Choice{"allow-once": prompt.Once, "allow-always": prompt.Always, "deny": prompt.Refuse}
		e.kind, e.answer, e.questions = promptAnswered, choices[in.Decision], in.Questions
	}
	return e
}

// openClawReply leaves it to the plugin to send the questions back with the answer.
func openClawReply(v verdict) any {
	const maxTitle, maxDescription = 80, 512
	text := v.prompt() + ` "Always" covers ` + prompt.AlwaysCovers + "."
	switch {
	case v.Reason == "":
		return object{}
	case len(v.Questions) == 0, len(utf16.Encode([]rune(text))) > maxDescription:
		// A person must not approve what OpenClaw has cut off.
		return object{"block": true, "blockReason": v.Reason}
	}
	title := "Belay: open " + v.Questions[0].Host + "?"
	if len(title) > maxTitle || len(v.Questions) > 1 {
		title = "Belay: open what was flagged?"
	}
	return object{
		"requireApproval": object{"title": title, "description": text, "severity": "warning"},
		"questions":       v.Questions,
	}
}
