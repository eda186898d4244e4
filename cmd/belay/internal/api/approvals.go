package api

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"time"

	"github.com/belay/belay/cmd/belay/internal/tokens"
	"github.com/belay/belay/host"
)

const (
	maxBy = 256
	// maxForSeconds is the most that a [time.Duration] holds.
	maxForSeconds = float64(math.MaxInt64 / time.Second)
)

func (s *Server) approvals(c *call) (any, error) {
	all, err := s.Host.Approvals(c.Context())
	return Approvals{all}, err
}

func (s *Server) approval(c *call) (any, error) {
	seconds, err := strconv.ParseFloat(cmp.Or(c.URL.Query().Get("wait_seconds"), "0"), 64)
	if err != nil || math.IsNaN(seconds) {
		return nil, badRequest("wait_seconds must be a number")
	}
	a, err := s.Host.Approval(c.Context(), c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	if a.Status == host.StatusPending && seconds > 0 {
		ctx, cancel := s.waiting(c.Context(), seconds)
		defer cancel()
		if settled, err := s.Host.Wait(ctx, a.ID); err == nil {
			a = settled
		}
	}
	// The rest would tell one agent what another is doing.
	if c.token.Role < tokens.Approver {
		return Standing{ID: a.ID, Status: a.Status}, nil
	}
	return a, nil
}

func answerWith(give func(context.Context, string, host.Answer) (host.Approval, error)) func(*call) (any, error) {
	return func(c *call) (any, error) {
		var body Answer
		if c.ContentLength != 0 {
			if err := c.decode(&body, maxBody); err != nil {
				return nil, err
			}
		}
		if len(body.By) > maxBy {
			return nil, badRequest(`the field "by" is over %d bytes`, maxBy)
		}
		answer := host.Answer{Scope: body.Scope, By: cmp.Or(c.token.Name, body.By)}
		if seconds := body.ForSeconds; seconds != nil {
			if *seconds < 1 || *seconds > maxForSeconds {
				return nil, badRequest("for_seconds must be from 1 to %.0f", maxForSeconds)
			}
			answer.For = inSeconds(*seconds)
		}
		// An answer takes several writes, and a dropped connection must not cut it short.
		return give(context.WithoutCancel(c.Context()), c.PathValue("id"), answer)
	}
}

func (s *Server) revoke(ctx context.Context, id string, a host.Answer) (host.Approval, error) {
	return s.Host.Revoke(ctx, id, a.By)
}
