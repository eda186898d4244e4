package rules

import (
	"net/netip"

	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

// A Request is what an agent wants to do.
type Request struct {
	// URL is nil if URLError is set. Error says what else is wrong.
	URL             *weburl.URL
	URLError, Error error

	Method, Action string
	Agent, Run     string
	// Attempt is the caller's id for checks that count as one. It may be empty.
	Attempt  string
	Redirect *Redirect
	// Resource marks something that an allowed page loads by itself.
	Resource bool
	DryRun   bool
}

// A Redirect describes the page that sent a request on.
type Redirect struct {
	From string
	// Address is where From was served, if that is known.
	Address netip.Addr
}

// A Need names a fact that [Decide] cannot go on without.
type Need uint8

// The needs.
const (
	NeedBlockList  Need = 1 << iota // [Facts.BlockList]
	NeedProvenance                  // [Facts.Source]
	NeedState                       // [Facts.State], and the cached replies
	NeedRecheck                     // the turn to re-check, which committing [Recheck] wins
	NeedVerdicts                    // the replies of [Step.Authorities]
)

// Facts are what has been gathered about a request.
type Facts struct {
	// Known holds the needs that have been met.
	Known Need
	// BlockList names a list that holds the URL, if one does.
	BlockList string
	// Source is where the run got the link from, if it did.
	Source string
	State
	// Replies has a place for each of [Policy.Authorities].
	Replies []Reply
	// VendorCallsSpent is set if the run's budget had no room to ask the vendors.
	VendorCallsSpent bool
}

func (f *Facts) has(n Need) bool { return f.Known&n != 0 }

// State is what the store holds about a request, less what has expired.
type State struct {
	Subject Subject
	// Attempt is equal between the checks that are one attempt, and no others.
	Attempt string
	Strikes Strikes
	Flags   []StandingFlag
	// Approvals are the requests and answers filed under the page, host or site.
	Approvals []Approval
	// Pages counts those that the run has opened, if it has a budget.
	// PageCounted is set if this attempt is among them.
	Pages       int
	PageCounted bool
}

// A Reply is what one authority said of the request.
type Reply struct {
	// Result has no verdict until the authority has been asked.
	abi.Result
	// Failure and Cause, which is fit for a model, say why it is [NoVerdict].
	Failure Failure
	Cause   string

	Cached bool
	// Lookup is the id of the look-up that gave a fresh reply. Checks that
	// overlap share one. FlagsBefore are the ids of the flags when it began.
	Lookup      string
	FlagsBefore []string
}

// NoVerdict is what the host records for an authority that cannot answer.
const NoVerdict abi.Verdict = "unavailable"

// Fresh reports whether the authority was asked in this check.
func (r *Reply) Fresh() bool { return r.Verdict != "" && !r.Cached }

// A Failure is a kind of cause for an authority not to answer. A yes to one kind
// is no yes to another: an agent can bring some of them about.
type Failure string

// The kinds of failure. All others, such as a module's crash, have no name.
const (
	FailureDown      Failure = "down"       // the vendor errs, is slow or cannot be reached
	FailureKey       Failure = "key"        // the key is missing or refused
	FailureQuota     Failure = "quota"      // the vendor's limit
	FailureRateLimit Failure = "rate_limit" // calls_per_minute
	FailureDailyCap  Failure = "daily_cap"  // calls_per_day
	FailureDeclined  Failure = "declined"   // this URL was not looked up
)
