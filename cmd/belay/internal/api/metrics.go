package api

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/belay/belay/host"
)

// stateLife bounds the work that /metrics, which needs no token, can give the store.
const stateLife = time.Second

// metrics count what one server has decided since it started.
type metrics struct {
	http.Handler
	decisions          *prometheus.CounterVec
	lookups, cacheHits prometheus.Counter
	duration           prometheus.Histogram
}

func newMetrics(h *host.Host) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(&gauges{host: h})
	with := promauto.With(registry)
	return &metrics{
		Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		decisions: with.NewCounterVec(prometheus.CounterOpts{
			Name: "belay_decisions_total", Help: "Decisions by outcome and code. In observe mode, would is what enforcing gives.",
		}, []string{"outcome", "code", "would"}),
		lookups:   with.NewCounter(prometheus.CounterOpts{Name: "belay_lookups_total", Help: "Decisions that needed verdicts."}),
		cacheHits: with.NewCounter(prometheus.CounterOpts{Name: "belay_cache_hits_total", Help: "Decisions that found every verdict in the cache."}),
		duration: with.NewHistogram(prometheus.HistogramOpts{
			Name: "belay_check_duration_seconds", Help: "Time to decide, less any wait for a person.",
			Buckets: []float64{0.0001, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 1, 2.5, 5, 10},
		}),
	}
}

func (m *metrics) count(d host.Decision, took time.Duration) {
	m.decisions.WithLabelValues(string(d.Outcome), string(d.Code), string(d.Would)).Inc()
	if len(d.Verdicts) > 0 {
		m.lookups.Inc()
	}
	if d.Cached {
		m.cacheHits.Inc()
	}
	m.duration.Observe(took.Seconds())
}

// gauges are the state that all servers on a store share, as last read.
type gauges struct {
	host *host.Host
	mu   sync.Mutex
	read time.Time
	last []prometheus.Metric
}

// Describe names nothing, since which gauges there are depends on the store.
func (*gauges) Describe(chan<- *prometheus.Desc) {}

func (g *gauges) Collect(out chan<- prometheus.Metric) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.read) > stateLife {
		g.last, g.read = readGauges(context.Background(), g.host), time.Now()
	}
	for _, m := range g.last {
		out <- m
	}
}

// readGauges leaves out what a failing store cannot tell, since a zero would
// read as good news.
func readGauges(ctx context.Context, h *host.Host) (all []prometheus.Metric) {
	add := func(name, help string, value int, labels prometheus.Labels) {
		all = append(all, prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), prometheus.GaugeValue, float64(value)))
	}
	health, healthErr := h.Health(ctx)
	approvals, err := h.Approvals(ctx)
	up := healthErr == nil && err == nil && health.StoreError == ""
	add("belay_store_up", "Whether the store can be read and written.", bit(up), nil)
	add("belay_reload_failed", "Whether the latest reload failed.", bit(health.ReloadError != ""), nil)
	if !up {
		return all
	}
	pending := slices.DeleteFunc(approvals, func(a host.Approval) bool { return a.Status != host.StatusPending })
	add("belay_pending_approvals", "Requests that wait for a person.", len(pending), nil)
	for _, a := range health.Authorities {
		labels := prometheus.Labels{"authority": a.Name}
		add("belay_breaker_open", "Whether calls to the authority are paused.", bit(!a.PausedUntil.IsZero()), labels)
		add("belay_authority_failures", "The authority's failures in a row.", a.Failures, labels)
		add("belay_vendor_calls_today", "Calls to the authority's vendor since midnight UTC.", a.CallsToday, labels)
	}
	return all
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}
