package inbox

import (
	"net/http"
	"slices"
	"time"

	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/duration"
)

const latestEvents = 50

// A period is a span that the activity page can show.
type period struct {
	Key, Label string
	columns    int
	step       time.Duration
}

func periods() []period {
	return []period{
		{"1d", "24 hours", 24, time.Hour},
		{"7d", "7 days", 28, 6 * time.Hour},
		{"30d", "30 days", 30, duration.Day},
	}
}

type activity struct {
	host.Report
	Period  period
	Periods []period
	Chart   chart
	// Outcome is the one that Events are limited to, if any.
	Outcome host.Outcome
	Events  []host.Event
}

// activity is not kept live, since it reads the whole period's log.
func (in *inbox) activity(r *http.Request, p *page) (any, error) {
	p.Still = true
	a := activity{Periods: periods()}
	chosen := slices.IndexFunc(a.Periods, func(p period) bool { return p.Key == r.FormValue("period") })
	a.Period = a.Periods[max(0, chosen)]
	if outcome := host.Outcome(r.FormValue("outcome")); outcome == host.Block || outcome == host.Ask {
		a.Outcome = outcome
	}
	since := time.Now().Truncate(time.Hour).Add(time.Hour - time.Duration(a.Period.columns)*a.Period.step)

	var err error
	if a.Report, err = in.host.Report(r.Context(), host.LogFilter{Since: since}); err != nil {
		return nil, err
	}
	a.Chart = chartOf(a.Hours, since, a.Period)
	for e, err := range in.host.Log(r.Context(), host.LogFilter{Since: since, Outcome: a.Outcome, NewestFirst: true}) {
		if err != nil {
			return nil, err
		}
		if a.Events = append(a.Events, e); len(a.Events) == latestEvents {
			break
		}
	}
	return a, nil
}

// CacheShare returns the percentage of look-ups that the cache answered.
func (a activity) CacheShare() int { return 100 * a.CacheHits / max(1, a.Lookups) }

// A chart is stacked columns, 100 units high.
type chart struct {
	Columns []column
	Peak    int
}

type column struct {
	host.Outcomes
	Start  time.Time
	Slices []slice
}

type slice struct {
	Tone        tone
	Top, Height float64
}

func chartOf(hours []host.Hour, since time.Time, p period) chart {
	c := chart{Columns: make([]column, p.columns)}
	for _, hour := range hours {
		// Another server's clock may run ahead of ours.
		col := &c.Columns[min(p.columns-1, int(hour.Start.Sub(since)/p.step))]
		col.Allow, col.Block, col.Ask = col.Allow+hour.Allow, col.Block+hour.Block, col.Ask+hour.Ask
		c.Peak = max(c.Peak, col.Allow+col.Block+col.Ask)
	}
	for i := range c.Columns {
		col := &c.Columns[i]
		col.Start = since.Add(time.Duration(i) * p.step)
		col.stack(bad, col.Block, c.Peak)
		col.stack(warn, col.Ask, c.Peak)
		col.stack(good, col.Allow, c.Peak)
	}
	return c
}

// stack adds a slice on top. One stop among thousands of allows still shows.
func (c *column) stack(t tone, count, peak int) {
	if count == 0 {
		return
	}
	floor := 100.0
	if len(c.Slices) > 0 {
		floor = c.Slices[len(c.Slices)-1].Top
	}
	height := 1 + 97*float64(count)/float64(peak)
	c.Slices = append(c.Slices, slice{Tone: t, Top: floor - height, Height: height})
}

// A ranking is the first few of a report's counts.
type ranking struct {
	Title  string
	Counts []host.Count
}

// Rankings returns those that have anything to show.
func (a activity) Rankings() []ranking {
	all := []ranking{
		{"By reason", top(a.ByCode)}, {"By agent", top(a.ByAgent)}, {"By site", top(a.BySite)}, {"By page type", top(a.ByPageType)},
	}
	return slices.DeleteFunc(all, func(r ranking) bool { return len(r.Counts) == 0 })
}

func top(counts []host.Count) []host.Count { return counts[:min(len(counts), 6)] }

// Percent returns stops as a share of the largest count.
func (r ranking) Percent(stops int) int { return 100 * stops / r.Counts[0].Stops }
