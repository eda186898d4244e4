package hook

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/cmd/belay/internal/intent"
	"github.com/belay/belay/cmd/belay/internal/prompt"
	"github.com/belay/belay/host"
)

// A verdict is the hook's answer to a tool call. The zero value has no objection.
type verdict struct {
	// Reason tells the model why the call is denied.
	Reason string
	// Questions, if any, are all that stands in the way, and the harness is to put
	// them to a person.
	Questions []question
}

// An outcome is what the checks of a call came to. It is kept in the notes, so it
// refers to URLs by their place in the call: they can hold secrets.
type outcome struct {
	Unclear bool   `json:"unclear,omitempty"`
	Stops   []stop `json:"stops,omitempty"`
	// Questions has one for each stop, or none.
	Questions []prompt.Question `json:"prompts,omitempty"`
}

// A stop is a visit that was not allowed.
type stop struct {
	Visit   int    `json:"visit"`
	Message string `json:"message"`
}

func failed(err error) verdict {
	return verdict{Reason: "Belay could not check this call, so it is denied: " + err.Error() +
		". Do not try another way. Tell the user, who can run belay doctor."}
}

const tampering = "Belay denied this call: it would answer a request that is for a person, or touch Belay's own " +
	"settings or state. Do not try another way. Tell the user what you need."

// unknownHost stands for a URL that cannot be known. It never parses, so the
// host logs it and blocks it, unless it is only observing.
const unknownHost = "https://[unknown]/"

func (s session) gate(ctx context.Context) (verdict, error) {
	in := intent.Of(s.call, s.Files)
	if in.Tampers {
		return verdict{Reason: tampering}, nil
	}
	if len(in.Visits) == 0 && in.Unclear == "" {
		return verdict{}, nil
	}
	o, err := s.Notes.once(ctx, s.callKey(in), func() (outcome, error) {
		g, err := s.guard()
		if err != nil {
			return outcome{}, err
		}
		if in.Unclear != "" && g.Check(ctx, s.request(intent.Visit{URL: unknownHost})).Outcome != host.Allow {
			return outcome{Unclear: true}, nil
		}
		return s.checkAll(ctx, g, in.Visits), nil
	})
	return s.verdict(in, o), err
}

func (s session) request(v intent.Visit) host.Request {
	return host.Request{URL: v.URL, Method: v.Method, Action: v.Action, Agent: s.Agent, Run: s.run}
}

// checkAll checks every URL even after one is stopped, so that a person gets all
// the requests of a call together.
func (s session) checkAll(ctx context.Context, g Guard, visits []intent.Visit) (o outcome) {
	var stopped []host.Decision
	waitUntil := time.Now().Add(s.Wait)
	check := func(i int) {
		req := s.request(visits[i])
		if len(stopped) == 0 {
			req.Wait = time.Until(waitUntil)
		}
		if d := g.Check(ctx, req); d.Outcome != host.Allow {
			o.Stops, stopped = append(o.Stops, stop{i, d.Message}), append(stopped, d)
		}
	}
	approved := s.approvedOnce(ctx, g, visits)
	for i := range visits {
		if !slices.Contains(approved, i) {
			check(i)
		}
	}
	for _, i := range approved {
		if len(stopped) == 0 {
			check(i)
		}
	}
	if len(approved) == 0 && s.canPrompt && s.MayApprove && s.Wait == 0 {
		o.Questions = questions(ctx, g, stopped)
	}
	return o
}

// approvedOnce returns the visits whose check would use up a one-time grant,
// which must not be lost on a call that is denied for another URL.
func (s session) approvedOnce(ctx context.Context, g Guard, visits []intent.Visit) (approved []int) {
	if len(visits) == 1 {
		return nil
	}
	grants, _ := g.Approvals(ctx) // a server may not show them to an agent
	grants = slices.DeleteFunc(grants, func(a host.Approval) bool { return a.Status != host.StatusApproved || a.Scope != host.ScopeOnce })
	for i := 0; i < len(visits) && len(grants) > 0; i++ {
		req := s.request(visits[i])
		req.DryRun = true
		if d := g.Check(ctx, req); slices.ContainsFunc(grants, func(a host.Approval) bool { return a.ID == d.Approval }) {
			approved = append(approved, i)
		}
	}
	return approved
}

// verdict words an outcome. It says which URL each message is about, where there
// are several.
func (s session) verdict(in intent.Intent, o outcome) (v verdict) {
	const mostShown, longestURL = 5, 200
	if o.Unclear {
		return verdict{Reason: "Belay denied this call: " + in.Unclear + ". Write out each URL's host in the call itself."}
	}
	var lines []string
	for _, stop := range o.Stops[:min(len(o.Stops), mostShown)] {
		line := cmp.Or(stop.Message, "Belay did not allow this URL.")
		if address := in.Visits[stop.Visit].URL; len(in.Visits) > 1 {
			line = address[:min(len(address), longestURL)] + ": " + line
		}
		lines = append(lines, line)
	}
	if len(o.Stops) > mostShown {
		lines = append(lines, "More URLs in this call were stopped as well.")
	}
	for i, q := range o.Questions {
		v.Questions = append(v.Questions, question{q, s.request(in.Visits[o.Stops[i].Visit])})
	}
	v.Reason = strings.Join(lines, "\n")
	return v
}
