package mcpserver

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/belay/belay/cmd/belay/internal/prompt"
	"github.com/belay/belay/host"
)

// The choices in a question. None is a default, so a client that accepts forms
// by itself approves nothing.
const (
	openOnce = "Open it once"
	openHost = "Allow " + prompt.AlwaysCovers
	refuse   = "Refuse it"
)

const questionKey = "approval"

// question returns a result that has the client ask its user, or nil if that
// cannot be done. Older clients allow one question in a call.
func (s *server) question(ctx context.Context, call *mcp.CallToolRequest, d host.Decision) *mcp.CallToolResult {
	if !s.MayApprove || !showsForms(call.ClientCapabilities()) || call.Params.RequestState != "" {
		return nil
	}
	q, ok := prompt.About(ctx, s.guard, d)
	if !ok {
		return nil
	}
	// The client holds only a random name, so it cannot answer another request.
	state := rand.Text()
	s.asked.put(state, q.ID)
	form := &mcp.ElicitParams{
		Mode:    "form",
		Message: prompt.Opening + q.Text,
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
func (s *server) takeAnswer(ctx context.Context, call *mcp.CallToolRequest) error {
	id, asked := s.asked.get(call.Params.RequestState)
	form, _ := call.Params.InputResponses[questionKey].(*mcp.ElicitResult)
	if !asked || form == nil || form.Action != "accept" {
		return nil
	}
	answer, _ := form.Content["answer"].(string)
	choices := map[string]prompt.Choice{openOnce: prompt.Once, openHost: prompt.Always, refuse: prompt.Refuse}
	if _, err := prompt.Record(ctx, s.guard, id, choices[answer], "mcp"); err != nil {
		return fmt.Errorf("the user's answer could not be recorded: %w", err)
	}
	return nil
}
