package hook

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/belay/belay/host"
)

// gateEvents holds a fetch in each harness's dialect, and denials holds what
// marks a reply as a deny.
var (
	gateEvents = map[string]string{
		Claude:   `{"hook_event_name":"PreToolUse","tool_use_id":"1","permission_mode":"default","tool_name":"WebFetch","tool_input":{"url":"https://a.test"}}`,
		Codex:    `{"hook_event_name":"PreToolUse","transcript_path":null,"permission_mode":"default","tool_name":"Bash","tool_input":{"command":"curl a.test"}}`,
		Gemini:   `{"hook_event_name":"BeforeTool","tool_name":"web_fetch","tool_input":{"prompt":"https://a.test"}}`,
		Cursor:   `{"hook_event_name":"beforeShellExecution","conversation_id":"c","command":"curl a.test"}`,
		OpenClaw: `{"hook":"before_tool_call","event":{"toolName":"web_fetch","params":{"url":"https://a.test"}}}`,
	}
	denials = map[string]string{
		Claude:   `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Belay`,
		Codex:    `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Belay`,
		Gemini:   `{"decision":"deny","reason":"Belay`,
		Cursor:   `"permission":"deny"`,
		OpenClaw: `{"block":true,"blockReason":"Belay`,
	}
)

// A holder is a guard that holds every URL for a person, and notes what it is shown.
type holder struct {
	seen []host.Sighting
}

func (*holder) Check(context.Context, host.Request) host.Decision {
	return host.Decision{Outcome: host.Ask, Approval: "id", Message: "Belay is holding this URL."}
}

func (*holder) Approvals(context.Context) ([]host.Approval, error) {
	return []host.Approval{{ID: "id"}}, nil
}

func (h *holder) Seen(_ context.Context, s host.Sighting) (int, error) {
	h.seen = append(h.seen, s)
	return 0, nil
}

func (*holder) Approve(context.Context, string, host.Answer) (host.Approval, error) {
	return host.Approval{}, host.ErrNotFound
}

func (*holder) Deny(context.Context, string, host.Answer) (host.Approval, error) {
	return host.Approval{}, host.ErrNotFound
}

func (h *holder) Inherit(context.Context, string, string) error { return nil }

func (h *holder) open(context.Context) (Guard, error) { return h, nil }

func answer(ctx context.Context, h Hook, event string) string {
	text, _ := json.Marshal(h.Answer(ctx, strings.NewReader(event)).Output)
	return string(text)
}

func TestEveryFailureIsADeny(t *testing.T) {
	for harness, event := range gateEvents {
		ctx, timeUp := context.WithCancel(t.Context())
		for _, c := range []struct {
			name string
			open func(context.Context) (Guard, error)
		}{
			{"an error", func(context.Context) (Guard, error) { return nil, errors.New("broken") }},
			{"a panic", func(context.Context) (Guard, error) { panic("broken") }},
			{"an answer that cannot be recorded", new(holder).open},
			{"a hang", func(context.Context) (Guard, error) { timeUp(); <-t.Context().Done(); return nil, io.EOF }},
		} {
			if got := answer(ctx, Hook{Harness: harness, Open: c.open}, event); !strings.Contains(got, denials[harness]) {
				t.Errorf("%s, on %s: %s", harness, c.name, got)
			}
		}
		timeUp()
	}
}

func TestOnlyPromptsThatGateAreUsed(t *testing.T) {
	for harness, event := range gateEvents {
		got := answer(t.Context(), Hook{Harness: harness, Open: new(holder).open, MayApprove: true}, event)
		if denied := strings.Contains(got, denials[harness]); denied != (harness != Claude && harness != OpenClaw) {
			t.Errorf("%s: %s", harness, got)
		}
	}
}

func TestWhatNeedsNoGuardOpensNone(t *testing.T) {
	h := Hook{Harness: Claude, Notes: Notes(t.TempDir()), Provenance: func() bool { return false }}
	h.Open = func(context.Context) (Guard, error) { return nil, errors.New("it was opened") }
	for _, fields := range []string{
		`"PreToolUse","tool_name":"Bash","tool_input":{"command":"grep https://a.test ."}`,
		`"PostToolUse","tool_use_id":"1","tool_name":"WebFetch","tool_input":{"url":"https://a.test"},"tool_response":{}`,
		`"UserPromptSubmit","prompt":"Read https://a.test"`,
		`"SessionStart","source":"startup"`,
	} {
		if reply := h.Answer(t.Context(), strings.NewReader(`{"session_id":"s","hook_event_name":`+fields+`}`)); reply != (Reply{}) {
			t.Errorf("%s: %+v", fields, reply)
		}
	}
}

func TestWhoseWordALinkIs(t *testing.T) {
	for fields, want := range map[string]host.Origin{
		`"UserPromptSubmit","prompt":"https://a.test"`:                                                        host.FromUser,
		`"UserPromptSubmit","prompt":"https://a.test","source":"sdk"`:                                         host.FromUser,
		`"UserPromptSubmit","prompt":"https://a.test","source":"schedule_wakeup"`:                             "",
		`"UserPromptSubmit","prompt":"https://a.test","agent_id":"sub"`:                                       "",
		`"UserPromptSubmit","prompt":"<task-notification>https://a.test"`:                                     "",
		`"PostToolUse","tool_name":"mcp__brave__brave_web_search","tool_response":"https://a.test"`:           host.FromSearch,
		`"PostToolUse","tool_name":"mcp__files__search","tool_response":"https://a.test"`:                     "",
		`"PostToolUse","tool_name":"Bash","tool_input":"curl b.test","tool_response":"https://a.test"`:        "",
		`"PostToolUse","tool_name":"WebFetch","tool_input":{"url":"b.test"},"tool_response":"https://a.test"`: host.FromPage,
	} {
		g := new(holder)
		answer(t.Context(), Hook{Harness: Claude, Open: g.open, Provenance: func() bool { return true }}, `{"session_id":"s","hook_event_name":`+fields+`}`)
		var got host.Origin
		if len(g.seen) == 1 && g.seen[0].Text == "https://a.test" && g.seen[0].Run == "s" {
			got = g.seen[0].From
		}
		if got != want {
			t.Errorf("%s is from %q, want %q", fields, got, want)
		}
	}
}

func FuzzEvent(f *testing.F) {
	for _, event := range gateEvents {
		f.Add(event)
	}
	f.Fuzz(func(t *testing.T, event string) {
		h := Hook{Harness: Claude, Open: new(holder).open, Provenance: func() bool { return true }}
		reply := h.Answer(t.Context(), strings.NewReader(event))
		if reply.Failure != nil && strings.HasPrefix(reply.Failure.Error(), "internal error") {
			t.Error(reply.Failure)
		}
		if reply.Unread && reply.Output == nil {
			t.Error("an event that could not be read was not denied")
		}
	})
}
