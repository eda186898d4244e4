// Package hook answers the events that an agent's harness sends to a hook.
//
// Most harnesses run the tool when a hook crashes, times out or says something
// that they do not expect. So every failure here becomes an explicit deny, in
// the dialect of the harness that asked.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/belay/belay/cmd/belay/internal/intent"
	"github.com/belay/belay/cmd/belay/internal/prompt"
	"github.com/belay/belay/host"
)

// The harnesses.
const (
	Claude   = "claude"
	Codex    = "codex"
	Gemini   = "gemini"
	Cursor   = "cursor"
	OpenClaw = "openclaw"
)

// Harnesses returns the names of all harnesses.
func Harnesses() []string { return []string{OpenClaw, Claude, Codex, Gemini, Cursor} }

// A Guard is what a hook needs of a host.
type Guard interface {
	prompt.Approver
	Check(ctx context.Context, req host.Request) host.Decision
	Seen(ctx context.Context, s host.Sighting) (int, error)
	Inherit(ctx context.Context, run, parent string) error
}

// A Hook answers one event.
type Hook struct {
	// Harness is the one that the hook was installed for. An event that is plainly
	// another's is answered in that one's dialect.
	Harness string
	// Agent picks a policy. Empty means the harness's name.
	Agent string
	// Wait is how long to wait for a person.
	Wait time.Duration

	// Open returns the guard. It is not called for an event that needs none.
	Open func(context.Context) (Guard, error)
	// MayApprove is set if the guard will record a person's answer.
	MayApprove bool
	// Provenance reports whether any policy may need the links that an agent has seen.
	Provenance func() bool
	// Observing, if not nil, reports whether an agent is certainly in observe mode,
	// where a failure denies nothing.
	Observing func(agent string) bool

	// Files are those that an agent must leave alone.
	Files intent.Files
	// Notes is where hook processes leave notes for each other.
	Notes Notes
}

// A Reply is what to tell the harness.
type Reply struct {
	// Output is to be written as JSON, unless it is nil.
	Output any
	// Failure is what went wrong, if anything did. Output takes it into account.
	Failure error
	// Unread is set if the event could not be read. Its dialect is then in doubt,
	// and only exit code 2 is a deny in all of them.
	Unread bool
}

// Answer reads one event and returns the reply, at the latest when ctx ends.
func (h Hook) Answer(ctx context.Context, in io.Reader) Reply {
	e, err := guarded(ctx, func() (event, error) { return read(h.Harness, in) })
	if err != nil {
		e = event{harness: cmp.Or(e.harness, h.Harness), kind: beforeTool}
		return Reply{Output: e.reply(failed(err)), Failure: err, Unread: true}
	}
	h.Notes.touch(e.harness)
	h.Agent = cmp.Or(h.Agent, e.harness)
	s := session{Hook: h, event: e, guard: sync.OnceValues(func() (Guard, error) { return h.Open(ctx) })}

	v, err := guarded(ctx, func() (verdict, error) { return s.handle(ctx) })
	if err != nil && e.kind == beforeTool && (h.Observing == nil || !h.Observing(h.Agent)) {
		v = failed(err)
	}
	return Reply{Output: e.reply(v), Failure: err}
}

// guarded turns a panic in work, or the end of ctx, into an error.
func guarded[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if p := recover(); p != nil {
				r.err = fmt.Errorf("internal error: %v", p)
			}
			done <- r
		}()
		r.value, r.err = work()
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		var zero T
		return zero, errors.New("the hook ran out of time")
	}
}

// A session is a hook at work on an event.
type session struct {
	Hook
	event
	guard func() (Guard, error)
}

func (s session) handle(ctx context.Context) (verdict, error) {
	switch s.kind {
	case beforeTool:
		return s.gate(ctx)
	case afterTool:
		return verdict{}, errors.Join(s.recordYes(ctx), s.learnFromResult(ctx))
	case userPrompt:
		return verdict{}, s.learnFromUser(ctx)
	case subagentStart:
		return verdict{}, s.inherit(ctx)
	case promptAnswered:
		return verdict{}, s.record(ctx, s.answer, s.questions)
	default:
		return verdict{}, nil
	}
}
