package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/belay/belay/host/internal/pattern"
)

// Actions lists what an agent can do with a URL. The first is the default.
func Actions() []string {
	return []string{"fetch", "browse", "click", "download", "email_link", "api_auth"}
}

// The settings of provenance.
const (
	ProvenanceOff    = "off"
	ProvenanceStrict = "strict"
	ProvenanceLinks  = "links"
)

// The ways in which a policy can treat a page type or an action.
const (
	Check = "check" // an action goes through the usual rules
	Flag  = "flag"  // a page type is blocked once, and then goes to a person
	Allow = "allow"
	Ask   = "ask"
	Block = "block"
)

// A Policy is the part of the configuration that can differ between agents.
type Policy struct {
	Observe       bool
	Allow, Deny   pattern.List
	BlockUnlisted bool
	Provenance    string
	Budget        Budget
	// PageTypes and Actions hold the treatments that the user set.
	PageTypes, Actions map[string]string
	// Stance is equal between policies that make the same of the same verdicts.
	Stance string

	at key
}

// A Budget caps one run. Zero is no cap.
type Budget struct {
	Pages, VendorCalls int
}

type policyTable struct {
	Mode       string            `toml:"mode"`
	Allow      *[]string         `toml:"allow"`
	Deny       []string          `toml:"deny"`
	Unlisted   string            `toml:"unlisted"`
	Provenance string            `toml:"provenance"`
	PageTypes  map[string]string `toml:"page_types"`
	Actions    map[string]string `toml:"actions"`
	Budget     struct {
		Pages       *int `toml:"pages"`
		VendorCalls *int `toml:"vendor_calls"`
	} `toml:"budget"`
}

// policy lays t over base. An allow list replaces the one in base, but a deny
// list adds to it: denying one more site to an agent must not open others.
func (r *reader) policy(at key, t policyTable, base *Policy) *Policy {
	p := *base
	p.at = at
	if t.Mode != "" {
		p.Observe = r.choice(at.to("mode"), t.Mode, "", "enforce", "observe") == "observe"
	}
	if t.Unlisted != "" {
		p.BlockUnlisted = r.choice(at.to("unlisted"), t.Unlisted, "", Check, Block) == Block
	}
	if t.Allow != nil {
		p.Allow = each(r, at.to("allow"), *t.Allow, pattern.Parse)
	}
	p.Deny = slices.Concat(base.Deny, each(r, at.to("deny"), t.Deny, pattern.Parse))
	p.Provenance = r.choice(at.to("provenance"), t.Provenance, base.Provenance, ProvenanceOff, ProvenanceStrict, ProvenanceLinks)
	p.Budget.Pages = r.count(at.to("budget", "pages"), t.Budget.Pages, base.Budget.Pages)
	p.Budget.VendorCalls = r.count(at.to("budget", "vendor_calls"), t.Budget.VendorCalls, base.Budget.VendorCalls)

	p.PageTypes = r.treatments(at.to("page_types"), t.PageTypes, base.PageTypes, Flag, Allow, Ask, Block)
	p.Actions = r.treatments(at.to("actions"), t.Actions, base.Actions, Check, Ask, Block)
	for action := range sorted(t.Actions) {
		r.choice(at.to("actions", action), action, "", Actions()...)
	}
	p.Stance = fmt.Sprint(p.PageTypes, p.Actions)
	return &p
}

func (r *reader) treatments(at key, written, base map[string]string, choices ...string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	for name, value := range sorted(written) {
		all[strings.ToLower(name)] = r.choice(at.to(name), value, choices[0], choices...)
	}
	return all
}

func (r *reader) agents(tables map[string]policyTable, everyone *Policy) map[string]*Policy {
	agents := map[string]*Policy{}
	for name, t := range sorted(tables) {
		agents[strings.ToLower(name)] = r.policy(key{"agents", name}, t, everyone)
	}
	return agents
}

// RequirePageTypes reports a page type that the file sets and that is not among
// known. A misspelt one would otherwise leave its pages to the default.
func (c *Config) RequirePageTypes(known []string) error {
	for _, p := range slices.AppendSeq([]*Policy{c.everyone}, maps.Values(c.agents)) {
		for name := range sorted(p.PageTypes) {
			if !slices.Contains(known, name) {
				err := fmt.Errorf("no authority reports this page type; they report %s", strings.Join(known, ", "))
				return c.source.mistake(p.at.to("page_types", name), err)
			}
		}
	}
	return nil
}
