package api

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/belay/belay/host"
)

const (
	// MaxWait is the longest that one call waits for a person. It is less than
	// the minute after which proxies tend to give up.
	MaxWait = 50 * time.Second

	maxBatch = 100
	// batchWidth is how many checks of a batch run side by side.
	batchWidth = 10
)

func (s *Server) check(c *call) (any, error) {
	var body Check
	if err := c.decode(&body, maxBody); err != nil {
		return nil, err
	}
	if err := s.accept(c, &body.Request); err != nil {
		return nil, err
	}
	d := s.decide(c.Context(), body.Request)
	if body.WaitSeconds <= 0 || body.DryRun {
		return d, nil
	}
	// This is not left to Request.Wait, since a shutdown must end only the wait.
	ctx, cancel := s.waiting(c.Context(), body.WaitSeconds)
	defer cancel()
	for d.Outcome == host.Ask && d.Approval != "" && ctx.Err() == nil {
		if _, err := s.Host.Wait(ctx, d.Approval); err != nil {
			break
		}
		d = s.decide(c.Context(), body.Request)
	}
	return d, nil
}

// accept is [Server.admit] for a request that must have a URL.
func (s *Server) accept(c *call, req *host.Request) error {
	if req.URL == "" {
		return badRequest(`the field "url" is missing or empty`)
	}
	return s.admit(c, req)
}

func (s *Server) decide(ctx context.Context, req host.Request) host.Decision {
	began := time.Now()
	d := s.Host.Check(ctx, req)
	if !req.DryRun {
		s.metrics.count(d, time.Since(began))
	}
	return d
}

// waiting returns a context that ends in time, and when the server shuts down.
func (s *Server) waiting(ctx context.Context, seconds float64) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, inSeconds(min(seconds, MaxWait.Seconds())))
	stop := context.AfterFunc(s.Life, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

func inSeconds(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// checkBatch admits all before it checks any, so that a refused batch leaves no strike.
func (s *Server) checkBatch(c *call) (any, error) {
	var body struct {
		Requests []host.Request `json:"requests"`
	}
	if err := c.decode(&body, maxBody); err != nil {
		return nil, err
	}
	if len(body.Requests) == 0 || len(body.Requests) > maxBatch {
		return nil, badRequest("a batch holds 1 to %d requests, not %d", maxBatch, len(body.Requests))
	}
	for i := range body.Requests {
		if err := s.accept(c, &body.Requests[i]); err != nil {
			return nil, fmt.Errorf("requests[%d]: %w", i, err)
		}
	}
	decisions := make([]host.Decision, len(body.Requests))
	var group errgroup.Group
	group.SetLimit(batchWidth)
	for i, req := range body.Requests {
		group.Go(func() error {
			decisions[i] = s.decide(c.Context(), req)
			return nil
		})
	}
	return map[string]any{"decisions": decisions}, group.Wait()
}

func (s *Server) checkResource(c *call) (any, error) {
	var req host.Request
	if err := c.decode(&req, maxBody); err != nil {
		return nil, err
	}
	if err := s.accept(c, &req); err != nil {
		return nil, err
	}
	return s.Host.CheckResource(c.Context(), req), nil
}

func (s *Server) checkAddresses(c *call) (any, error) {
	var body AddressCheck
	if err := c.decode(&body, maxBody); err != nil {
		return nil, err
	}
	if len(body.Addresses) == 0 || slices.Contains(body.Addresses, netip.Addr{}) {
		return nil, badRequest(`the field "addresses" must list one or more IP addresses`)
	}
	if err := s.accept(c, &body.Request); err != nil {
		return nil, err
	}
	return s.Host.CheckAddresses(c.Context(), body.Request, body.Addresses), nil
}
