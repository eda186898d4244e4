package hook

import (
	"context"
	"errors"
	"strings"

	"github.com/belay/belay/cmd/belay/internal/intent"
	"github.com/belay/belay/cmd/belay/internal/prompt"
	"github.com/belay/belay/host"
)

// A question is put to a person by the harness. It keeps the request, to check
// again after a yes.
type question struct {
	prompt.Question
	Request host.Request `json:"request"`
}

// questions returns none unless a person can lift every stop.
func questions(ctx context.Context, g Guard, stopped []host.Decision) (all []prompt.Question) {
	for _, d := range stopped {
		q, ok := prompt.About(ctx, g, d)
		if !ok {
			return nil
		}
		all = append(all, q)
	}
	return all
}

// prompt is the text that the person sees.
func (v verdict) prompt() string {
	var texts []string
	for _, q := range v.Questions {
		texts = append(texts, q.Text)
	}
	return prompt.Opening + strings.Join(texts, " ")
}

// recordYes notes that a call which was put to a person has run. Claude Code
// reports a yes in no other way, and a no not at all.
func (s session) recordYes(ctx context.Context) error {
	if s.harness != Claude {
		return nil
	}
	in := intent.Of(s.call, s.Files)
	return s.record(ctx, prompt.Once, s.verdict(in, s.Notes.take(s.callKey(in))).Questions)
}

func (s session) record(ctx context.Context, answer prompt.Choice, questions []question) error {
	var errs []error
	for _, q := range questions {
		g, err := s.guard()
		if err != nil {
			return err
		}
		granted, err := prompt.Record(ctx, g, q.ID, answer, s.harness)
		if granted {
			// The harness runs the call without asking again. This logs the visit, and
			// uses up a one-time grant.
			g.Check(ctx, q.Request)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
