package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/url"
	"strings"

	"github.com/belay/belay/cmd/belay/internal/api"
	"github.com/belay/belay/cmd/belay/internal/tokens"
	"github.com/belay/belay/host"
)

// Approvals is [host.Host.Approvals].
func (c *Client) Approvals(ctx context.Context) ([]host.Approval, error) {
	reply, err := call[api.Approvals](ctx, c, tokens.Approver, "/v1/approvals", nil)
	return reply.Approvals, err
}

// Approve is [host.Host.Approve].
func (c *Client) Approve(ctx context.Context, id string, a host.Answer) (host.Approval, error) {
	return c.answer(ctx, id, "approve", a)
}

// Deny is [host.Host.Deny].
func (c *Client) Deny(ctx context.Context, id string, a host.Answer) (host.Approval, error) {
	return c.answer(ctx, id, "deny", a)
}

// Revoke is [host.Host.Revoke].
func (c *Client) Revoke(ctx context.Context, id, by string) (host.Approval, error) {
	return c.answer(ctx, id, "revoke", host.Answer{By: by})
}

func (c *Client) answer(ctx context.Context, id, verb string, a host.Answer) (host.Approval, error) {
	body := api.Answer{Scope: a.Scope, By: a.By}
	if a.For != 0 {
		body.ForSeconds = new(a.For.Seconds())
	}
	return call[host.Approval](ctx, c, tokens.Approver, approvalPath(id)+"/"+verb, body)
}

func approvalPath(id string) string { return "/v1/approvals/" + url.PathEscape(strings.TrimSpace(id)) }

// Health is [host.Host.Health].
func (c *Client) Health(ctx context.Context) (host.Health, error) {
	return call[host.Health](ctx, c, tokens.Approver, "/v1/health", nil)
}

// Report is [host.Host.Report].
func (c *Client) Report(ctx context.Context, f host.LogFilter) (host.Report, error) {
	return call[host.Report](ctx, c, tokens.Approver, "/v1/report?"+api.LogQuery(f), nil)
}

// Log is [host.Host.Log].
func (c *Client) Log(ctx context.Context, f host.LogFilter) iter.Seq2[host.Event, error] {
	return func(yield func(host.Event, error) bool) {
		stream, err := c.open(ctx, tokens.Approver, "/v1/log?"+api.LogQuery(f), nil)
		if err != nil {
			yield(host.Event{}, err)
			return
		}
		defer stream.Close()
		for lines := json.NewDecoder(stream); ; {
			var e host.Event
			if err := lines.Decode(&e); errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				yield(host.Event{}, c.errGarbled())
				return
			}
			if !yield(e, nil) {
				return
			}
		}
	}
}
