package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/audit"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
)

// An Event is one entry of the log. Its URL has its secrets masked.
type Event struct {
	// Cursor is the event's place in the log, for [LogFilter.After].
	Cursor string    `json:"cursor,omitempty"`
	Time   time.Time `json:"time"`
	Kind   EventKind `json:"event"`
	Agent  string    `json:"agent"`
	Run    string    `json:"run"`
	Host   string    `json:"host,omitempty"`
	Method string    `json:"method,omitempty"`
	Action Action    `json:"action,omitempty"`

	VendorCalls int `json:"vendor_calls,omitempty"`

	// Decision is whole in an [EventDecision]. An answer has the URL, the code and
	// the id of its request.
	Decision
	// Source is where a link came from.
	Source string `json:"source,omitempty"`

	// From, Query and Links describe a text that the agent was shown.
	From  Origin `json:"from,omitempty"`
	Query string `json:"query,omitempty"`
	Links int    `json:"links,omitempty"`

	// By, Scope and Expires describe an answer.
	By      string    `json:"by,omitempty"`
	Scope   Scope     `json:"scope,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
}

// An EventKind says what happened. Later versions may add more.
type EventKind string

// The kinds of event.
const (
	EventDecision EventKind = "decision"
	EventApproved EventKind = "approved"
	EventRefused  EventKind = "refused"
	EventRevoked  EventKind = "revoked"
	EventSeen     EventKind = "seen"
)

// A LogFilter selects events. Its zero fields select everything.
type LogFilter struct {
	Run, Agent string
	// Host selects a host and its subdomains.
	Host string
	// Outcome selects decisions. In observe mode it goes by [Decision.Would].
	Outcome Outcome
	// Since is inclusive and Until exclusive.
	Since, Until time.Time
	// After selects the events that were logged after the one with this cursor.
	After       string
	NewestFirst bool
}

// Validate reports an outcome or a host for which [Host.Log] would fail.
func (f LogFilter) Validate() error {
	_, _, err := f.query()
	return err
}

// Log yields the events that match f, oldest first. An error ends the sequence.
func (h *Host) Log(ctx context.Context, f LogFilter) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		for entry, err := range h.entries(ctx, f) {
			var e Event
			if err == nil {
				e, err = decodeEvent(entry)
			}
			if !yield(e, err) || err != nil {
				return
			}
		}
	}
}

// PurgeLog deletes the events from before a time at once, and returns how many
// there were. The zero time means those that are older than log_retention.
func (h *Host) PurgeLog(ctx context.Context, before time.Time) (int, error) {
	s, err := h.acquire()
	if err != nil {
		return 0, err
	}
	defer s.release()
	purger, ok := h.store.(cache.Purger)
	if !ok {
		return 0, errors.New("this store cannot purge its log: it is no cache.Purger")
	}
	if before.IsZero() {
		before = h.now().Add(-s.LogRetention)
	}
	h.events.Flush()
	return purger.Purge(ctx, before)
}

func (h *Host) entries(ctx context.Context, f LogFilter) iter.Seq2[cache.Entry, error] {
	return func(yield func(cache.Entry, error) bool) {
		query, domain, err := f.query()
		if err != nil {
			yield(cache.Entry{}, err)
			return
		}
		h.events.Flush()
		for entry, err := range h.store.Log(ctx, query) {
			if err != nil {
				yield(entry, fmt.Errorf("reading the log: %w", err))
				return
			}
			if (domain == "" || isUnder(entry, domain)) && !yield(entry, nil) {
				return
			}
		}
	}
}

// isUnder reports whether an entry is about domain or one of its subdomains. A
// damaged one is, so that whoever reads it says so.
func isUnder(entry cache.Entry, domain string) bool {
	var e struct{ Host string }
	return entry.Site == domain || json.Unmarshal(entry.Data, &e) != nil || strings.HasSuffix("."+e.Host, "."+domain)
}

func decodeEvent(entry cache.Entry) (Event, error) {
	e := Event{Cursor: entry.Cursor}
	if err := json.Unmarshal(entry.Data, &e); err != nil {
		return Event{}, fmt.Errorf("reading the log: %w", err)
	}
	return e, nil
}

// query returns what the store can select by, and the host to select after that.
func (f LogFilter) query() (q cache.Query, domain string, err error) {
	q = cache.Query{
		Labels: cache.Labels{Run: f.Run, Agent: f.Agent, Outcome: string(f.Outcome)},
		Since:  f.Since, Until: f.Until, After: f.After, NewestFirst: f.NewestFirst,
	}
	if f.Outcome != "" && f.Outcome != Allow && f.Outcome != Block && f.Outcome != Ask {
		return q, "", fmt.Errorf("the outcome is allow, block or ask, not %q", f.Outcome)
	}
	if f.Host == "" {
		return q, "", nil
	}
	u, err := weburl.Parse(f.Host)
	if err != nil {
		return q, "", fmt.Errorf("host %q: %w", f.Host, err)
	}
	// A public suffix, such as github.io, spans many sites.
	if below, err := weburl.Parse("a." + u.Host); err != nil || below.Site() == u.Site() {
		q.Site = u.Site()
	}
	return q, u.Host, nil
}

// log logs a decision.
func (c *check) log(d Decision, verdicts []rules.Verdict) {
	r := &c.request
	e := &Event{
		Kind: EventDecision, Decision: d, Source: c.facts.Source, VendorCalls: c.vendorCalls,
		Agent: clip(r.Agent), Run: clip(r.Run), Method: clip(r.Method), Action: Action(clip(r.Action)),
	}
	c.host.append(c.setup, e, r.URL, verdicts)
}

func clip(name string) string { return name[:min(len(name), maxName)] }

// logAnswer logs what a person did, and does not leave it in a buffer.
func (h *Host) logAnswer(a Approval) {
	s, err := h.acquire()
	if err != nil {
		return
	}
	defer s.release()
	e := &Event{
		Kind: EventKind(a.Status), Run: a.Run, Method: a.Method, Action: a.Action,
		Decision: Decision{URL: a.URL, Code: a.Code, Approval: a.ID},
		By:       a.By, Scope: a.Scope, Expires: a.Expires,
	}
	if len(a.Agents) > 0 {
		e.Agent = a.Agents[0]
	}
	u, _ := weburl.Parse(a.URL) // if it fails, the event merely lacks its host
	h.append(s, e, u, nil)
	h.events.Flush()
}

// append logs an event about u, which may be nil, and takes e over. The verdicts
// come apart from it, since a decision's own belong to the caller.
func (h *Host) append(s *setup, e *Event, u *weburl.URL, verdicts []rules.Verdict) {
	e.Time, e.Verdicts = h.now().UTC(), []Verdict{}
	labels := cache.Labels{Run: e.Run, Agent: e.Agent, Outcome: string(cmp.Or(e.Would, e.Outcome))}
	if u != nil {
		e.Host, e.URL, labels.Site = u.Host, u.Masked(), u.Site()
	}
	h.events.Add(audit.Event{Time: e.Time, Labels: labels, Retention: s.LogRetention, Value: e, Verdicts: verdicts})
}
