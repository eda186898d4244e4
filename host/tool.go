package host

import (
	"context"
	"errors"
	"reflect"
	"sync/atomic"
	"time"
)

// A ToolFunc is an agent's tool that opens a URL and returns text for the model.
type ToolFunc = func(ctx context.Context, url string) (string, error)

// A Tool guards tool functions. Agent and run come from each call's context.
type Tool struct {
	Checker Checker
	// Action is what the tool does with a URL. Empty means [Fetch].
	Action Action
	// Wait is how long a call waits for a person.
	Wait time.Duration
}

// Wrap returns a tool that calls open only for a URL that is allowed, and with
// that URL as it was understood. A refusal is the tool's output, not an error,
// so that the model reads it and carries on.
//
// Wrap cannot see redirects. If open uses a [Transport] they are checked too,
// for the tool's action, and a refused one also becomes the tool's output.
func (t Tool) Wrap(open ToolFunc) ToolFunc {
	return func(ctx context.Context, url string) (string, error) {
		req := Request{URL: url, Action: t.Action, Wait: t.Wait}.complete(ctx)
		d := t.Checker.Check(ctx, req)
		if d.Outcome != Allow {
			return d.Message, nil
		}
		req.URL = d.URL
		output, err := open(context.WithValue(ctx, passKey{}, &pass{checker: t.Checker, req: req}), d.URL)
		if refused, ok := errors.AsType[*RefusedError](err); ok {
			return refused.Decision.Message, nil
		}
		return output, err
	}
}

// A pass tells a [Transport] what a [Tool] has just checked. Checking that
// again would find a one-time grant spent, and charge the budget twice.
type pass struct {
	checker Checker
	req     Request
	used    atomic.Bool
}

type passKey struct{}

// toolAction returns the action of the tool call that ctx belongs to, or "".
func toolAction(ctx context.Context) Action {
	if p, ok := ctx.Value(passKey{}).(*pass); ok {
		return p.req.Action
	}
	return ""
}

// usePass reports whether ctx has a pass for req, and uses it up.
func usePass(ctx context.Context, checker Checker, req Request) bool {
	p, ok := ctx.Value(passKey{}).(*pass)
	if !ok || !reflect.ValueOf(checker).Comparable() || p.checker != checker {
		return false
	}
	req.Wait = p.req.Wait
	return req.complete(ctx) == p.req && !p.used.Swap(true)
}
