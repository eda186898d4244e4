package rules

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/belay/belay/host/internal/pattern"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

// The authorities of every case.
const (
	offline = 0
	vendor  = 1
)

// A given changes one thing about a GET of a public page, on which the store has
// nothing and which both authorities have just called safe.
type given func(check)

var subject = Subject{URL: "url", Page: "page", Origin: "https://a.test", Host: "a.test", Site: "a.test", Method: "GET", Action: "fetch"}

func decide(givens ...given) Step {
	anyRisk := Thresholds{MaxRisk: 1}
	c := check{
		&Policy{
			Provenance: ProvenanceOff, Config: "policy", PageTypes: map[string]Treatment{}, Actions: map[string]Treatment{},
			Authorities: []Authority{
				{Name: "offline", Config: "o", Thresholds: anyRisk, PageTypes: []string{"login", "checkout", "write"}},
				{Name: "vendor", Config: "v", Thresholds: anyRisk, Remote: true},
			},
		},
		&Request{Method: "GET", Action: "fetch", Agent: "billing"},
		&Facts{Known: NeedState | NeedVerdicts, State: State{Subject: subject, Attempt: "attempt"}, Replies: make([]Reply, 2)},
	}
	for _, g := range append([]given{url("https://a.test/"), says(offline, abi.Safe), says(vendor, abi.Safe)}, givens...) {
		g(c)
	}
	return Decide(c.policy, c.request, c.facts)
}

// brief words a step as "outcome code: effects", or "need what: effects".
func brief(s Step) string {
	text := fmt.Sprint(s.Result.Outcome, " ", s.Result.Code)
	if s.Need != 0 {
		names := map[Need]string{NeedBlockList: "block list", NeedProvenance: "provenance", NeedState: "state", NeedRecheck: "recheck"}
		text = "need " + names[s.Need]
		for _, i := range s.Authorities {
			text += []string{"offline", "vendor"}[i]
		}
	}
	for i, e := range s.Effects {
		if i == 0 {
			text += ":"
		}
		text += " " + strings.TrimPrefix(fmt.Sprintf("%T", e), "rules.")
	}
	return text
}

func url(text string) given {
	return func(c check) { c.request.URL, c.request.URLError = weburl.Parse(text) }
}

func patterns(text string) pattern.List {
	p, _ := pattern.Parse(text)
	return pattern.List{p}
}

func says(i int, v abi.Verdict, pageTypes ...string) given {
	return func(c check) {
		c.facts.Replies[i] = Reply{Result: abi.Result{Verdict: v, PageTypes: pageTypes}, Lookup: "lookup", FlagsBefore: []string{"old"}}
		if len(pageTypes) > 0 {
			c.facts.Replies[i].PageType = pageTypes[0]
		}
	}
}

func fails(kind Failure) given {
	return func(c check) { says(vendor, NoVerdict)(c); c.facts.Replies[vendor].Failure = kind }
}

func page(pageTypes ...string) given { return says(offline, abi.Restricted, pageTypes...) }

func treats(pageType string, t Treatment) given {
	return func(c check) { c.policy.PageTypes[pageType] = t }
}

func action(t Treatment) given {
	return func(c check) { c.request.Action, c.policy.Actions["download"] = "download", t }
}

func unasked(c check)       { c.facts.Known, c.facts.Replies = NeedState, make([]Reply, 2) }
func vendorUnasked(c check) { c.facts.Replies[vendor] = Reply{} }
func denies(c check)        { c.policy.Deny = patterns("a.test") }
func allows(c check)        { c.policy.Allow = patterns("a.test") }
func strict(c check)        { c.policy.Provenance = ProvenanceStrict }
func observe(c check)       { c.policy.Observe = true }
func dryRun(c check)        { c.request.DryRun = true }
func resource(c check)      { c.request.Resource = true }
func noState(c check)       { c.facts.Known = 0 }

func cached(c check) {
	unasked(c)
	for i := range c.facts.Replies {
		c.facts.Replies[i] = Reply{Result: abi.Result{Verdict: abi.Safe}, Cached: true}
	}
}

var (
	unsafe   = Finding{Code: Unsafe, Authority: "vendor", Config: "v"}
	unknown  = Finding{Code: Unknown, Authority: "vendor", Config: "v"}
	down     = Finding{Code: Unavailable, Authority: "vendor", Failure: FailureDown}
	login    = Finding{Code: Restricted, Authority: "offline", PageType: "login", Config: "o"}
	write    = Finding{Code: Restricted, Authority: "offline", PageType: "write", Config: "o"}
	checkout = Finding{Code: Restricted, Authority: "vendor", PageType: "checkout", Config: "v"}
)

func struck(found ...Finding) given {
	return func(c check) { c.facts.Strikes = Strikes{Count: 1, Findings: found, Flagged: time.Unix(10, 0)} }
}

// flagged adds a flag that was raised on this URL, under another action.
func flagged(f Finding, change ...func(*StandingFlag)) given {
	return func(c check) {
		flag := StandingFlag{Finding: f, ID: "old", Method: "GET", Action: "click", SameURL: true}
		for _, do := range change {
			do(&flag)
		}
		c.facts.Flags = append(c.facts.Flags, flag)
	}
}

func stored(status, scope string, found Findings, change ...func(*Approval)) given {
	return func(c check) {
		a := Approval{
			ID: "id", Status: status, Scope: scope, Subject: subject, Findings: found, Config: "policy",
			Agents: []string{"Billing"}, Created: time.Unix(10, 0),
		}
		for _, do := range change {
			do(&a)
		}
		c.facts.Approvals = append(c.facts.Approvals, a)
	}
}

func yes(scope string, found ...Finding) given { return stored(StatusApproved, scope, found) }
func pending(found ...Finding) given           { return stored(StatusPending, "", found) }

func asking(change func(*Subject)) given { return func(c check) { change(&c.facts.Subject) } }

var refused = stored(StatusRefused, ScopeURL, nil)

type testCase struct {
	want   string
	givens []given
}

func expect(want string, givens ...given) testCase { return testCase{want, givens} }

type cases map[string]testCase

func (all cases) run(t *testing.T) {
	for name, c := range all {
		if got := brief(decide(c.givens...)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}
