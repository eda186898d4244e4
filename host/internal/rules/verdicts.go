package rules

import (
	"slices"

	"github.com/belay/belay/sdk/abi"
)

// reply returns what an authority says of the request, or nil if it has yet to
// be asked. A URL that has been flagged is checked afresh, whatever is cached.
func (c check) reply(i int) *Reply {
	r := &c.facts.Replies[i]
	if r.Verdict == "" || r.Cached && (c.struck() || len(c.flagsOf(i)) > 0) {
		return nil
	}
	return r
}

// unasked returns the remote or the offline authorities that have yet to reply.
// A private host is never sent to a vendor.
func (c check) unasked(remote bool) (authorities []int) {
	for i := range c.policy.Authorities {
		if c.policy.Authorities[i].Remote == remote && c.reply(i) == nil {
			authorities = append(authorities, i)
		}
	}
	if remote && len(authorities) > 0 && c.private() {
		return nil
	}
	return authorities
}

// findings returns all that stands against the request, from the replies so far.
func (c check) findings() (found Findings) {
	if c.private() {
		found = append(found, Finding{Code: PrivateAddress, treatment: Flag})
	}
	for i := range c.policy.Authorities {
		if c.reply(i) != nil {
			found = c.addUnwaived(found, c.said(i))
			found = c.addUnwaived(found, c.standing(i))
		}
	}
	if c.policy.Actions[c.request.Action] == Ask {
		found = append(found, Finding{Code: Action, Detail: c.request.Action, treatment: Ask})
	}
	return found
}

// said returns the findings in an authority's reply: one for each page type.
func (c check) said(i int) Findings {
	a, r := &c.policy.Authorities[i], &c.facts.Replies[i]
	f := Finding{Code: Code(r.Verdict), Authority: a.Name, Config: a.Config}
	switch r.Verdict {
	case abi.Safe:
		if f.Code, f.Detail = Threshold, a.Thresholds.crossed(&r.Result); f.Detail == "" {
			return nil
		}
	case abi.Restricted:
		f.PageType = r.PageType
		found := Findings{f}
		for _, f.PageType = range r.PageTypes {
			if !found.has(f) {
				found = append(found, f)
			}
		}
		return found
	case NoVerdict:
		f.Failure, f.Detail = r.Failure, r.Cause
	}
	return Findings{f}
}

// addUnwaived adds to found the new kinds in more, each with its treatment.
func (c check) addUnwaived(found, more Findings) Findings {
	for _, f := range more {
		if f.treatment = c.treatmentOf(f); f.treatment != Allow && !found.has(f) {
			found = append(found, f)
		}
	}
	return found
}

func (c check) treatmentOf(f Finding) Treatment {
	t := Flag
	if f.Code == Restricted {
		t = c.policy.Treatment(f.PageType)
	}
	if t == Flag && !f.flags() {
		return Ask // a second try would tell nothing new
	}
	return t
}

// cacheEffects discards the verdicts on a flagged URL, and keeps those on one
// that no authority holds anything against.
func (c check) cacheEffects(found Findings) (effects []Effect) {
	if found.flagged() {
		return []Effect{Discard{}}
	}
	if slices.ContainsFunc(found, func(f Finding) bool { return f.Code != Action }) {
		return nil
	}
	for i := range c.facts.Replies {
		if r := &c.facts.Replies[i]; r.Fresh() && r.Verdict == abi.Safe {
			effects = append(effects, Cache{i})
		}
	}
	return effects
}

// verdicts returns the replies that the decision rests on.
func (c check) verdicts() []Verdict {
	verdicts := make([]Verdict, 0, len(c.policy.Authorities))
	for i := range c.policy.Authorities {
		if r := c.reply(i); r != nil {
			verdicts = append(verdicts, Verdict{
				Authority: c.policy.Authorities[i].Name, Verdict: r.Verdict, PageType: r.PageType, PageTypes: r.PageTypes,
				Risk: r.Risk, Confidence: r.Confidence, Reason: r.Reason, Signals: r.Signals, Cached: r.Cached,
			})
		}
	}
	return verdicts
}
