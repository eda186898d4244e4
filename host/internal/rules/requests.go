package rules

import "slices"

// requestFor returns the pending request that puts these findings to a person,
// or else a new one, which has no id yet.
func (c check) requestFor(found Findings) Approval {
	kinds := found.Kinds()
	for _, a := range c.facts.Approvals {
		if a.Status == StatusPending && a.Subject.within(ScopeURL, c.facts.Subject) && a.Findings.Kinds() == kinds {
			return a
		}
	}
	u := c.request.URL
	return Approval{
		Subject: c.facts.Subject, Findings: found, Config: c.policy.Config,
		Shown: Shown{URL: u.Masked(), UnicodeHost: u.UnicodeHost(), Run: c.request.Run, Source: c.facts.Source, Verdicts: c.verdicts()},
	}
}

// requestToJoin returns the pending request that this check would most likely
// raise again, if nothing has happened since that calls for a new look.
func (c check) requestToJoin() *Approval {
	f := c.facts
	if f.Strikes.Count == 0 || c.strikeNumber() == 1 || f.has(NeedRecheck) || f.has(NeedVerdicts) {
		return nil
	}
	if slices.ContainsFunc(c.grants(), func(g *Approval) bool {
		return g.Scope == ScopeOnce || !g.Answered.Before(f.Strikes.Flagged)
	}) {
		return nil
	}
	var newest *Approval
	for i := range f.Approvals {
		a := &f.Approvals[i]
		if a.pendingFor(f.Subject) && a.Config == c.policy.Config && (newest == nil || !a.Created.Before(newest.Created)) {
			newest = a
		}
	}
	if newest == nil || !newest.Findings.flagged() || c.flaggedSince(newest) {
		return nil
	}
	return newest
}

// flaggedSince reports whether the page has a newer flag that a does not show.
func (c check) flaggedSince(a *Approval) bool {
	for i := range c.policy.Authorities {
		for _, f := range c.flagsOf(i) {
			if !f.Raised.Before(a.Created) && !a.Findings.has(f.Finding) && c.treatmentOf(f.Finding) != Allow {
				return true
			}
		}
	}
	return false
}
