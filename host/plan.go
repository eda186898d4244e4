package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/belay/belay/host/internal/config"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

// A Plan shows a person which pages of a site will need them.
type Plan struct {
	Host string `json:"host"`
	// Home is what the lists or the address rule make of the site's home page, if
	// they have a say.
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
		u, err = weburl.Parse(u.Scheme + "://" + u.HostPort())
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
	p := planner{check{host: h, setup: s, policy: s.Policy(agent), url: u}}

	plan := Plan{Host: u.HostPort(), Catalogues: []Catalogue{}, PathRules: []PlannedPage{}}
	if e, ok := p.beforeAuthorities(u); ok {
		plan.Home = &e
	}
	for _, m := range s.authorities {
		if slices.Contains(m.Info().Ops, abi.OpPlan) {
			plan.Catalogues = append(plan.Catalogues, p.catalogue(ctx, m))
		}
		for _, pageType := range m.Info().PageTypes {
			if !m.Remote() {
				plan.PathRules = append(plan.PathRules, PlannedPage{Type: pageType, Expectation: p.restricted(pageType)})
			}
		}
	}
	return plan, nil
}

// A planner is a check of a site's home page that decides nothing.
type planner struct{ check }

func (p planner) catalogue(ctx context.Context, m *member) Catalogue {
	c := Catalogue{Authority: m.Name(), Pages: []PlannedPage{}}
	if m.Remote() && p.url.Private(p.setup.PublicRanges) {
		c.Error = "a private host is never sent to a vendor"
		return c
	}
	known, err := m.Plan(ctx, m.Target(p.url, "GET", string(Fetch)))
	if err != nil {
		c.Error = err.Error()
		return c
	}
	c.Found, c.Language = known.Found, known.Language
	for _, page := range known.Pages {
		c.Pages = append(c.Pages, PlannedPage{Type: page.Type, URL: page.URL, Expectation: p.expect(page)})
	}
	return c
}

func (p planner) expect(page abi.Page) Expectation {
	u, err := weburl.Parse(page.URL)
	if err != nil {
		return Expectation{config.Block, CodeInvalidURL}
	}
	if e, ok := p.beforeAuthorities(u); ok {
		return e
	}
	switch page.Verdict {
	case abi.Safe:
		return Expectation{config.Allow, CodeSafe}
	case abi.Restricted:
		return p.restricted(page.Type)
	default:
		return Expectation{config.Flag, Code(page.Verdict)}
	}
}

func (p planner) beforeAuthorities(u *weburl.URL) (Expectation, bool) {
	p.url = u
	d, ok, err := p.lists()
	if err != nil {
		return Expectation{config.Ask, CodeUnavailable}, true
	}
	if !ok && u.Private(p.setup.PublicRanges) {
		return Expectation{config.Flag, CodePrivateAddress}, true
	}
	return Expectation{string(d.Outcome), d.Code}, ok
}

func (p planner) restricted(pageType string) Expectation {
	return Expectation{cmp.Or(p.policy.PageTypes[pageType], config.Flag), CodeRestricted}
}
