// Package approvals keeps the requests that wait for a person, and the answers.
//
// A request's record is the one source of truth about it. Indexes by URL, host
// and site only point at records, and are written first. So a process that dies
// between two writes leaves at worst a pointer to nothing, and a revocation or
// the use of a one-time grant is a single atomic update.
package approvals

import (
	"encoding/json"
	"time"

	"github.com/belay/belay/host/internal/finding"
	"github.com/belay/belay/host/internal/record"
)

// The states of a request.
const (
	Pending  = "pending"
	Approved = "approved"
	Refused  = "refused"
	Used     = "used"
	Revoked  = "revoked"
	Closed   = "closed"
	Expired  = "expired"
)

// The scopes of a grant.
const (
	Once = "once"
	URL  = "url"
	Host = "host"
	Site = "site"
)

const (
	// patience is how long a request waits for an answer.
	patience = 24 * time.Hour
	// afterlife is how long an ended request can still say what became of it.
	afterlife = 7 * 24 * time.Hour
	// clockSkew is how far in the future a grant may seem to have been given.
	clockSkew = 5 * time.Minute
	maxAgents = 100
)

// A Subject is what an agent wants to open. URLs are held as hashes, since they
// can carry secrets.
type Subject struct {
	// Page is the hash of the URL up to its fragment, and Fragment of the rest.
	Page     string `json:"page"`
	Fragment string `json:"fragment,omitempty"`
	// Host includes a port that is not the default.
	Host   string `json:"host"`
	Site   string `json:"site"`
	Method string `json:"method"`
	Action string `json:"action"`
}

// within returns what two subjects must share for a scope to span them.
func (s Subject) within(scope string) string {
	switch scope {
	case Host:
		return s.Host
	case Site:
		return s.Site
	default:
		return s.Page
	}
}

// A Request asks a person about a subject and its findings.
type Request struct {
	ID       string       `json:"id"`
	Status   string       `json:"status"`
	Subject  Subject      `json:"subject"`
	Findings finding.List `json:"findings"`
	// Stance stands for the configuration that led to these findings.
	Stance string `json:"stance,omitempty"`
	// Shown is the rest of what the person sees. This package does not read it.
	Shown   json.RawMessage `json:"shown"`
	Agents  []string        `json:"agents,omitempty"`
	Created time.Time       `json:"created"`
	// Expires ends the wait or, once there is one, the answer.
	Expires  time.Time `json:"expires"`
	Scope    string    `json:"scope,omitempty"`
	By       string    `json:"by,omitempty"`
	Answered time.Time `json:"answered,omitzero"`
}

// Live reports whether r waits for an answer or holds one that stands.
func (r *Request) Live() bool {
	return r.Status == Pending || r.Status == Approved || r.Status == Refused
}

// age brings the status up to date.
func (r *Request) age(now time.Time) {
	clockJumped := r.Status == Approved && now.Add(clockSkew).Before(r.Answered)
	if r.Live() && !now.Before(r.Expires) || clockJumped {
		r.Status = Expired
	}
}

// grants reports whether r lets an agent open s in spite of the findings.
func (r *Request) grants(s Subject, findings finding.List) bool {
	return r.Status == Approved &&
		r.Subject.within(r.Scope) == s.within(r.Scope) &&
		r.Subject.Method == s.Method && r.Subject.Action == s.Action &&
		r.Findings.Covers(findings)
}

func (r *Request) refuses(s Subject) bool {
	return r.Status == Refused && r.Subject.Page == s.Page
}

// question is equal between requests that a person would take for the same one.
func (r *Request) question() string {
	return record.Hash(r.Subject.Method, r.Subject.Action, r.Findings.Kinds())
}

func (r *Request) keep(now time.Time) record.Keep {
	return record.Keep{TTL: max(0, r.Expires.Sub(now)) + afterlife, Durable: true}
}
