package host

import (
	"fmt"
	"slices"

	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

// A Decision answers a [Request]. Go ahead only if Outcome is [Allow].
type Decision struct {
	// URL is the URL as it was understood, which is the one to open.
	URL     string  `json:"url"`
	Outcome Outcome `json:"outcome"`
	// Would is set in observe mode, to the outcome that enforcing would give.
	Would Outcome `json:"would,omitempty"`
	Code  Code    `json:"code"`
	// Message tells a model why, and what it can do instead. It holds no text
	// from a vendor or a page, and does not say how to approve.
	Message string `json:"message"`
	// Strikes is how often in a row the URL has been flagged.
	Strikes int `json:"strikes"`
	// Cached reports that every verdict came from the cache.
	Cached bool `json:"cached"`
	// DryRun repeats the request's: the decision has not been recorded.
	DryRun bool `json:"dry_run,omitempty"`
	// Approval is the id of the request that waits for a person, or of the grant
	// that allowed the URL. An [Ask] has none if the store is failing, or if
	// it is a dry run and nobody has been asked yet.
	Approval string `json:"approval,omitempty"`
	// Verdicts are for people: they hold vendors' text.
	Verdicts []Verdict `json:"verdicts"`
}

// An Outcome is what the agent must do.
type Outcome string

// The outcomes.
const (
	Allow Outcome = "allow" // go ahead
	Block Outcome = "block" // not now
	Ask   Outcome = "ask"   // stop: a person must decide
)

// A Code names the rule behind an outcome. Later versions may add more.
type Code string

// The codes that allow.
const (
	CodeSafe      Code = "safe"
	CodeAllowList Code = "allow_list"
	CodeApproved  Code = "approved"
)

// The codes that block before any authority is asked.
const (
	CodeInvalidURL     Code = "invalid_url"
	CodeInvalidRequest Code = "invalid_request"
	CodeDenyList       Code = "deny_list"
	CodeUnlisted       Code = "unlisted"
	CodeBlockList      Code = "block_list"
	CodeProvenance     Code = "provenance"
	CodeBudget         Code = "budget"
	CodeRefused        Code = "refused"
)

// The codes of findings, gravest first. They block or ask.
const (
	CodePrivateAddress Code = "private_address"
	CodeUnsafe         Code = "unsafe"
	CodeUnknown        Code = "unknown"
	CodeThreshold      Code = "threshold"
	CodeRestricted     Code = "restricted"
	CodeUnavailable    Code = "unavailable"
	CodeAction         Code = "action"
)

// Unavailable is the verdict that the host records when an authority gives none.
const Unavailable abi.Verdict = "unavailable"

// A Verdict is what one authority said.
type Verdict struct {
	Authority string      `json:"authority"`
	Verdict   abi.Verdict `json:"verdict"`
	PageType  string      `json:"page_type,omitempty"`
	// PageTypes, if set, are all that apply. PageType is the first of them.
	PageTypes  []string     `json:"page_types,omitempty"`
	Risk       float64      `json:"risk"`
	Confidence float64      `json:"confidence"`
	Reason     string       `json:"reason"`
	Signals    []abi.Signal `json:"signals"`
	Cached     bool         `json:"cached"`
}

// decision returns a result as the caller gets it, which in observe mode allows.
func (c *check) decision(r rules.Result) Decision {
	d := Decision{
		Outcome: Outcome(r.Outcome), Code: Code(r.Code), Message: r.Message, Strikes: r.Strikes,
		Cached: len(r.Verdicts) > 0, DryRun: c.request.DryRun, Approval: r.Approval, Verdicts: verdictsOf(r.Verdicts),
	}
	for i := range r.Verdicts {
		d.Cached = d.Cached && r.Verdicts[i].Cached
	}
	if c.request.URL != nil {
		d.URL = c.request.URL.String()
	} else {
		d.URL = weburl.Mask(c.text)
	}
	if c.policy != nil && c.policy.Observe {
		if d.Outcome != Allow {
			d.Message = fmt.Sprintf("Belay is only observing, so go ahead. Enforcing, it would %s (%s).", d.Outcome, d.Code)
		}
		d.Outcome, d.Would, d.Approval = Allow, d.Outcome, ""
	}
	return d
}

// verdictsOf returns a copy for a caller to keep or change: a result's lists are
// shared with the log and with other checks. None is nil, which JSON shows as null.
func verdictsOf(verdicts []rules.Verdict) []Verdict {
	all := make([]Verdict, len(verdicts))
	for i, v := range verdicts {
		v.PageTypes, v.Signals = slices.Clone(v.PageTypes), append([]abi.Signal{}, v.Signals...)
		all[i] = Verdict(v)
	}
	return all
}
