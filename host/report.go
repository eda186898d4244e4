package host

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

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

// Summarize reports on the decisions among events, as [Host.Log] yields them.
func Summarize(events iter.Seq2[Event, error]) (Report, error) {
	s := summary{
		agents: counts{}, sites: counts{}, pageTypes: counts{}, codes: counts{},
		hours: map[time.Time]Hour{}, noise: noise{},
	}
	for e, err := range events {
		if err != nil {
			return Report{}, err
		}
		s.add(e)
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

func (s *summary) add(e Event) {
	if e.Kind == EventDecision {
		s.count(e)
	}
	stopped := e.Kind == EventDecision && e.enforced() != Allow
	if !stopped && e.Kind != EventRefused {
		return
	}
	u, err := weburl.Parse(e.URL)
	if err == nil {
		s.noise.add(u, e)
	}
	if stopped && err == nil {
		s.sites[u.Site()]++
	}
}

func (s *summary) count(e Event) {
	outcome, start := e.enforced(), e.Time.Truncate(time.Hour)
	s.Outcomes.add(outcome)
	hour := s.hours[start]
	hour.Start = start
	hour.add(outcome)
	s.hours[start] = hour

	s.VendorCalls += e.VendorCalls
	if len(e.Verdicts) > 0 {
		s.Lookups++
	}
	if e.Cached {
		s.CacheHits++
	}
	if outcome == Allow {
		return
	}
	if e.Would != "" {
		s.Observed++
	}
	s.agents[e.Agent]++
	s.codes[string(e.Code)]++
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
