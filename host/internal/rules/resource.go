package rules

import "slices"

// resourceRules decide on what an allowed page loads by itself. A page loads
// hundreds, so they call no vendor, raise no flag and ask no person. But what
// is already held against a URL is not undone by loading it this way.
var resourceRules = []rule{
	check.invalid,
	check.denyList,
	check.redirectIntoPrivate,
	check.allowList,
	check.unlisted,
	check.blockList,
	check.blockedResourceAction,
	check.privateResource,
	check.needState,
	check.refusal,
	check.askAboutResource,
	check.judgeResource,
}

// blockedResourceAction passes over fetch, which is what a resource is checked
// as when nothing else is said.
func (c check) blockedResourceAction() Step {
	if c.request.Action == "fetch" {
		return Step{}
	}
	return c.blockedAction()
}

func (c check) privateResource() Step {
	if c.private() {
		return block(PrivateAddress, "the host is on a private network", useAnother)
	}
	return Step{}
}

// askAboutResource asks the offline authorities that have flagged the page, or
// that could report a page type which the policy blocks.
func (c check) askAboutResource() Step {
	blocked := func(pageType string) bool { return c.policy.Treatment(pageType) == Block }
	return needVerdicts(slices.DeleteFunc(c.unasked(false), func(i int) bool {
		return len(c.flagsOf(i)) == 0 && !slices.ContainsFunc(c.policy.Authorities[i].PageTypes, blocked)
	}))
}

func (c check) judgeResource() Step {
	var found Findings
	for i := range c.policy.Authorities {
		found = c.addUnwaived(found, c.heldAgainstResource(i))
	}
	open, _ := c.applyGrants(found)
	if len(open) == 0 {
		return allow(Safe, "no list, answer or flag speaks against it")
	}
	step := block(open.Code(), open.String(), useAnother)
	step.Result.Verdicts = c.verdicts()
	return step
}

// heldAgainstResource returns an authority's flags, unless it has just taken them
// back, and the blocked page types that it reports or may have failed to.
func (c check) heldAgainstResource(i int) Findings {
	var flags Findings
	for _, f := range c.flagsOf(i) {
		if !c.aboutWriting(f) || c.reply(i) != nil {
			flags = append(flags, f.Finding)
		}
	}
	if c.reply(i) == nil {
		return flags
	}
	said := slices.DeleteFunc(c.said(i), func(f Finding) bool {
		return f.flags() && !flags.has(f) && c.treatmentOf(f) != Block
	})
	return append(said, c.standing(i)...)
}
