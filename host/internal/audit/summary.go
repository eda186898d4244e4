package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/sdk/abi"
)

// A Summary counts decisions by the outcome that enforcing gives. Its zero value
// is empty.
type Summary struct {
	Outcomes                        Outcomes
	Observed                        int
	Lookups, CacheHits, VendorCalls int
	// These count the stops.
	Agents, Sites, PageTypes, Codes Counts

	hours map[time.Time]Outcomes
	hosts map[string]*hostStops
}

// Outcomes counts decisions.
type Outcomes struct{ Allow, Block, Ask int }

func (o *Outcomes) add(outcome rules.Outcome) {
	switch outcome {
	case rules.Allowed:
		o.Allow++
	case rules.Blocked:
		o.Block++
	case rules.Asked:
		o.Ask++
	}
}

// An event is as much of a logged one as a summary reads.
type event struct {
	Kind        string     `json:"event"`
	URL         string     `json:"url"`
	Would       string     `json:"would"`
	Code        rules.Code `json:"code"`
	Strikes     int        `json:"strikes"`
	Cached      bool       `json:"cached"`
	VendorCalls int        `json:"vendor_calls"`
	Verdicts    []verdict  `json:"verdicts"`
}

type verdict struct {
	Verdict  abi.Verdict `json:"verdict"`
	PageType string      `json:"page_type"`
}

// Add takes one entry of the log into account.
func (s *Summary) Add(entry cache.Entry) error {
	var e event
	if err := json.Unmarshal(entry.Data, &e); err != nil {
		return fmt.Errorf("reading the log: %w", err)
	}
	outcome := rules.Outcome(entry.Outcome) // only a decision has one
	stop := outcome == rules.Blocked || outcome == rules.Asked
	if outcome != "" {
		s.countDecision(outcome, entry.Time, &e)
	}
	if stop {
		s.countStop(entry.Labels, &e)
	}
	if stop || e.Kind == rules.StatusRefused {
		s.noteHost(&e)
	}
	return nil
}

func (s *Summary) countDecision(outcome rules.Outcome, at time.Time, e *event) {
	s.Outcomes.add(outcome)
	if s.hours == nil {
		s.hours = map[time.Time]Outcomes{}
	}
	start := at.UTC().Truncate(time.Hour)
	hour := s.hours[start]
	hour.add(outcome)
	s.hours[start] = hour

	s.VendorCalls += e.VendorCalls
	if len(e.Verdicts) > 0 {
		s.Lookups++
	}
	if e.Cached {
		s.CacheHits++
	}
}

func (s *Summary) countStop(labels cache.Labels, e *event) {
	if e.Would != "" {
		s.Observed++
	}
	s.Agents.add(labels.Agent)
	s.Codes.add(string(e.Code))
	if labels.Site != "" {
		s.Sites.add(labels.Site)
	}
	if i := slices.IndexFunc(e.Verdicts, func(v verdict) bool { return v.Verdict == abi.Restricted }); i >= 0 {
		s.PageTypes.add(e.Verdicts[i].PageType)
	}
}

// An Hour is the decisions of one hour.
type Hour struct {
	Start time.Time
	Outcomes
}

// Hours returns each hour that has a decision, oldest first.
func (s *Summary) Hours() []Hour {
	var hours []Hour
	for _, start := range slices.SortedFunc(maps.Keys(s.hours), time.Time.Compare) {
		hours = append(hours, Hour{start, s.hours[start]})
	}
	return hours
}

// Counts are stops by something that they have in common.
type Counts map[string]int

func (c *Counts) add(name string) {
	if *c == nil {
		*c = Counts{}
	}
	(*c)[name]++
}

// A Count is one entry of [Counts].
type Count struct {
	Name  string
	Stops int
}

// Ranked returns the counts, largest first.
func (c Counts) Ranked() []Count {
	ranked := make([]Count, 0, len(c))
	for name, stops := range c {
		ranked = append(ranked, Count{name, stops})
	}
	slices.SortFunc(ranked, func(a, b Count) int {
		return cmp.Or(b.Stops-a.Stops, strings.Compare(a.Name, b.Name))
	})
	return ranked
}
