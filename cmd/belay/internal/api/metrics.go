package api

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/belay/belay/host"
)

// stateLife bounds the work that /metrics, which needs no token, can give the store.
const stateLife = time.Second

// buckets are the upper bounds, in seconds, of the latency histogram.
var buckets = [...]float64{0.0001, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 1, 2.5, 5, 10}

// counters are what one server has decided since it started.
type counters struct {
	mu                 sync.Mutex
	decisions          map[decisionKind]int
	lookups, cacheHits int

	timed   int
	seconds float64
	within  [len(buckets)]int
}

type decisionKind struct {
	outcome, would host.Outcome
	code           host.Code
}

func (c *counters) count(d host.Decision, took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.decisions[decisionKind{d.Outcome, d.Would, d.Code}]++
	if len(d.Verdicts) > 0 {
		c.lookups++
	}
	if d.Cached {
		c.cacheHits++
	}
	c.timed++
	c.seconds += took.Seconds()
	for i, bound := range buckets {
		if took.Seconds() <= bound {
			c.within[i]++
		}
	}
}

func (c *counters) text() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var w strings.Builder
	decisions := family(&w, "belay_decisions_total", "counter", "Decisions by outcome and code. In observe mode, would is what enforcing gives.")
	for _, k := range slices.SortedFunc(maps.Keys(c.decisions), compareKinds) {
		decisions(fmt.Sprintf(`{outcome=%q,code=%q,would=%q}`, k.outcome, k.code, k.would), c.decisions[k])
	}
	family(&w, "belay_lookups_total", "counter", "Decisions that needed verdicts.")("", c.lookups)
	family(&w, "belay_cache_hits_total", "counter", "Decisions that found every verdict in the cache.")("", c.cacheHits)

	latency := family(&w, "belay_check_duration_seconds", "histogram", "Time to decide, less any wait for a person.")
	for i, bound := range buckets {
		latency(fmt.Sprintf(`_bucket{le="%g"}`, bound), c.within[i])
	}
	latency(`_bucket{le="+Inf"}`, c.timed)
	latency("_sum", c.seconds)
	latency("_count", c.timed)
	return w.String()
}

func compareKinds(a, b decisionKind) int {
	return cmp.Or(cmp.Compare(a.outcome, b.outcome), cmp.Compare(a.code, b.code), cmp.Compare(a.would, b.would))
}

// family starts a metric in Prometheus's text format, and returns the way to
// add a sample to it.
func family(w io.Writer, name, kind, help string) (sample func(suffix string, value any)) {
	fmt.Fprintf(w, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
	return func(suffix string, value any) { fmt.Fprintf(w, "%s%s %v\n", name, suffix, value) }
}

// gauges are the state that all servers on a store share, as last read.
type gauges struct {
	mu   sync.Mutex
	read time.Time
	last string
}

func (g *gauges) text(ctx context.Context, h *host.Host) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.read) > stateLife {
		g.last, g.read = readGauges(context.WithoutCancel(ctx), h), time.Now()
	}
	return g.last
}

// readGauges leaves out what a failing store cannot tell, since a zero would
// read as good news.
func readGauges(ctx context.Context, h *host.Host) string {
	var w strings.Builder
	health, healthErr := h.Health(ctx)
	approvals, err := h.Approvals(ctx)
	up := healthErr == nil && err == nil && health.StoreError == ""
	family(&w, "belay_store_up", "gauge", "Whether the store can be read and written.")("", bit(up))
	family(&w, "belay_reload_failed", "gauge", "Whether the latest reload failed.")("", bit(health.ReloadError != ""))
	if !up {
		return w.String()
	}
	pending := slices.DeleteFunc(approvals, func(a host.Approval) bool { return a.Status != host.StatusPending })
	family(&w, "belay_pending_approvals", "gauge", "Requests that wait for a person.")("", len(pending))

	perAuthority := func(name, help string, value func(host.AuthorityHealth) int) {
		sample := family(&w, name, "gauge", help)
		for _, a := range health.Authorities {
			sample(fmt.Sprintf("{authority=%q}", a.Name), value(a))
		}
	}
	perAuthority("belay_breaker_open", "Whether calls to the authority are paused.",
		func(a host.AuthorityHealth) int { return bit(!a.PausedUntil.IsZero()) })
	perAuthority("belay_authority_failures", "The authority's failures in a row.",
		func(a host.AuthorityHealth) int { return a.Failures })
	perAuthority("belay_vendor_calls_today", "Calls to the authority's vendor since midnight UTC.",
		func(a host.AuthorityHealth) int { return a.CallsToday })
	return w.String()
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

func (s *Server) metrics(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = io.WriteString(w, s.counters.text()+s.gauges.text(r.Context(), s.Host)) // a scraper that left needs no error
}
