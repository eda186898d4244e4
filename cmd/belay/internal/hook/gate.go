package hook

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/cmd/belay/internal/intent"
	"github.com/belay/belay/host"
)

// A verdict is the hook's answer to a tool call. The zero value has no objection.
type verdict struct {
	// Reason tells the model why the call is denied.
	Reason string `json:"reason,omitempty"`
	// Questions, if any, are all that stands in the way, and the harness is to put
	// them to a person.
	Questions []question `json:"questions,omitempty"`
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
	return s.Notes.once(ctx, s.callKey(in), func() (verdict, error) {
		g, err := s.guard()
		if err != nil {
			return verdict{}, err
		}
		if in.Unclear != "" && g.Check(ctx, s.request(intent.Visit{URL: unknownHost})).Outcome != host.Allow {
			return verdict{Reason: "Belay denied this call: " + in.Unclear + ". Write out each URL's host in the call itself."}, nil
		}
		return s.judge(ctx, g, in.Visits), nil
	})
}

func (s session) request(v intent.Visit) host.Request {
	return host.Request{URL: v.URL, Method: v.Method, Action: v.Action, Agent: s.Agent, Run: s.run}
}

// judge checks every URL even after one is stopped, so that a person gets all
// the requests of a call together.
func (s session) judge(ctx context.Context, g Guard, visits []intent.Visit) verdict {
	var stops []stop
	waitUntil := time.Now().Add(s.Wait)
	check := func(v intent.Visit) {
		req := s.request(v)
		if len(stops) == 0 {
			req.Wait = time.Until(waitUntil)
		}
		if d := g.Check(ctx, req); d.Outcome != host.Allow {
			req.Wait = 0
			stops = append(stops, stop{req, d})
		}
	}
	others, approved := splitApprovedOnce(ctx, g, visits)
	for _, v := range others {
		check(v)
	}
	for _, v := range approved {
		if len(stops) == 0 {
			check(v)
		}
	}
	v := verdict{Reason: reason(stops, len(visits))}
	if len(stops) > 0 && len(approved) == 0 && s.canPrompt && s.MayApprove && s.Wait == 0 {
		v.Questions = questions(ctx, g, stops)
	}
	return v
}

// A stop is a request that was not allowed.
type stop struct {
	request  host.Request
	decision host.Decision
}

// splitApprovedOnce sets apart the visits whose check would use up a one-time
// grant, which must not be lost on a call that is denied for another URL.
func splitApprovedOnce(ctx context.Context, g Guard, visits []intent.Visit) (others, approved []intent.Visit) {
	if len(visits) == 1 {
		return visits, nil
	}
	answers, _ := g.Approvals(ctx) // a server may not show them to an agent
	for _, v := range visits {
		granted := func(a host.Approval) bool {
			return a.Status == host.StatusApproved && a.Scope == host.ScopeOnce &&
				a.Method == v.Method && a.Action == v.Action && intent.SameURL(a.URL, v.URL)
		}
		if slices.ContainsFunc(answers, granted) {
			approved = append(approved, v)
		} else {
			others = append(others, v)
		}
	}
	return others, approved
}

// reason says which URL each message is about, where there are several.
func reason(stops []stop, visits int) string {
	const mostShown, longestURL = 5, 200
	var lines []string
	for _, s := range stops[:min(len(stops), mostShown)] {
		line := s.decision.Message
		if address := s.decision.URL; visits > 1 {
			line = address[:min(len(address), longestURL)] + ": " + line
		}
		lines = append(lines, cmp.Or(line, "Belay did not allow this URL."))
	}
	if len(stops) > mostShown {
		lines = append(lines, "More URLs in this call were stopped as well.")
	}
	return strings.Join(lines, "\n")
}
