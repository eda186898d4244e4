// Package prompt words a pending request for a harness's own prompt, and records
// the person's answer.
package prompt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
)

// An Approver holds the requests.
type Approver interface {
	Approvals(ctx context.Context) ([]host.Approval, error)
	Approve(ctx context.Context, id string, a host.Answer) (host.Approval, error)
	Deny(ctx context.Context, id string, a host.Answer) (host.Approval, error)
}

// Opening comes before the text of one or more questions.
const Opening = "Belay asks you to decide on "

// A Question is a pending request, as a person is shown it.
type Question struct {
	ID   string `json:"id"`
	Host string `json:"host"`
	Text string `json:"text"`
}

// About returns the question that a decision waits on, if it waits on one and the
// approver shows it.
func About(ctx context.Context, approver Approver, d host.Decision) (q Question, ok bool) {
	if d.Outcome != host.Ask {
		return q, false
	}
	pending, _ := approver.Approvals(ctx) // without them, the model is told that the request waits
	i := slices.IndexFunc(pending, func(a host.Approval) bool { return a.ID == d.Approval })
	if i < 0 {
		return q, false
	}
	a := pending[i]
	text := fmt.Sprintf("%s %s (request %s): %s.", a.Method, a.URL, a.ID, strings.Join(a.Findings, "; "))
	return Question{ID: a.ID, Host: a.Host, Text: term.Escape(text)}, true
}

// A Choice is a person's answer.
type Choice int

// The choices.
const (
	Silence Choice = iota
	Refuse
	Once
	Always
)

// AlwaysCovers says what [Always] grants.
const (
	AlwaysCovers = "such findings on this host for 30 days"
	alwaysFor    = 30 * 24 * time.Hour
)

// Record stores a choice that was made in the named prompt, and reports whether it
// granted the request. It is no error that the request was answered elsewhere first.
func Record(ctx context.Context, approver Approver, id string, c Choice, where string) (granted bool, err error) {
	answer := host.Answer{By: where + " prompt"}
	switch c {
	case Refuse:
		_, err = approver.Deny(ctx, id, answer)
	case Once, Always:
		if c == Always {
			answer.Scope, answer.For = host.ScopeHost, alwaysFor
		}
		_, err = approver.Approve(ctx, id, answer)
		granted = err == nil
	}
	if errors.Is(err, host.ErrConflict) {
		return false, nil
	}
	return granted, err
}
