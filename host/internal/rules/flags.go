package rules

import (
	"cmp"
	"slices"
	"time"
)

// A StandingFlag is a finding that an authority made of a page within the last
// day, under any spelling, method and action.
type StandingFlag struct {
	Finding
	// ID is that of the look-up that last raised it.
	ID     string    `json:"id"`
	Raised time.Time `json:"raised"`
	// Cleared has each [Authority.Config] that has called the page safe since, when
	// asked another question. The flag still stands for the one that raised it.
	Cleared []string `json:"cleared,omitempty"`

	// SameURL is set if this check sends the authority the URL that it flagged,
	// and SameQuestion if the method, the action and its Config are equal too.
	SameURL      bool `json:"-"`
	SameQuestion bool `json:"-"`
}

// flagsOf returns the flags of one authority that bear on this check. Those of
// an authority that the policy lacks bear on none, and are left as they are.
func (c check) flagsOf(i int) (flags []StandingFlag) {
	a := &c.policy.Authorities[i]
	for _, f := range c.facts.Flags {
		if f.Authority == a.Name && (f.SameQuestion || !slices.Contains(f.Cleared, a.Config)) {
			flags = append(flags, f)
		}
	}
	return flags
}

// standing returns the flags that count beside an authority's reply.
func (c check) standing(i int) (found Findings) {
	silent := c.facts.Replies[i].Verdict == NoVerdict
	for _, f := range c.flagsOf(i) {
		if silent || c.outlasts(f, i) {
			f.Earlier = silent
			found = append(found, f.Finding)
		}
	}
	return found
}

// outlasts reports whether a flag stands although its authority has answered.
func (c check) outlasts(f StandingFlag, i int) bool {
	if !c.policy.Authorities[i].Remote {
		return c.cameMeanwhile(f, i) && f.SameQuestion
	}
	// A vendor that lists one spelling of a page may know nothing of the next.
	listed := f.Code == Unsafe || f.Code == Restricted
	return c.cameMeanwhile(f, i) || listed && !f.SameURL
}

// cameMeanwhile reports whether f is newer than the authority's reply.
func (c check) cameMeanwhile(f StandingFlag, i int) bool {
	r := &c.facts.Replies[i]
	return f.ID != r.Lookup && !slices.Contains(r.FlagsBefore, f.ID)
}

// flagEffects brings the page's flags in step with the replies. A page type that
// this policy waives is flagged too, since another may not.
func (c check) flagEffects() (effects []Effect) {
	for i := range c.policy.Authorities {
		r := c.reply(i)
		if r == nil || r.Verdict == NoVerdict {
			continue
		}
		if found := c.said(i); len(found) > 0 {
			effects = append(effects, RaiseFlags{i, cmp.Or(r.Lookup, c.facts.Attempt), found})
			continue
		}
		for _, f := range c.flagsOf(i) {
			if !c.outlasts(f, i) && !c.cameMeanwhile(f, i) {
				effects = append(effects, LiftFlag{i, f})
			}
		}
	}
	return effects
}
