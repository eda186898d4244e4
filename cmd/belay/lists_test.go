package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// BenchmarkCheckWithAMillionListed times whole processes that check a cached
// URL, by turns with and without the list, and reports the ratio of the medians.
func BenchmarkCheckWithAMillionListed(b *testing.B) {
	plain, listed := b.TempDir(), b.TempDir()
	var hosts []byte
	for i := range 1_000_000 {
		hosts = fmt.Appendf(hosts, "0.0.0.0 host%d.test\n", i)
	}
	for name, content := range map[string][]byte{"hosts": hosts, "belay.toml": []byte(`lists.big.source = "hosts"`)} {
		if err := os.WriteFile(filepath.Join(listed, name), content, 0o600); err != nil {
			b.Fatal(err)
		}
	}
	check := func(home string) float64 {
		cmd := exec.Command("belay", "check", "https://go.dev/doc/")
		cmd.Env = append(os.Environ(), "BELAY_HOME="+home)
		start := time.Now()
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
		return time.Since(start).Seconds() * 1000
	}
	check(plain) // these two compile, index and fill the cache
	check(listed)
	var without, with []float64
	for b.Loop() {
		without, with = append(without, check(plain)), append(with, check(listed))
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	b.ReportMetric(median(without), "ms-without")
	b.ReportMetric(median(with), "ms-with")
	b.ReportMetric(median(with)/median(without), "ratio")
}
