package rules

import (
	"slices"
	"strings"
	"time"
)

// The statuses of an [Approval].
const (
	StatusPending  = "pending"
	StatusApproved = "approved"
	StatusRefused  = "refused"
	StatusUsed     = "used"
	StatusRevoked  = "revoked"
	StatusClosed   = "closed"
	StatusExpired  = "expired"
)

// The scopes of a grant.
const (
	ScopeOnce = "once"
	ScopeURL  = "url"
	ScopeHost = "host"
	ScopeSite = "site"
)

// A Subject is what an agent wants to open. URLs are held as hashes, since they
// can carry secrets.
type Subject struct {
	// URL stands for one spelling, less its fragment, and is what a yes covers.
	// Page stands for all spellings, and is what a no covers.
	URL      string `json:"page"`
	Page     string `json:"wide_page"`
	Fragment string `json:"fragment,omitempty"`
	// SecretFragment is set if people are shown the fragment masked.
	SecretFragment bool `json:"secret_fragment,omitempty"`

	// Host includes a port that is not the default.
	Origin string `json:"origin"`
	Host   string `json:"host"`
	Site   string `json:"site"`
	// OneOrigin is set for a private host or a bare address, where each port is
	// a service of its own and so a site is no more than an origin.
	OneOrigin bool `json:"one_origin,omitempty"`

	Method string `json:"method"`
	Action string `json:"action"`
}

// within reports whether a scope that was granted for s spans t.
func (s *Subject) within(scope string, t Subject) bool {
	if s.Method != t.Method || s.Action != t.Action {
		return false
	}
	switch scope {
	case ScopeSite:
		return s.Site == t.Site && (s.Origin == t.Origin || !t.OneOrigin)
	case ScopeHost:
		return s.Origin == t.Origin
	default:
		return s.URL == t.URL && (s.Fragment == t.Fragment || !s.SecretFragment && !t.SecretFragment)
	}
}

// An Approval is a request for a person's decision, and what became of it.
type Approval struct {
	ID       string   `json:"id"`
	Status   string   `json:"status"`
	Subject  Subject  `json:"subject"`
	Findings Findings `json:"findings"`
	// Format1 is set in a request that was raised under that store format. It
	// names only the first page type of each verdict.
	Format1 bool `json:"format_1,omitempty"`
	// Config is the [Policy.Config] that led to the findings.
	Config string `json:"config,omitempty"`
	Shown  Shown  `json:"shown"`
	// Agents are those that asked. One without a name is "".
	Agents  []string  `json:"agents,omitempty"`
	Created time.Time `json:"created"`

	// Expires ends the wait or, once there is one, the answer.
	Expires  time.Time `json:"expires"`
	Scope    string    `json:"scope,omitempty"`
	By       string    `json:"by,omitempty"`
	Answered time.Time `json:"answered,omitzero"`
	// UsedBy is the attempt that spent a one-time grant.
	UsedBy string    `json:"used_by,omitempty"`
	Used   time.Time `json:"used,omitzero"`
}

// Shown is the part of a request that is only for the person to read.
type Shown struct {
	// URL has its secrets masked.
	URL         string    `json:"url"`
	UnicodeHost string    `json:"unicode_host,omitempty"`
	Run         string    `json:"run,omitempty"`
	Source      string    `json:"source,omitempty"`
	Verdicts    []Verdict `json:"verdicts"`
}

// Refuses reports whether a is a person's no to the page, however it is asked for.
func (a *Approval) Refuses(s Subject) bool {
	return a.Status == StatusRefused && (a.Subject.Page == s.Page || a.Subject.URL == s.URL)
}

// Settles reports whether the answer in a leaves nothing to ask in other.
func (a *Approval) Settles(other *Approval) bool {
	if a.Status != StatusApproved {
		return a.Refuses(other.Subject)
	}
	return a.Scope != ScopeOnce && a.Subject.within(a.Scope, other.Subject) &&
		!slices.ContainsFunc(other.Findings, func(f Finding) bool { return !a.covers(f, other.Subject, other.Findings) })
}

// AskedBy reports whether an agent is among those that asked. Names compare in
// lower case, as they do to pick a policy: EqualFold would take ſ for s.
func (a *Approval) AskedBy(agent string) bool {
	agent = strings.ToLower(agent)
	return slices.ContainsFunc(a.Agents, func(name string) bool { return strings.ToLower(name) == agent })
}

// covers reports whether the person saw a finding like f, which is one of all.
func (a *Approval) covers(f Finding, s Subject, all Findings) bool {
	if a.Findings.has(f) {
		return true
	}
	// The page type that they saw stood for the others of that URL, and for its method.
	sameURL := a.Subject.URL == s.URL && a.Subject.Fragment == s.Fragment
	return a.Format1 && f.Code == Restricted && (sameURL || f.PageType == "write") &&
		slices.ContainsFunc(a.Findings, func(saw Finding) bool {
			return saw.Code == Restricted && saw.Authority == f.Authority && all.has(saw)
		})
}

func (a *Approval) pendingFor(s Subject) bool {
	return a.Status == StatusPending && a.Subject.Fragment == s.Fragment && a.Subject.within(ScopeURL, s)
}
