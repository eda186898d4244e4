package rules

import "slices"

// An Effect is a change to the store that a step depends on. Committing one may
// lose a race, and the check is then decided again on new facts.
type Effect interface{ effect() }

// The effects. An Authority is a place in [Policy.Authorities].
type (
	// RaiseFlags files what an authority found against the page, under an id.
	RaiseFlags struct {
		Authority int
		ID        string
		Findings  Findings
	}
	// LiftFlag notes that an authority has since called the page safe. If it was
	// asked just as it was when it raised the flag, that is removed.
	LiftFlag struct {
		Authority int
		Flag      StandingFlag
		Remove    bool
	}

	// Cache keeps an authority's safe verdict.
	Cache struct{ Authority int }
	// Discard drops all cached verdicts on the URL.
	Discard struct{}

	// Strike counts one strike for all checks that have any of the IDs. It is a
	// race if it turns out to be the first and was not meant to, or the reverse.
	// It has no findings if it comes from joining a pending request.
	Strike struct {
		IDs      []string
		First    bool
		Findings Findings
	}
	// ClearStrikes removes the strikes, unless the URL has been flagged again.
	ClearStrikes struct{}
	// Recheck takes this minute's turn to ask about a URL that waits for a person.
	Recheck struct{}

	// SpendPage counts a page against the run's budget.
	SpendPage struct{}
	// SpendGrant uses up a one-time grant.
	SpendGrant struct{ ID string }

	// OpenRequest stores a request for a person, or joins it if it has an id.
	OpenRequest struct{ Request Approval }
	// CloseRequest withdraws a pending request that no longer needs a person.
	CloseRequest struct{ ID string }
)

func (RaiseFlags) effect()   {}
func (LiftFlag) effect()     {}
func (Cache) effect()        {}
func (Discard) effect()      {}
func (Strike) effect()       {}
func (ClearStrikes) effect() {}
func (Recheck) effect()      {}
func (SpendPage) effect()    {}
func (SpendGrant) effect()   {}
func (OpenRequest) effect()  {}
func (CloseRequest) effect() {}

// permitted drops the effects that this kind of check must not have. A dry run
// keeps only safe verdicts, so that they are not paid for twice. Observing leaves
// people and their answers alone.
func (c check) permitted(effects []Effect) []Effect {
	return slices.DeleteFunc(effects, func(e Effect) bool {
		if c.request.Resource {
			return true
		}
		switch e.(type) {
		case Cache:
			return false
		case SpendGrant, OpenRequest, CloseRequest:
			return c.request.DryRun || c.policy.Observe
		default:
			return c.request.DryRun
		}
	})
}
