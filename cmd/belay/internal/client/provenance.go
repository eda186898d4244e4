package client

import (
	"cmp"
	"context"

	"github.com/belay/belay/cmd/belay/internal/api"
	"github.com/belay/belay/cmd/belay/internal/tokens"
	"github.com/belay/belay/host"
)

// Seen is [host.Host.Seen].
func (c *Client) Seen(ctx context.Context, s host.Sighting) (int, error) {
	agent, run := host.FromContext(ctx)
	s.Agent, s.Run = cmp.Or(s.Agent, agent), cmp.Or(s.Run, run)
	// The extra byte lets the host tell that the text was cut.
	s.Text = s.Text[:min(len(s.Text), host.MaxSighting+1)]
	reply, err := call[api.Seen](ctx, c, tokens.Harness, "/v1/seen", s)
	return reply.Links, err
}

// Inherit is [host.Host.Inherit], for the agent in ctx.
func (c *Client) Inherit(ctx context.Context, run, parent string) error {
	agent, _ := host.FromContext(ctx)
	_, err := call[struct{}](ctx, c, tokens.Harness, "/v1/inherit", api.Inheritance{Run: run, Parent: parent, Agent: agent})
	return err
}
