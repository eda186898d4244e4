package mcpserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
)

// The choices in a question. None is a default, so a client that accepts forms
// by itself approves nothing.
const (
	openOnce = "Open it once"
	openHost = "Allow such findings on this host for 30 days"
	refuse   = "Refuse it"

	hostGrant   = 30 * 24 * time.Hour
	questionKey = "approval"
)

// question returns a result that has the client ask its user, or nil if that
// cannot be done. Older clients allow one question in a call.
func (s *server) question(ctx context.Context, call *mcp.CallToolRequest, d host.Decision) *mcp.CallToolResult {
	if d.Outcome != host.Ask || !s.MayApprove || !showsForms(call.ClientCapabilities()) || call.Params.RequestState != "" {
		return nil
	}
	pending, _ := s.guard.Approvals(ctx) // without them, the model is told that the request waits
	i := slices.IndexFunc(pending, func(a host.Approval) bool { return a.ID == d.Approval })
	if i < 0 {
		return nil
	}
	a := pending[i]
	// The client holds only a random name, so it cannot answer another request.
	state := rand.Text()
	s.asked.put(state, a.ID)
	form := &mcp.ElicitParams{
		Mode:    "form",
		Message: term.Escape(fmt.Sprintf("Belay asks you to decide on %s %s (request %s): %s.", a.Method, a.URL, a.ID, strings.Join(a.Findings, "; "))),
		RequestedSchema: map[string]any{
			"type": "object", "required": []string{"answer"},
			"properties": map[string]any{
				"answer": map[string]any{"type": "string", "title": "Answer", "enum": []string{refuse, openOnce, openHost}},
			},
		},
	}
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionKey: form}, RequestState: state}
}

func showsForms(c *mcp.ClientCapabilities) bool {
	return c != nil && c.Elicitation != nil && (c.Elicitation.Form != nil || c.Elicitation.URL == nil)
}

// takeAnswer records the answer that a repeated call brings, if it brings one.
// Declining the form leaves the request pending, since clients also do that when
// nobody is there.
func (s *server) takeAnswer(ctx context.Context, call *mcp.CallToolRequest) (err error) {
	id, asked := s.asked.get(call.Params.RequestState)
	form, _ := call.Params.InputResponses[questionKey].(*mcp.ElicitResult)
	if !asked || form == nil || form.Action != "accept" {
		return nil
	}
	answer := host.Answer{By: "mcp prompt"}
	switch form.Content["answer"] {
	case openOnce:
		_, err = s.guard.Approve(ctx, id, answer)
	case openHost:
		answer.Scope, answer.For = host.ScopeHost, hostGrant
		_, err = s.guard.Approve(ctx, id, answer)
	case refuse:
		_, err = s.guard.Deny(ctx, id, answer)
	}
	if err != nil && !errors.Is(err, host.ErrConflict) { // else it was answered elsewhere first
		return fmt.Errorf("the user's answer could not be recorded: %w", err)
	}
	return nil
}
