package host

import "github.com/belay/belay/sdk/abi"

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
	// Approval is the id of the request that waits for a person, or of the grant
	// that allowed the URL. An [Ask] has none if the store is failing.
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
	Authority  string       `json:"authority"`
	Verdict    abi.Verdict  `json:"verdict"`
	PageType   string       `json:"page_type,omitempty"`
	Risk       float64      `json:"risk"`
	Confidence float64      `json:"confidence"`
	Reason     string       `json:"reason"`
	Signals    []abi.Signal `json:"signals"`
	Cached     bool         `json:"cached"`
}

func verdictOf(authority string, r abi.Result, cached bool) Verdict {
	if r.Signals == nil {
		r.Signals = []abi.Signal{}
	}
	return Verdict{
		Authority: authority, Verdict: r.Verdict, PageType: r.PageType, Risk: r.Risk, Confidence: r.Confidence,
		Reason: r.Reason, Signals: r.Signals, Cached: cached,
	}
}

func allowed(code Code, why string) Decision {
	return Decision{Outcome: Allow, Code: code, Message: "Belay allowed this URL: " + why + "."}
}

func blocked(code Code, why, instead string) Decision {
	return Decision{Outcome: Block, Code: code, Message: "Belay blocked this URL: " + why + ". " + instead}
}

// What a model can do instead of opening a blocked URL.
const (
	useAnother   = "Use another source."
	anotherOrTry = "Use another source, or try again: if the flag stands, it goes to a person."
	tellTheUser  = "Finish with what you have, and tell the user."
)
