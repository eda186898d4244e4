package rules

import (
	"slices"
	"time"
)

// Strikes count how often in a row a page has been flagged, under one method and
// action. Were they shared, a safe GET would clear the strikes of a POST.
type Strikes struct {
	Count int `json:"count"`
	// Flagged is when an authority was last asked, and Findings are all that the
	// strikes were for.
	Flagged  time.Time `json:"flagged"`
	Findings Findings  `json:"findings"`
	// Recent tell the checks of the last few minutes that they have been counted.
	Recent []Counted `json:"recent,omitempty"`
	// RecheckDue is set if nobody has taken this minute's turn to re-check.
	RecheckDue bool `json:"-"`
}

// Counted says which strike a look-up or an attempt was.
type Counted struct {
	ID     string    `json:"id"`
	Number int       `json:"number"`
	At     time.Time `json:"at"`
}

// Number returns which strike a check with these ids is, and whether that has
// been counted already.
func (s *Strikes) Number(ids []string) (number int, counted bool) {
	for _, c := range s.Recent {
		if slices.Contains(ids, c.ID) {
			return c.Number, true
		}
	}
	return s.Count + 1, false
}

// struck reports whether the page has strikes that one of the policy's authorities gave it.
func (c check) struck() bool {
	return slices.ContainsFunc(c.facts.Strikes.Findings, func(f Finding) bool {
		return slices.ContainsFunc(c.policy.Authorities, func(a Authority) bool { return a.raised(f) })
	})
}

// strikeIDs returns what this check has in common with those that are the same
// strike: its attempt, its look-ups, and any whose flag overtook a safe reply.
func (c check) strikeIDs() []string {
	ids := []string{c.facts.Attempt}
	for i := range c.facts.Replies {
		if r := &c.facts.Replies[i]; r.Fresh() {
			ids = append(ids, r.Lookup)
			for _, f := range c.flagsOf(i) {
				if c.cameMeanwhile(f, i) && c.outlasts(f, i) && len(c.said(i)) == 0 {
					ids = append(ids, f.ID)
				}
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (c check) strikeNumber() int {
	number, _ := c.facts.Strikes.Number(c.strikeIDs())
	return number
}

// strike returns which strike this check is, and the effect that counts it.
func (c check) strike(open Findings) (int, []Effect) {
	ids := c.strikeIDs()
	number, _ := c.facts.Strikes.Number(ids)
	flags := slices.DeleteFunc(slices.Clone(open), func(f Finding) bool { return !f.flags() })
	return number, []Effect{Strike{IDs: ids, First: number == 1, Findings: flags}}
}

// settleEffects clears the strikes and closes the requests whose findings have
// all been taken back.
func (c check) settleEffects() (effects []Effect) {
	if s := &c.facts.Strikes; s.Count > 0 && c.settles(s.Findings) {
		effects = append(effects, ClearStrikes{})
	}
	for i := range c.facts.Approvals {
		if a := &c.facts.Approvals[i]; a.pendingFor(c.facts.Subject) && c.settles(a.Findings) {
			effects = append(effects, CloseRequest{a.ID})
		}
	}
	return effects
}

// settles reports whether the authority behind each finding now calls the URL
// safe. A waiver settles nothing, nor does another configuration's verdict.
func (c check) settles(found Findings) bool {
	for _, f := range found {
		i := slices.IndexFunc(c.policy.Authorities, func(a Authority) bool {
			return a.raised(f) || a.Name == f.Authority && f.Code == Unavailable
		})
		if i < 0 || c.reply(i) == nil || len(c.said(i)) > 0 {
			return false
		}
	}
	return true
}
