package client

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"strconv"
	"time"

	"github.com/belay/belay/cmd/belay/internal/api"
	"github.com/belay/belay/cmd/belay/internal/tokens"
	"github.com/belay/belay/host"
)

const (
	// maxURL is more than a host accepts, so that a URL cut here is still refused.
	maxURL = 64 << 10
	// waitPause spaces the calls of a wait, which return at once while the server restarts.
	waitPause = 250 * time.Millisecond
)

// Check is [host.Host.Check]. If the server gives no decision, it ends in [host.Ask].
func (c *Client) Check(ctx context.Context, req host.Request) host.Decision {
	req = prepare(ctx, req)
	d := c.decide(ctx, "/v1/check", req.URL, req)
	waiting, cancel := context.WithTimeout(ctx, req.Wait)
	defer cancel()
	for d.Outcome == host.Ask && d.Approval != "" && !req.DryRun && waiting.Err() == nil {
		if c.Waiting != nil {
			c.Waiting(d)
		}
		if !c.settled(waiting, d.Approval) {
			break
		}
		d = c.decide(ctx, "/v1/check", req.URL, req)
	}
	return d
}

// CheckResource is [host.Host.CheckResource].
func (c *Client) CheckResource(ctx context.Context, req host.Request) host.Decision {
	req = prepare(ctx, req)
	return c.decide(ctx, "/v1/check/resource", req.URL, req)
}

// CheckAddresses is [host.Host.CheckAddresses].
func (c *Client) CheckAddresses(ctx context.Context, req host.Request, addrs []netip.Addr) host.Decision {
	req = prepare(ctx, req)
	return c.decide(ctx, "/v1/check/addresses", req.URL, api.AddressCheck{Request: req, Addresses: addrs})
}

// prepare adds what a host would take from ctx. It also sees to it that a URL
// which is empty or huge gets a host's decision, and not the API's complaint.
func prepare(ctx context.Context, req host.Request) host.Request {
	agent, run := host.FromContext(ctx)
	req.Agent, req.Run = cmp.Or(req.Agent, agent), cmp.Or(req.Run, run)
	req.URL = cmp.Or(req.URL[:min(len(req.URL), maxURL)], " ")
	return req
}

func (c *Client) decide(ctx context.Context, path, url string, body any) host.Decision {
	d, err := call[host.Decision](ctx, c, tokens.Agent, path, body)
	if err == nil && (d.Code == "" || d.Outcome != host.Allow && d.Outcome != host.Block && d.Outcome != host.Ask) {
		err = c.errGarbled()
	}
	if err != nil {
		return host.Decision{
			URL: url, Outcome: host.Ask, Code: host.CodeUnavailable, Verdicts: []host.Verdict{},
			Message: "Belay could not check this URL: " + err.Error() + ". Do not open it. Tell the user, or try again later.",
		}
	}
	return d
}

// settled reports whether a request stops being pending before ctx ends. It
// outlasts a server that is down.
func (c *Client) settled(ctx context.Context, id string) bool {
	path := approvalPath(id) + "?wait_seconds=" + strconv.Itoa(int(api.MaxWait.Seconds()))
	for {
		standing, err := call[api.Standing](ctx, c, tokens.Agent, path, nil)
		if errors.Is(err, host.ErrNotFound) {
			return false
		} else if err == nil && standing.Status != host.StatusPending {
			return true
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(waitPause):
		}
	}
}
