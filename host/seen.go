package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/belay/belay/host/internal/links"
	"github.com/belay/belay/host/internal/provenance"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
)

// MaxSighting is how many bytes of a [Sighting]'s text are read.
const MaxSighting = links.MaxText

// maxQuery bounds the work of telling a result from an echo.
const maxQuery = 64 << 10

// A Sighting is a text that an agent was shown. Only a harness may report one:
// a model that could would give any link provenance.
type Sighting struct {
	From Origin `json:"from"`
	// Text is prose, Markdown, HTML or JSON.
	Text string `json:"text"`
	// Query is what the agent searched for, or asked about a page. A link that
	// only echoes it does not count.
	Query string `json:"query,omitempty"`
	// Page is the URL of a text [FromPage]. With it, relative links count too,
	// but no link does unless the run was allowed to open the page.
	Page string `json:"page,omitempty"`

	// If empty, Agent and Run come from the context. A run is required.
	Agent string `json:"agent,omitempty"`
	Run   string `json:"run,omitempty"`
}

// An Origin says who showed a text to an agent.
type Origin string

// The origins. Only a user can name a whole site.
const (
	FromUser   Origin = "user"
	FromSearch Origin = "search"
	FromPage   Origin = "page"
)

// Validate reports what [Host.Seen] would refuse, apart from a missing run.
func (s Sighting) Validate() error {
	switch {
	case s.From != FromUser && s.From != FromSearch && s.From != FromPage:
		return fmt.Errorf("a text comes from user, search or page, not from %q", clip(string(s.From)))
	case s.Page != "" && s.From != FromPage:
		return fmt.Errorf("a text from %s has no page", s.From)
	case len(s.Query) > maxQuery:
		return errors.New("the query is longer than 64 KiB")
	}
	if _, err := s.page(); err != nil {
		return fmt.Errorf("the page: %w", err)
	}
	return Request{Agent: s.Agent, Run: s.Run}.Validate()
}

func (s Sighting) page() (*weburl.URL, error) {
	if s.Page == "" {
		return nil, nil
	}
	return weburl.Parse(s.Page)
}

// Seen gives provenance to the links in a text, for the next 24 hours of its
// run, and returns how many links and sites counted. A search is logged.
func (h *Host) Seen(ctx context.Context, s Sighting) (int, error) {
	agent, run := FromContext(ctx)
	s.Agent, s.Run = cmp.Or(s.Agent, agent), cmp.Or(s.Run, run)
	if err := s.Validate(); err != nil {
		return 0, err
	}
	setup, err := h.acquire()
	if err != nil {
		return 0, err
	}
	defer setup.release()

	page, _ := s.page() // validated above
	count, err := provenance.Record(ctx, h.store, provenance.Sighting{
		Run: s.Run, From: provenance.From(s.From), Text: s.Text, Query: s.Query, Page: page,
	})
	if err != nil {
		return 0, fmt.Errorf("recording links: %w", err)
	}
	// A page is in the log already, as a decision.
	if s.From == FromSearch || s.From == FromUser && count > 0 {
		e := &Event{Kind: EventSeen, Agent: s.Agent, Run: s.Run, From: s.From, Query: weburl.MaskText(s.Query), Links: count}
		h.append(setup, e, nil, nil)
	}
	return count, nil
}

// Inherit lets a sub-agent's run open whatever its parent's run has seen, or
// sees in the next 24 hours. Nothing flows back to the parent.
func (h *Host) Inherit(ctx context.Context, run, parent string) error {
	setup, err := h.acquire()
	if err != nil {
		return err
	}
	defer setup.release()
	return provenance.Inherit(ctx, h.store, run, parent)
}

// source says in words where the run got the link from, or nothing.
func (c *check) source(ctx context.Context) (string, error) {
	r := &c.request
	if r.Redirect == nil {
		return provenance.Source(ctx, c.host.store, r.Run, r.URL, c.policy.Provenance == rules.ProvenanceLinks)
	}
	if from, err := weburl.Parse(r.Redirect.From); err == nil {
		return "a redirect from " + from.Host, nil
	}
	return "a redirect", nil
}

// noteOpened lets the links on an allowed page count. If that fails they merely
// do not, so the decision stands.
func (c *check) noteOpened(ctx context.Context, outcome rules.Outcome) {
	r := &c.request
	if outcome != rules.Allowed || c.policy.Provenance != rules.ProvenanceLinks || r.Run == "" || r.Resource || r.DryRun {
		return
	}
	if err := provenance.Opened(ctx, c.host.store, r.Run, r.URL); err != nil {
		c.host.log.Warn("the links on a page will have no provenance", "host", r.URL.Host, "error", err)
	}
}
