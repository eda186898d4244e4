package host

import (
	"context"
	"fmt"
	"slices"

	"github.com/belay/belay/host/internal/authority"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

// A Plan shows a person which pages of a site will need them.
type Plan struct {
	Host string `json:"host"`
	// Home is what the policy or the address rule makes of the site's home page, if
	// either has a say.
	Home *Expectation `json:"home,omitempty"`
	// Catalogues has an entry for each authority that keeps one.
	Catalogues []Catalogue `json:"catalogues"`
	// PathRules are the page types that offline authorities tell from a URL, on
	// any site.
	PathRules []PlannedPage `json:"path_rules"`
}

// A Catalogue is the pages that one authority knows on a site.
type Catalogue struct {
	Authority string `json:"authority"`
	// Error says why the authority was not asked or did not answer.
	Error    string        `json:"error,omitempty"`
	Found    bool          `json:"found"`
	Language string        `json:"language,omitempty"`
	Pages    []PlannedPage `json:"pages"`
}

// A PlannedPage is a type of page, and what the policy does with it.
type PlannedPage struct {
	Type string `json:"type"`
	// URL is empty in a path rule.
	URL string `json:"url,omitempty"`
	Expectation
}

// An Expectation is what a check is likely to say. It is no decision, since
// the other authorities have yet to see the page.
type Expectation struct {
	// Treatment is "allow", "flag" (block, then ask), "ask" or "block".
	Treatment string `json:"treatment"`
	Code      Code   `json:"code"`
}

// Plan asks the authorities that keep a catalogue about a domain, and applies
// the policy of the agent in ctx to their pages. It causes no strike, request
// or log entry.
func (h *Host) Plan(ctx context.Context, domain string) (Plan, error) {
	u, err := weburl.Parse(domain)
	if err == nil {
		u, err = weburl.Parse(u.Origin())
	}
	if err != nil {
		return Plan{}, fmt.Errorf("%q is not a domain: %w", domain, err)
	}
	s, err := h.acquire()
	if err != nil {
		return Plan{}, err
	}
	defer s.release()
	agent, _ := FromContext(ctx)
	p := planner{s, s.Policy(agent)}

	plan := Plan{Host: u.HostPort(), Catalogues: []Catalogue{}, PathRules: []PlannedPage{}}
	if e := p.expect(u.String(), -1, abi.Result{}); e.Code != CodeSafe {
		plan.Home = &e
	}
	for i, a := range s.authorities {
		if wasm, ok := a.(*authority.Wasm); ok && slices.Contains(a.Info().Ops, abi.OpPlan) {
			plan.Catalogues = append(plan.Catalogues, p.catalogue(ctx, i, wasm, u))
		}
		for _, pageType := range a.Info().PageTypes {
			if a.Info().Remote == nil {
				e := Expectation{string(p.policy.Treatment(pageType)), CodeRestricted}
				plan.PathRules = append(plan.PathRules, PlannedPage{Type: pageType, Expectation: e})
			}
		}
	}
	return plan, nil
}

// A planner puts supposed facts to the rules.
type planner struct {
	setup  *setup
	policy *rules.Policy
}

func (p planner) catalogue(ctx context.Context, i int, wasm *authority.Wasm, home *weburl.URL) Catalogue {
	a := &p.policy.Authorities[i]
	c := Catalogue{Authority: a.Name, Pages: []PlannedPage{}}
	if a.Remote && home.Private(p.policy.PublicRanges) {
		c.Error = "a private host is never sent to a vendor"
		return c
	}
	known, err := wasm.Plan(ctx, wasm.Target(home, "GET", string(Fetch)))
	if err != nil {
		c.Error = err.Error()
		return c
	}
	c.Found, c.Language = known.Found, known.Language
	for _, page := range known.Pages {
		e := p.expect(page.URL, i, abi.Result{Verdict: page.Verdict, PageType: page.Type, Confidence: 1})
		if page.Verdict == abi.Restricted && e.Code == CodeSafe {
			e.Code = CodeRestricted // and waived
		}
		c.Pages = append(c.Pages, PlannedPage{Type: page.Type, URL: page.URL, Expectation: e})
	}
	return c
}

// expect returns what the first check of a link gives if one authority says
// result, and all others that it is safe.
func (p planner) expect(url string, authority int, result abi.Result) Expectation {
	request := Request{URL: url, DryRun: true}.complete(context.Background()).parse()
	facts := rules.Facts{Known: rules.NeedProvenance | rules.NeedState | rules.NeedVerdicts, Source: "a plan"}
	for i := range p.policy.Authorities {
		facts.Replies = append(facts.Replies, rules.Reply{Result: abi.Result{Verdict: abi.Safe, Confidence: 1}})
		if i == authority {
			facts.Replies[i].Result = result
		}
	}
	step := rules.Decide(p.policy, &request, &facts)
	if step.Need == rules.NeedBlockList {
		var err error
		if facts.BlockList, err = p.setup.blockLists.Match(request.URL); err != nil {
			return Expectation{string(Ask), CodeUnavailable}
		}
		facts.Known |= step.Need
		step = rules.Decide(p.policy, &request, &facts)
	}
	if r := &step.Result; r.Outcome == rules.Blocked && r.Strikes == 1 {
		return Expectation{string(rules.Flag), Code(r.Code)}
	}
	return Expectation{string(step.Result.Outcome), Code(step.Result.Code)}
}
