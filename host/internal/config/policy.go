package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/belay/belay/host/internal/pattern"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
)

// Actions lists what an agent can do with a URL. The first is the default.
func Actions() []string {
	return []string{"fetch", "browse", "click", "download", "email_link", "api_auth"}
}

// A policy is that of one agent, or of all the others, and its place in the file.
type policy struct {
	rules.Policy
	at key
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
func (r *reader) policy(at key, t policyTable, base *policy) *policy {
	p := *base
	p.at = at
	if t.Mode != "" {
		p.Observe = r.choice(at.to("mode"), t.Mode, "", "enforce", "observe") == "observe"
	}
	if t.Unlisted != "" {
		p.BlockUnlisted = r.choice(at.to("unlisted"), t.Unlisted, "", "check", "block") == "block"
	}
	if t.Allow != nil {
		p.Allow = each(r, at.to("allow"), *t.Allow, pattern.Parse)
	}
	p.Deny = slices.Concat(base.Deny, each(r, at.to("deny"), t.Deny, pattern.Parse))
	p.Provenance = r.choice(at.to("provenance"), t.Provenance, base.Provenance, rules.ProvenanceOff, rules.ProvenanceStrict, rules.ProvenanceLinks)
	p.Budget.Pages = r.count(at.to("budget", "pages"), t.Budget.Pages, base.Budget.Pages)
	p.Budget.VendorCalls = r.count(at.to("budget", "vendor_calls"), t.Budget.VendorCalls, base.Budget.VendorCalls)

	p.PageTypes = r.treatments(at.to("page_types"), t.PageTypes, base.PageTypes, rules.Flag, rules.Allow, rules.Ask, rules.Block)
	p.Actions = r.treatments(at.to("actions"), t.Actions, base.Actions, rules.Check, rules.Ask, rules.Block)
	for action := range sorted(t.Actions) {
		r.choice(at.to("actions", action), action, "", Actions()...)
	}
	return &p
}

func (r *reader) treatments(at key, written map[string]string, base map[string]rules.Treatment, choices ...rules.Treatment) map[string]rules.Treatment {
	var names []string
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	all := map[string]rules.Treatment{}
	maps.Copy(all, base)
	for name, value := range sorted(written) {
		all[strings.ToLower(name)] = rules.Treatment(r.choice(at.to(name), value, names[0], names...))
	}
	return all
}

func (r *reader) agents(tables map[string]policyTable, everyone *policy) map[string]*policy {
	agents := map[string]*policy{}
	for name, t := range sorted(tables) {
		agents[strings.ToLower(name)] = r.policy(key{"agents", name}, t, everyone)
	}
	return agents
}

func (c *Config) policies() []*policy {
	return slices.AppendSeq([]*policy{c.everyone}, maps.Values(c.agents))
}

// SetAuthorities completes the policies with what only the loaded modules can tell.
func (c *Config) SetAuthorities(authorities []rules.Authority) {
	for _, p := range c.policies() {
		parts := []string{fmt.Sprint(p.PageTypes, p.Actions, p.PublicRanges)}
		for _, a := range authorities {
			parts = append(parts, a.Name, a.Config)
		}
		p.Authorities, p.Config = authorities, record.Hash(parts...)
	}
}

// RequirePageTypes reports a page type that the file sets and that is not among
// known. A misspelt one would otherwise leave its pages to the default.
func (c *Config) RequirePageTypes(known []string) error {
	for _, p := range c.policies() {
		for name := range sorted(p.PageTypes) {
			if !slices.Contains(known, name) {
				err := fmt.Errorf("no authority reports this page type; they report %s", strings.Join(known, ", "))
				return c.source.mistake(p.at.to("page_types", name), err)
			}
		}
	}
	return nil
}
