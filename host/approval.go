package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/belay/belay/host/internal/approvals"
)

const defaultAnswerLife = 24 * time.Hour

// The errors of answering a request, for [errors.Is].
var (
	ErrNotFound = errors.New("no such request")
	// ErrConflict reports a request whose status does not allow the call, such as
	// one that somebody else has just answered.
	ErrConflict      = errors.New("the request cannot be changed")
	ErrInvalidAnswer = errors.New("invalid answer")
)

// An Approval is a request for a person's decision, and what became of it.
type Approval struct {
	ID     string `json:"id"`
	Status Status `json:"status"`

	// URL has its secrets masked. It and Verdicts hold other people's text.
	URL string `json:"url"`
	// Host and Site are what a grant of that scope would cover.
	Host        string `json:"host"`
	UnicodeHost string `json:"unicode_host,omitempty"`
	Site        string `json:"site"`
	Method      string `json:"method"`
	Action      Action `json:"action"`

	// Agents are those that have asked. Run and Source, which is where the link
	// came from if provenance is on, are those of the first.
	Agents []string `json:"agents"`
	Run    string   `json:"run,omitempty"`
	Source string   `json:"source,omitempty"`

	// Findings say why a person is asked. A grant covers these kinds alone.
	Code     Code      `json:"code"`
	Findings []string  `json:"findings"`
	Verdicts []Verdict `json:"verdicts"`

	Created time.Time `json:"created"`
	// Expires ends the wait or, once there is one, the answer.
	Expires  time.Time `json:"expires"`
	Scope    Scope     `json:"scope,omitempty"`
	By       string    `json:"by,omitempty"`
	Answered time.Time `json:"answered,omitzero"`
}

// A Status is where a request stands.
type Status string

// The statuses. The last four are final.
const (
	StatusPending  Status = "pending"
	StatusApproved Status = "approved"
	StatusRefused  Status = "refused"
	StatusUsed     Status = "used"    // approved once, and opened
	StatusRevoked  Status = "revoked" // the answer was taken back
	StatusClosed   Status = "closed"  // settled by a safe re-check or another answer
	StatusExpired  Status = "expired"
)

// A Scope is how far a grant reaches. Whatever its scope, a grant covers only
// the method, the action and the kinds of finding that the person saw.
type Scope string

// The scopes.
const (
	ScopeOnce Scope = "once" // the next check of the URL
	ScopeURL  Scope = "url"
	ScopeHost Scope = "host" // the host, on the same port
	ScopeSite Scope = "site" // the registrable domain, by the Public Suffix List
)

// An Answer qualifies a person's yes or no.
type Answer struct {
	// Scope is how far a yes reaches. Empty means [ScopeOnce]. A no is always
	// for the URL.
	Scope Scope
	// For is how long the answer stands. Zero means 24 hours.
	For time.Duration
	// By names the person, for the log.
	By string
}

// Approvals returns the pending requests and the grants and refusals that
// stand, oldest first.
func (h *Host) Approvals(ctx context.Context) ([]Approval, error) {
	live, err := h.book.Live(ctx)
	if err != nil {
		return nil, err
	}
	all := make([]Approval, len(live))
	for i, r := range live {
		if all[i], err = approvalOf(r); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Approval returns one request. Those that have ended are kept for a week.
func (h *Host) Approval(ctx context.Context, id string) (Approval, error) {
	r, err := h.book.Get(ctx, typedID(id))
	if err != nil {
		return Approval{}, requestError(id, err)
	}
	return approvalOf(r)
}

// Approve says yes to a pending request. Only a person may cause this call.
func (h *Host) Approve(ctx context.Context, id string, a Answer) (Approval, error) {
	switch a.Scope = cmp.Or(a.Scope, ScopeOnce); a.Scope {
	case ScopeOnce, ScopeURL, ScopeHost, ScopeSite:
		return h.answer(ctx, id, approvals.Approved, a)
	default:
		return Approval{}, fmt.Errorf("%w: the scope is once, url, host or site, not %q", ErrInvalidAnswer, a.Scope)
	}
}

// Deny says no to a pending request, which blocks its URL for every agent,
// method and action.
func (h *Host) Deny(ctx context.Context, id string, a Answer) (Approval, error) {
	if a.Scope = cmp.Or(a.Scope, ScopeURL); a.Scope != ScopeURL {
		return Approval{}, fmt.Errorf("%w: a refusal covers one URL; put a host on the deny list", ErrInvalidAnswer)
	}
	return h.answer(ctx, id, approvals.Refused, a)
}

func (h *Host) answer(ctx context.Context, id, status string, a Answer) (Approval, error) {
	if a.For < 0 {
		return Approval{}, fmt.Errorf("%w: it cannot stand for a negative time", ErrInvalidAnswer)
	}
	r, err := h.book.Answer(ctx, typedID(id), approvals.Answer{
		Status: status, Scope: string(a.Scope), For: cmp.Or(a.For, defaultAnswerLife), By: a.By,
	})
	if err != nil {
		return Approval{}, requestError(id, err)
	}
	if err := h.book.CloseSettled(ctx, r); err != nil {
		h.log.Warn("the answer is stored, but requests that it also settles are still pending", "error", err)
	}
	return h.answered(r)
}

// Revoke takes back a grant or a refusal. by names the person, for the log.
func (h *Host) Revoke(ctx context.Context, id, by string) (Approval, error) {
	r, err := h.book.Revoke(ctx, typedID(id), by)
	if err != nil {
		return Approval{}, requestError(id, err)
	}
	return h.answered(r)
}

func (h *Host) answered(r approvals.Request) (Approval, error) {
	a, err := approvalOf(r)
	if err == nil {
		h.recordAnswer(a)
	}
	return a, err
}

func typedID(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

func requestError(id string, err error) error {
	if state, ok := errors.AsType[*approvals.StateError](err); ok {
		err = fmt.Errorf("%w: it is %s", ErrConflict, state.Status)
	} else if errors.Is(err, approvals.ErrNotFound) {
		err = ErrNotFound
	}
	return fmt.Errorf("request %q: %w", id, err)
}

// evidence is the part of an [Approval] that is only ever shown.
type evidence struct {
	URL         string    `json:"url"`
	UnicodeHost string    `json:"unicode_host,omitempty"`
	Run         string    `json:"run,omitempty"`
	Source      string    `json:"source,omitempty"`
	Verdicts    []Verdict `json:"verdicts"`
}

func approvalOf(r approvals.Request) (Approval, error) {
	var e evidence
	if err := json.Unmarshal(r.Shown, &e); err != nil {
		return Approval{}, fmt.Errorf("request %s is damaged: %w", r.ID, err)
	}
	return Approval{
		ID: r.ID, Status: Status(r.Status),
		URL: e.URL, Host: r.Subject.Host, UnicodeHost: e.UnicodeHost, Site: r.Subject.Site,
		Method: r.Subject.Method, Action: Action(r.Subject.Action),
		Agents: append([]string{}, r.Agents...), Run: e.Run, Source: e.Source,
		Code: Code(r.Findings.Code()), Findings: r.Findings.Strings(), Verdicts: e.Verdicts,
		Created: r.Created, Expires: r.Expires, Scope: Scope(r.Scope), By: r.By, Answered: r.Answered,
	}, nil
}
