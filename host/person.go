package host

import (
	"context"
	"errors"
	"time"
)

const (
	// pollEvery is how often a waiting check looks for an answer, which may come
	// from another process or machine.
	pollEvery = 200 * time.Millisecond
	// maxAnswers bounds one check whose findings change after every answer.
	maxAnswers = 50
)

// withPerson decides, and decides again each time that the request it raised is
// settled in time.
func (h *Host) withPerson(ctx context.Context, wait time.Duration, decide func() Decision) Decision {
	d := decide()
	deadline := time.Now().Add(wait)
	for range maxAnswers {
		if d.Outcome != Ask || d.Approval == "" || d.DryRun || !h.settled(ctx, d.Approval, deadline) {
			break
		}
		d = decide()
	}
	return d
}

// settled reports whether a request stops being pending by the deadline.
func (h *Host) settled(ctx context.Context, id string, deadline time.Time) bool {
	if h.opts.Prompt != nil {
		h.prompt(ctx, id)
		if a, err := h.Approval(ctx, id); err == nil && a.Status != StatusPending {
			return true
		}
	}
	if !time.Now().Before(deadline) {
		return false
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	_, err := h.Wait(ctx, id)
	return err == nil
}

// prompt has no error to return: a request that was not put to anyone is pending.
func (h *Host) prompt(ctx context.Context, id string) {
	_, _ = h.prompts.Do(ctx, id, func() (struct{}, error) {
		a, err := h.Approval(ctx, id)
		if err == nil && a.Status == StatusPending {
			h.opts.Prompt(ctx, h, a)
		}
		return struct{}{}, err
	})
}

// Wait returns a request once it is no longer pending. If ctx ends first, it
// returns the request as last seen and an error. It outlasts a failing store.
//
// To act on the answer, call [Host.Check] again.
func (h *Host) Wait(ctx context.Context, id string) (Approval, error) {
	var last Approval
	for {
		switch a, err := h.Approval(ctx, id); {
		case errors.Is(err, ErrNotFound), err == nil && a.Status != StatusPending:
			return a, err
		case err == nil:
			last = a
		}
		select {
		case <-time.After(pollEvery):
		case <-ctx.Done():
			return last, context.Cause(ctx)
		case <-h.life.Done():
			return last, errClosed
		}
	}
}
