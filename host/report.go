package host

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

// A Report sums up decisions. It counts each by the outcome that enforcing
// gives, so in observe mode it shows what enforcing would have stopped.
type Report struct {
	Outcomes
	// Observed is how many of the stops observe mode let through.
	Observed int `json:"observed"`
	// Lookups is how many decisions needed verdicts, and CacheHits how many of
	// them found all in the cache.
	Lookups     int `json:"lookups"`
	CacheHits   int `json:"cache_hits"`
	VendorCalls int `json:"vendor_calls"`

	// These count the stops, blocks and asks alike, largest first.
	ByAgent    []Count `json:"by_agent"`
	BySite     []Count `json:"by_site"`
	ByPageType []Count `json:"by_page_type"`
	ByCode     []Count `json:"by_code"`
	// Suggestions are the allow patterns that would remove the most stops. A host
	// that was ever unsafe, listed or refused is never among them.
	Suggestions []Count `json:"suggestions"`

	// Hours holds each hour that has a decision, oldest first.
	Hours []Hour `json:"hours"`
}

// Outcomes counts decisions.
type Outcomes struct {
	Allow int `json:"allow"`
	Block int `json:"block"`
	Ask   int `json:"ask"`
}

func (o *Outcomes) add(outcome Outcome) {
	switch outcome {
	case Allow:
		o.Allow++
	case Block:
		o.Block++
	case Ask:
		o.Ask++
	}
}

// An Hour is the decisions of one hour.
type Hour struct {
	Start time.Time `json:"start"`
	Outcomes
}

// A Count is a number of stops that have something in common.
type Count struct {
	Name  string `json:"name"`
	Stops int    `json:"stops"`
}

// Report sums up the decisions that match f.
func (h *Host) Report(ctx context.Context, f LogFilter) (Report, error) {
	s := summary{
		agents: counts{}, sites: counts{}, pageTypes: counts{}, codes: counts{},
		hours: map[time.Time]Hour{}, noise: noise{},
	}
	for entry, err := range h.entries(ctx, f) {
		if err == nil {
			err = s.add(entry)
		}
		if err != nil {
			return Report{}, err
		}
	}
	s.ByAgent, s.BySite = s.agents.ranked(), s.sites.ranked()
	s.ByPageType, s.ByCode = s.pageTypes.ranked(), s.codes.ranked()
	s.Suggestions = s.noise.suggestions()
	s.Hours = slices.AppendSeq([]Hour{}, maps.Values(s.hours))
	slices.SortFunc(s.Hours, func(a, b Hour) int { return a.Start.Compare(b.Start) })
	return s.Report, nil
}

type summary struct {
	Report
	agents, sites, pageTypes, codes counts
	hours                           map[time.Time]Hour
	noise                           noise
}

// add does not decode an allow, which most entries are.
func (s *summary) add(entry cache.Entry) error {
	outcome := Outcome(entry.Outcome) // only a decision has one
	if outcome != "" {
		s.countDecision(outcome, entry.Time, skimOf(entry.Data))
	}
	if outcome == Allow {
		return nil
	}
	e, err := decodeEvent(entry)
	if err != nil {
		return err
	}
	if e.Kind == EventDecision {
		s.countStop(e, entry.Site)
	}
	if u, err := weburl.Parse(e.URL); err == nil && (e.Kind == EventDecision || e.Kind == EventRefused) {
		s.noise.add(u, e)
	}
	return nil
}

func (s *summary) countDecision(outcome Outcome, at time.Time, d skim) {
	s.Outcomes.add(outcome)
	start := at.UTC().Truncate(time.Hour)
	hour := s.hours[start]
	hour.Start = start
	hour.add(outcome)
	s.hours[start] = hour

	s.VendorCalls += d.vendorCalls()
	if d.hasVerdicts {
		s.Lookups++
	}
	if d.cached() {
		s.CacheHits++
	}
}

func (s *summary) countStop(e Event, site string) {
	if e.Would != "" {
		s.Observed++
	}
	s.agents[e.Agent]++
	s.codes[string(e.Code)]++
	if site != "" {
		s.sites[site]++
	}
	if i := slices.IndexFunc(e.Verdicts, func(v Verdict) bool { return v.Verdict == abi.Restricted }); i >= 0 {
		s.pageTypes[e.Verdicts[i].PageType]++
	}
}

type counts map[string]int

func (c counts) ranked() []Count {
	ranked := make([]Count, 0, len(c))
	for name, stops := range c {
		ranked = append(ranked, Count{name, stops})
	}
	slices.SortFunc(ranked, func(a, b Count) int {
		return cmp.Or(b.Stops-a.Stops, strings.Compare(a.Name, b.Name))
	})
	return ranked
}
