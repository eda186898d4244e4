package rules

import (
	"fmt"

	"github.com/belay/belay/sdk/abi"
)

// A Step is a result, or what is needed to reach one.
type Step struct {
	// Need is zero once there is a result.
	Need Need
	// Authorities are the places in [Policy.Authorities] of those to ask.
	Authorities []int
	Result      Result
	Effects     []Effect
}

func (s *Step) hasSay() bool { return s.Need != 0 || s.Result.Outcome != "" }

// A Result is the decision that enforcing gives.
type Result struct {
	Outcome Outcome
	Code    Code
	// Message is for a model, so it holds no text from a vendor or a page.
	Message string
	// Findings are those that a person must decide on.
	Findings Findings
	Strikes  int
	// Approval is the id of the grant or of the pending request, if there is one.
	Approval string
	Verdicts []Verdict
}

// An Outcome is what the agent must do.
type Outcome string

// The outcomes.
const (
	Allowed Outcome = "allow"
	Blocked Outcome = "block"
	Asked   Outcome = "ask"
)

// A Code names the rule or the finding behind an outcome.
type Code string

// The codes that are not those of findings.
const (
	Safe           Code = "safe"
	AllowList      Code = "allow_list"
	Approved       Code = "approved"
	InvalidURL     Code = "invalid_url"
	InvalidRequest Code = "invalid_request"
	DenyList       Code = "deny_list"
	Unlisted       Code = "unlisted"
	BlockList      Code = "block_list"
	Provenance     Code = "provenance"
	OverBudget     Code = "budget"
	Refused        Code = "refused"
)

// A Verdict is an authority's reply as people are shown it.
type Verdict struct {
	Authority  string       `json:"authority"`
	Verdict    abi.Verdict  `json:"verdict"`
	PageType   string       `json:"page_type,omitempty"`
	PageTypes  []string     `json:"page_types,omitempty"`
	Risk       float64      `json:"risk"`
	Confidence float64      `json:"confidence"`
	Reason     string       `json:"reason"`
	Signals    []abi.Signal `json:"signals"`
	Cached     bool         `json:"cached"`
}

// What a model is told.
const (
	safeMessage = "Belay allowed this URL: nothing speaks against it."
	useAnother  = "Use another source."
	tellTheUser = "Finish with what you have, and tell the user."
)

func needVerdicts(authorities []int) Step {
	if len(authorities) == 0 {
		return Step{}
	}
	return Step{Need: NeedVerdicts, Authorities: authorities}
}

func allow(code Code, why string) Step {
	return Step{Result: Result{Outcome: Allowed, Code: code, Message: "Belay allowed this URL: " + why + "."}}
}

func block(code Code, why, instead string) Step {
	return Step{Result: Result{Outcome: Blocked, Code: code, Message: "Belay blocked this URL: " + why + ". " + instead}}
}

func ask(open Findings, request string) Step {
	return Step{Result: Result{Outcome: Asked, Code: open.Code(), Findings: open}.WaitingAs(request)}
}

// WaitingAs returns an [Asked] result with the id under which its request was
// stored. A dry run may have none.
func (r Result) WaitingAs(id string) Result {
	r.Approval = id
	if id == "" {
		r.Message = fmt.Sprintf("Belay would hold this URL for a person to decide: %s.", r.Findings)
		return r
	}
	r.Message = fmt.Sprintf("Belay is holding this URL for a person to decide (request %s): %s. "+
		"Do not open it another way. Tell the user, and carry on without it or try again later.", id, r.Findings)
	return r
}

func denied(pattern string) Step {
	return block(DenyList, "it is on the deny list ("+pattern+")", useAnother)
}

func intoPrivate() Step {
	return block(PrivateAddress, "a public page redirected to a private host", useAnother)
}

func overBudget(of string, most int) Step {
	return block(OverBudget, fmt.Sprintf("this run has spent its budget of %s (%d)", of, most), tellTheUser)
}

func (c check) lacksProvenance() Step {
	if c.request.Run == "" {
		return block(Provenance, "the policy allows only links that this run was shown, and the request names no run", tellTheUser)
	}
	shown := "the user or a search"
	if c.policy.Provenance == ProvenanceLinks {
		shown = "the user, a search or a page that you read"
	}
	return block(Provenance, "it did not come from "+shown,
		"Search first and open a result exactly as it is given, or ask the user for the link.")
}
