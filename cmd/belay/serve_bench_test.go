package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/belay/belay/cmd/belay/internal/servertest"
)

// BenchmarkServe has 30 agents call a belay serve process over loopback, each on
// a connection that it keeps. Bursts of /healthz and of cached checks take
// turns, so that a noisy machine slows both. Every check is logged.
func BenchmarkServe(b *testing.B) {
	for _, kind := range []string{"memory", "sqlite", "redis"} {
		b.Run(kind, func(b *testing.B) {
			store := kind
			if kind == "redis" {
				store = startRedis(b, "everysec").url()
			}
			l := &load{b: b, url: startNode(b, fmt.Sprintf("store = %q", store)).process.url}
			l.client.Transport = &http.Transport{MaxIdleConnsPerHost: fleetAgents}
			l.burst(l.check(`"outcome":"allow"`))

			var bare, cached time.Duration
			for b.Loop() {
				bare += l.burst(func(int64) { l.call(http.MethodGet, "/healthz", "", "ok") })
				cached += l.burst(l.check(`"cached":true,"verdicts"`))
			}
			calls := float64(b.N * burstCalls)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(calls/bare.Seconds(), "healthz/s")
			b.ReportMetric(calls/cached.Seconds(), "checks/s")
			b.ReportMetric(bare.Seconds()/cached.Seconds(), "ratio")
		})
	}
}

const (
	burstCalls = 10_000
	cachedURLs = 1000
)

type load struct {
	b      *testing.B
	url    string
	client http.Client
}

func (l *load) burst(call func(i int64)) time.Duration {
	began := time.Now()
	var next atomic.Int64
	together(fleetAgents, func(int) {
		for i := next.Add(1); i <= burstCalls && !l.b.Failed(); i = next.Add(1) {
			call(i)
		}
	})
	return time.Since(began)
}

func (l *load) check(want string) func(int64) {
	return func(i int64) {
		l.call(http.MethodPost, "/v1/check", fmt.Sprintf(`{"url":"https://go.dev/doc/page%d"}`, i%cachedURLs), want)
	}
}

func (l *load) call(method, path, body, want string) {
	req, _ := http.NewRequest(method, l.url+path, strings.NewReader(body))
	req.Header.Set("Authorization", "Bearer "+servertest.Agent)
	resp, err := l.client.Do(req)
	if err != nil {
		l.b.Error(err)
		return
	}
	defer resp.Body.Close()
	if reply, err := io.ReadAll(resp.Body); !bytes.Contains(reply, []byte(want)) {
		l.b.Errorf("got %s, %v", reply, err)
	}
}
