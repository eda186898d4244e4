package rules

import "slices"

// applyGrants returns the findings that no grant covers, and the grants that
// cover the others. Nobody can grant what the policy blocks.
func (c check) applyGrants(found Findings) (open Findings, used []*Approval) {
	if len(found) == 0 {
		return nil, nil
	}
	grants := c.grants()
	for _, f := range found {
		covers := func(g *Approval) bool { return g.covers(f, c.facts.Subject, found) }
		switch i := slices.IndexFunc(grants, covers); {
		case i < 0 || f.treatment == Block:
			open = append(open, f)
		case !slices.ContainsFunc(used, covers):
			used = append(used, grants[i])
		}
	}
	return open, used
}

// grants returns those that reach this request. The ones that cost nothing to
// use come first, so that a one-time yes is spent only where it is needed.
func (c check) grants() []*Approval {
	var free, once []*Approval
	for i := range c.facts.Approvals {
		a := &c.facts.Approvals[i]
		switch {
		case !a.Subject.within(a.Scope, c.facts.Subject):
		case a.Status == StatusApproved && a.Scope != ScopeOnce:
			free = append(free, a)
		case c.request.Resource: // a page must not spend its agent's yes
		case a.Status == StatusUsed && a.UsedBy == c.facts.Attempt:
			free = append(free, a)
		case a.Status == StatusApproved && a.AskedBy(c.request.Agent):
			once = append(once, a)
		}
	}
	return append(free, once...)
}
