package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/cmd/belay/internal/intent"
	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
)

// The answers to a harness's own prompt, in OpenClaw's words.
const (
	allowOnce   = "allow-once"
	allowAlways = "allow-always"
	refuse      = "deny"

	alwaysFor   = 30 * 24 * time.Hour
	alwaysMeans = `"Always" covers such findings on this host for 30 days.`
)

// A question is a pending request that a harness puts to a person.
type question struct {
	ID      string       `json:"id"`
	Host    string       `json:"host"`
	Text    string       `json:"text"`
	Request host.Request `json:"request"`
}

// questions returns none unless a person can lift every stop.
func questions(ctx context.Context, g Guard, stops []stop) []question {
	if slices.ContainsFunc(stops, func(s stop) bool { return s.decision.Outcome != host.Ask }) {
		return nil
	}
	pending, _ := g.Approvals(ctx) // without them, the call is denied
	var all []question
	for _, s := range stops {
		i := slices.IndexFunc(pending, func(a host.Approval) bool { return a.ID == s.decision.Approval })
		if i < 0 {
			return nil
		}
		all = append(all, question{ID: pending[i].ID, Host: pending[i].Host, Text: describe(pending[i]), Request: s.request})
	}
	return all
}

func describe(a host.Approval) string {
	return term.Escape(fmt.Sprintf("%s %s (request %s): %s.", a.Method, a.URL, a.ID, strings.Join(a.Findings, "; ")))
}

// prompt is the text that the person sees.
func (v verdict) prompt() string {
	parts := []string{"Belay asks you to decide on"}
	for _, q := range v.Questions {
		parts = append(parts, q.Text)
	}
	return strings.Join(parts, " ")
}

// recordYes notes that a call which was put to a person has run. Claude Code
// reports a yes in no other way, and a no not at all.
func (s session) recordYes(ctx context.Context) error {
	if s.harness != Claude {
		return nil
	}
	return s.record(ctx, allowOnce, s.Notes.take(s.callKey(intent.Of(s.call, s.Files))).Questions)
}

func (s session) record(ctx context.Context, answer string, questions []question) error {
	var errs []error
	for _, q := range questions {
		g, err := s.guard()
		if err == nil {
			err = s.recordOne(ctx, g, answer, q)
		}
		if !errors.Is(err, host.ErrConflict) { // it was answered elsewhere first
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (s session) recordOne(ctx context.Context, g Guard, answer string, q question) (err error) {
	a := host.Answer{By: s.harness + " prompt"}
	switch answer {
	case allowAlways:
		a.Scope, a.For = host.ScopeHost, alwaysFor
	case allowOnce:
	case refuse:
		_, err = g.Deny(ctx, q.ID, a)
		return err
	default:
		return nil // silence leaves the request pending
	}
	if _, err = g.Approve(ctx, q.ID, a); err == nil {
		// The harness runs the call without asking again. This logs the visit, and
		// uses up a one-time grant.
		g.Check(ctx, q.Request)
	}
	return err
}
