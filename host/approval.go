package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/state"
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
	ScopeOnce Scope = "once" // the next check of the URL, by an agent that asked
	ScopeURL  Scope = "url"
	ScopeHost Scope = "host" // the host, under the same scheme and port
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
	live, err := h.state.Approvals(ctx)
	if err != nil {
		return nil, err
	}
	all := make([]Approval, len(live))
	for i, r := range live {
		all[i] = approvalOf(r)
	}
	return all, nil
}

// Approval returns one request. Those that have ended are kept for a week.
func (h *Host) Approval(ctx context.Context, id string) (Approval, error) {
	r, err := h.state.Approval(ctx, typedID(id))
	if err != nil {
		return Approval{}, requestError(id, err)
	}
	return approvalOf(r), nil
}

// Approve says yes to a pending request. Only a person may cause this call.
func (h *Host) Approve(ctx context.Context, id string, a Answer) (Approval, error) {
	switch a.Scope = cmp.Or(a.Scope, ScopeOnce); a.Scope {
	case ScopeOnce, ScopeURL, ScopeHost, ScopeSite:
		return h.answer(ctx, id, rules.StatusApproved, a)
	default:
		return Approval{}, fmt.Errorf("%w: the scope is once, url, host or site, not %q", ErrInvalidAnswer, a.Scope)
	}
}

// Deny says no to a pending request, which blocks its page under every spelling,
// and for every agent, method and action.
func (h *Host) Deny(ctx context.Context, id string, a Answer) (Approval, error) {
	if a.Scope = cmp.Or(a.Scope, ScopeURL); a.Scope != ScopeURL {
		return Approval{}, fmt.Errorf("%w: a refusal covers one URL; put a host on the deny list", ErrInvalidAnswer)
	}
	return h.answer(ctx, id, rules.StatusRefused, a)
}

func (h *Host) answer(ctx context.Context, id, status string, a Answer) (Approval, error) {
	if a.For < 0 {
		return Approval{}, fmt.Errorf("%w: it cannot stand for a negative time", ErrInvalidAnswer)
	}
	r, err := h.state.Answer(ctx, typedID(id), state.Answer{
		Status: status, Scope: string(a.Scope), For: cmp.Or(a.For, defaultAnswerLife), By: a.By,
	})
	if err != nil {
		return Approval{}, requestError(id, err)
	}
	if err := h.state.CloseSettled(ctx, &r); err != nil {
		h.log.Warn("the answer is stored, but requests that it also settles are still pending", "error", err)
	}
	return h.answered(r), nil
}

// Revoke takes back a grant or a refusal. by names the person, for the log.
func (h *Host) Revoke(ctx context.Context, id, by string) (Approval, error) {
	r, err := h.state.Revoke(ctx, typedID(id), by)
	if err != nil {
		return Approval{}, requestError(id, err)
	}
	return h.answered(r), nil
}

func (h *Host) answered(r rules.Approval) Approval {
	a := approvalOf(r)
	h.logAnswer(a)
	return a
}

func typedID(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

func requestError(id string, err error) error {
	if wrong, ok := errors.AsType[*state.StatusError](err); ok {
		err = fmt.Errorf("%w: it is %s", ErrConflict, wrong.Status)
	} else if errors.Is(err, state.ErrNotFound) {
		err = ErrNotFound
	}
	return fmt.Errorf("request %q: %w", id, err)
}

func approvalOf(a rules.Approval) Approval {
	return Approval{
		ID: a.ID, Status: Status(a.Status),
		URL: a.Shown.URL, Host: a.Subject.Host, UnicodeHost: a.Shown.UnicodeHost, Site: a.Subject.Site,
		Method: a.Subject.Method, Action: Action(a.Subject.Action),
		Agents: slices.DeleteFunc(append([]string{}, a.Agents...), func(name string) bool { return name == "" }),
		Run:    a.Shown.Run, Source: a.Shown.Source,
		Code: Code(a.Findings.Code()), Findings: a.Findings.Strings(), Verdicts: verdictsOf(a.Shown.Verdicts),
		Created: a.Created, Expires: a.Expires, Scope: Scope(a.Scope), By: a.By, Answered: a.Answered,
	}
}
