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
	// ID is that of the look-up that last raised it, for this method and action.
	ID     string    `json:"id"`
	Method string    `json:"method"`
	Action string    `json:"action"`
	Raised time.Time `json:"raised"`
	// Cleared has each [Authority.Config] that has called the page safe since, when
	// asked in another way. The flag still stands for the way that raised it.
	Cleared []string `json:"cleared,omitempty"`
	// SameURL is set if this check sends the authority the URL that it flagged.
	SameURL bool `json:"-"`
}

// Replaces reports whether f says all that g does, so that a page keeps only f.
func (f *StandingFlag) Replaces(g *StandingFlag) bool {
	return f.SameKind(g.Finding) && f.Config == g.Config && f.Action == g.Action && writes(f.Method) == writes(g.Method)
}

func writes(method string) bool { return method != "GET" && method != "HEAD" && method != "OPTIONS" }

// flagsOf returns the flags of one authority that bear on this check. Those of
// an authority that the policy lacks bear on none, and are left as they are.
func (c check) flagsOf(i int) (flags []StandingFlag) {
	a := &c.policy.Authorities[i]
	for _, f := range c.facts.Flags {
		if f.Authority != a.Name {
			continue
		}
		if !slices.Contains(f.Cleared, a.Config) || c.askedAlike(f, i) && (f.SameURL || c.listed(f, i)) {
			flags = append(flags, f)
		}
	}
	return flags
}

// askedAlike reports whether f was raised under this method, action and configuration.
func (c check) askedAlike(f StandingFlag, i int) bool {
	return f.Method == c.request.Method && f.Action == c.request.Action && c.policy.Authorities[i].raised(f.Finding)
}

// listed reports whether f is what a vendor knows of the page, and no mere doubt.
// A vendor that lists one spelling may know nothing of the next.
func (c check) listed(f StandingFlag, i int) bool {
	a := &c.policy.Authorities[i]
	return a.Remote && (f.Code == Unsafe || f.Code == Restricted || f.Code == Threshold && a.raised(f.Finding))
}

// aboutWriting reports whether f may object only to a method that this request lacks.
func (c check) aboutWriting(f StandingFlag) bool {
	return f.Code == Restricted && writes(f.Method) && !writes(c.request.Method)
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

// outlasts reports whether a flag stands although its authority has answered. An
// offline one sees the whole URL, so only a newer answer to the same outlasts it.
func (c check) outlasts(f StandingFlag, i int) bool {
	switch {
	case !c.policy.Authorities[i].Remote:
		return c.cameMeanwhile(f, i) && f.SameURL && c.askedAlike(f, i)
	case c.aboutWriting(f):
		return false
	}
	return c.cameMeanwhile(f, i) || c.listed(f, i) && (!f.SameURL || len(c.said(i)) > 0)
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
				effects = append(effects, LiftFlag{Authority: i, Flag: f, Remove: f.SameURL && c.askedAlike(f, i)})
			}
		}
	}
	return effects
}
