package host

import (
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

// log logs a decision. The event is made later, off the caller's path.
func (c *check) log(r rules.Result) {
	labels := cache.Labels{Run: clip(c.request.Run), Agent: clip(c.request.Agent), Outcome: string(r.Outcome)}
	c.host.append(c.setup, labels, c.request.URL, func() Event {
		e := Event{
			Kind: EventDecision, Decision: c.decision(r), Source: c.facts.Source, VendorCalls: c.vendorCalls,
			Method: clip(c.request.Method), Action: Action(clip(c.request.Action)),
		}
		if c.request.URL != nil {
			e.URL = c.request.URL.Masked()
		}
		return e
	})
}

func clip(name string) string { return name[:min(len(name), maxName)] }

// logAnswer logs what a person did, and does not leave it in a buffer.
func (h *Host) logAnswer(a Approval) {
	s, err := h.acquire()
	if err != nil {
		return
	}
	defer s.release()
	labels := cache.Labels{Run: a.Run}
	if len(a.Agents) > 0 {
		labels.Agent = a.Agents[0]
	}
	u, _ := weburl.Parse(a.Host) // if it fails, the event merely lacks its host
	h.append(s, labels, u, func() Event {
		return Event{
			Kind: EventKind(a.Status), Method: a.Method, Action: a.Action,
			Decision: Decision{URL: a.URL, Code: a.Code, Approval: a.ID, Verdicts: []Verdict{}},
			By:       a.By, Scope: a.Scope, Expires: a.Expires,
		}
	})
	h.events.Flush()
}

// append logs an event about u, which may be nil. It fills in the event's time,
// agent, run and host.
func (h *Host) append(s *setup, labels cache.Labels, u *weburl.URL, event func() Event) {
	now, host := h.now().UTC(), ""
	if u != nil {
		host, labels.Site = u.Host, u.Site()
	}
	h.events.Add(audit.Event{Time: now, Labels: labels, Retention: s.LogRetention, Value: func() any {
		e := event()
		e.Time, e.Agent, e.Run, e.Host = now, labels.Agent, labels.Run, host
		return &e
	}})
}
