package host

import (
	"context"
	"time"

	"github.com/belay/belay/host/internal/audit"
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
	var s audit.Summary
	for entry, err := range h.entries(ctx, f) {
		if err == nil {
			err = s.Add(entry)
		}
		if err != nil {
			return Report{}, err
		}
	}
	r := Report{
		Outcomes: Outcomes(s.Outcomes), Observed: s.Observed, Lookups: s.Lookups, CacheHits: s.CacheHits, VendorCalls: s.VendorCalls,
		ByAgent: countsOf(s.Agents.Ranked()), BySite: countsOf(s.Sites.Ranked()),
		ByPageType: countsOf(s.PageTypes.Ranked()), ByCode: countsOf(s.Codes.Ranked()),
		Suggestions: countsOf(s.Suggestions()), Hours: []Hour{},
	}
	for _, hour := range s.Hours() {
		r.Hours = append(r.Hours, Hour{hour.Start, Outcomes(hour.Outcomes)})
	}
	return r, nil
}

func countsOf(counts []audit.Count) []Count {
	all := make([]Count, len(counts))
	for i, c := range counts {
		all[i] = Count(c)
	}
	return all
}
