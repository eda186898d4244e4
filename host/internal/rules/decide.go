// Package rules decides whether an agent may open a URL. It is docs/rules.md as
// code.
//
// [Decide] is a pure function: it has no context, store or clock. Where it lacks
// a fact it says which, and what it wants changed it returns as effects.
package rules

import "cmp"

// A check is a request, with all that is known of it so far.
type check struct {
	policy  *Policy
	request *Request
	facts   *Facts
}

// A rule returns the zero Step if it has no say.
type rule func(check) Step

// pageRules is the table of docs/rules.md. The first rule that has a say decides.
var pageRules = []rule{
	check.invalid,
	check.denyList,
	check.redirectIntoPrivate,
	check.allowList,
	check.unlisted,
	check.blockList,
	check.blockedAction,
	check.provenance,
	check.needState,
	check.pageBudget,
	check.refusal,
	check.pendingRequest,
	check.askOffline,
	check.askVendors,
	check.judge,
}

// Decide returns the next step of a check: a result, or the fact that it needs
// first. Either may come with effects, which the caller commits before it goes on.
func Decide(p *Policy, r *Request, f *Facts) Step {
	c, table := check{p, r, f}, pageRules
	if r.Resource {
		table = resourceRules
	}
	var step Step
	for _, rule := range table {
		if step = rule(c); step.hasSay() {
			break
		}
	}
	// What the authorities have said is kept, whichever rule decides.
	if step.Need == 0 && f.has(NeedState) {
		step.Effects = append(c.flagEffects(), step.Effects...)
	}
	step.Effects = c.permitted(step.Effects)
	return step
}

func (c check) invalid() Step {
	switch r := c.request; {
	case r.URLError != nil:
		return block(InvalidURL, r.URLError.Error(), "Give a whole http or https URL.")
	case r.Error != nil:
		return block(InvalidRequest, r.Error.Error(), "Correct the request and try again.")
	}
	return Step{}
}

func (c check) denyList() Step {
	if p, ok := c.policy.Deny.Denies(c.request.URL); ok {
		return denied(p.String())
	}
	return Step{}
}

func (c check) redirectIntoPrivate() Step {
	if c.redirectedFromPublic() && c.private() {
		return intoPrivate()
	}
	return Step{}
}

func (c check) allowList() Step {
	if p, ok := c.policy.Allow.Allows(c.request.URL); ok {
		return allow(AllowList, "it is on the allow list ("+p.String()+")")
	}
	return Step{}
}

func (c check) unlisted() Step {
	if c.policy.BlockUnlisted {
		return block(Unlisted, "it is not on the allow list", "Use a listed site, or ask the user to add this one.")
	}
	return Step{}
}

func (c check) blockList() Step {
	switch {
	case !c.policy.HasBlockLists:
	case !c.facts.has(NeedBlockList):
		return Step{Need: NeedBlockList}
	case c.facts.BlockList != "":
		return block(BlockList, "it is on a block list ("+c.facts.BlockList+")", useAnother)
	}
	return Step{}
}

func (c check) blockedAction() Step {
	if action := c.request.Action; c.policy.Actions[action] == Block {
		return block(Action, "the policy does not allow the action "+action, tellTheUser)
	}
	return Step{}
}

func (c check) provenance() Step {
	switch {
	case c.policy.Provenance == ProvenanceOff:
	case !c.facts.has(NeedProvenance):
		return Step{Need: NeedProvenance}
	case c.facts.Source == "":
		return c.lacksProvenance()
	}
	return Step{}
}

// needState loads the store. The rules above it work while the store is down.
func (c check) needState() Step {
	if !c.facts.has(NeedState) {
		return Step{Need: NeedState}
	}
	return Step{}
}

func (c check) pageBudget() Step {
	if most := c.policy.Budget.Pages; most > 0 && c.facts.Pages >= most && !c.facts.PageCounted {
		return overBudget("pages", most)
	}
	return Step{}
}

func (c check) refusal() Step {
	for i := range c.facts.Approvals {
		if c.facts.Approvals[i].Refuses(c.facts.Subject) {
			return block(Refused, "a person refused it", "Do not try it again. "+useAnother)
		}
	}
	return Step{}
}

// pendingRequest spares the authorities a URL whose flags already wait for a
// person, apart from one re-check a minute. It never allows.
func (c check) pendingRequest() Step {
	pending := c.requestToJoin()
	switch {
	case pending == nil:
		return Step{}
	case c.facts.Strikes.RecheckDue:
		return Step{Need: NeedRecheck, Effects: []Effect{Recheck{}}}
	}
	step := ask(pending.Findings, pending.ID)
	step.Result.Strikes, step.Effects = c.strike(nil)
	step.Result.Verdicts, step.Effects = pending.Shown.Verdicts, append(step.Effects, OpenRequest{*pending})
	return step
}

func (c check) askOffline() Step {
	return needVerdicts(c.unasked(false))
}

// askVendors calls none where the offline findings block the URL whatever a
// vendor says: a blocked page type, or a first strike.
func (c check) askVendors() Step {
	vendors := c.unasked(true)
	if len(vendors) == 0 {
		return Step{}
	}
	if open, _ := c.applyGrants(c.findings()); c.blocks(open) {
		return Step{}
	}
	if c.facts.VendorCallsSpent {
		return overBudget("vendor calls", c.policy.Budget.VendorCalls)
	}
	return needVerdicts(vendors)
}

// judge decides by the findings, each of which needs a waiver or a grant.
func (c check) judge() Step {
	found := c.findings()
	open, grants := c.applyGrants(found)
	var step Step
	switch {
	case len(found) == 0:
		step = c.allowSafe()
	case len(open) == 0:
		step = c.allowApproved(grants)
	case open.treatment() == Block:
		step = block(open.Code(), open.String(), "The policy blocks such pages. "+useAnother)
	default:
		step = c.strikeOrAsk(found, open)
	}
	if len(found) > 0 {
		step.Result.Strikes = cmp.Or(step.Result.Strikes, c.facts.Strikes.Count)
	}
	step.Result.Verdicts = c.verdicts()
	step.Effects = append(c.cacheEffects(found), step.Effects...)
	return step
}

func (c check) allowSafe() Step {
	step := Step{Result: Result{Outcome: Allowed, Code: Safe, Message: safeMessage}}
	step.Effects = append(c.settleEffects(), c.spendPage()...)
	return step
}

func (c check) allowApproved(grants []*Approval) Step {
	step := allow(Approved, "a person approved it")
	step.Effects = c.spendPage()
	for _, g := range grants {
		if g.Scope == ScopeOnce || step.Result.Approval == "" {
			step.Result.Approval = g.ID
		}
		if g.Scope == ScopeOnce && g.Status == StatusApproved {
			step.Effects = append(step.Effects, SpendGrant{g.ID})
		}
	}
	return step
}

// strikeOrAsk blocks a flagged URL the first time, and otherwise asks a person.
// The request shows all that was found, including what grants already cover.
func (c check) strikeOrAsk(found, open Findings) Step {
	var number int
	var effects []Effect
	if open.flagged() {
		number, effects = c.strike(open)
	}
	var step Step
	if c.blocks(open) {
		step = block(open.Code(), open.String(), "Use another source, or try again: if the flag stands, it goes to a person.")
	} else {
		request := c.requestFor(found)
		step, effects = ask(open, request.ID), append(effects, OpenRequest{request})
	}
	step.Result.Strikes, step.Effects = number, effects
	return step
}

// blocks reports whether findings that no grant covers end in a block.
func (c check) blocks(open Findings) bool {
	t := open.treatment()
	return t == Block || t == Flag && c.strikeNumber() == 1
}

func (c check) spendPage() []Effect {
	if c.policy.Budget.Pages == 0 || c.facts.PageCounted {
		return nil
	}
	return []Effect{SpendPage{}}
}

func (c check) private() bool { return c.request.URL.Private(c.policy.PublicRanges) }
