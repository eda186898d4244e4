package host

import (
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"
	"time"

	"github.com/belay/belay/internal/fakevendor"
)

const benchURL = "https://docs.example.com/guide/getting-started/install?lang=en&page=2"

func openForBench(tb testing.TB, config string) *Host {
	h, err := Open(tb.Context(), Options{Config: "store = 'memory'\n" + config})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { h.Close() })
	return h
}

func mustAllow(tb testing.TB, h *Host, url string, cached bool) {
	if d := h.Check(tb.Context(), Request{URL: url}); d.Outcome != Allow || d.Cached != cached {
		tb.Errorf("got %+v", d)
	}
}

// BenchmarkCheck compares a logged check on the memory store, through both
// offline authorities, with net/url's parse and print of the same URL.
func BenchmarkCheck(b *testing.B) {
	b.Run("yardstick", func(b *testing.B) {
		for b.Loop() {
			if u, err := url.Parse(benchURL); err != nil || u.String() != benchURL {
				b.Fatal(u, err)
			}
		}
	})
	b.Run("cached", func(b *testing.B) {
		h := openForBench(b, "")
		mustAllow(b, h, benchURL, false)
		for b.Loop() {
			mustAllow(b, h, benchURL, true)
		}
	})
	b.Run("uncached", func(b *testing.B) {
		h := openForBench(b, "")
		mustAllow(b, h, benchURL, false)
		for i := 0; b.Loop(); i++ {
			mustAllow(b, h, benchURL+strconv.Itoa(i), false)
		}
	})
}

// BenchmarkSlowVendor reports the process's peak resident memory, on Linux, over
// 1,000 concurrent checks against a vendor that takes 200 ms. Run it alone.
func BenchmarkSlowVendor(b *testing.B) {
	vendor := exec.CommandContext(b.Context(), os.Args[0])
	vendor.Env = append(os.Environ(), slowVendorVariable+"=1")
	_, errIn := vendor.StdinPipe()
	stdout, errOut := vendor.StdoutPipe()
	if err := errors.Join(errIn, errOut, vendor.Start()); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = vendor.Wait() }) // the context's end has killed it
	var endpoint string
	if _, err := fmt.Fscanln(stdout, &endpoint); err != nil {
		b.Fatal(err)
	}
	b.Setenv("BENCH_KEY", "bench-key")
	h := openForBench(b, fmt.Sprintf("[authorities.kovrex]\nendpoint = %q\nkey_env = 'BENCH_KEY'\ncalls_per_minute = 1_000_000", endpoint))

	for round := 0; b.Loop(); round++ {
		sideBySide(1000, func(i int) { mustAllow(b, h, fmt.Sprintf("%s&round=%d&n=%d", benchURL, round, i), false) })
	}
	b.ReportMetric(statusMB(b, "VmHWM"), "peak-MB")
}

// slowVendorVariable makes the test binary a vendor, whose memory is then not counted.
const slowVendorVariable = "BELAY_TEST_SLOW_VENDOR"

// serveSlowVendor prints its address, and serves until its input ends.
func serveSlowVendor() {
	vendor := fakevendor.NewKovrex("bench-key")
	reply := fakevendor.KovrexVerdict("SAFE")
	reply.Delay = 200 * time.Millisecond
	vendor.Always(&reply)
	fmt.Println(httptest.NewServer(vendor).URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// BenchmarkLongLife reports resident memory, on Linux, at each quarter of
// 1,000,000 distinct URLs and 200 reloads. Run it alone, with -benchtime 1x.
func BenchmarkLongLife(b *testing.B) {
	const urls, reloads = 1_000_000, 200
	for b.Loop() {
		goroutines := runtime.NumGoroutine()
		h := openForBench(b, "")
		for i := 1; i <= urls; i++ {
			mustAllow(b, h, benchURL+strconv.Itoa(i), false)
			if i%(urls/4) == 0 {
				debug.FreeOSMemory()
				b.ReportMetric(statusMB(b, "VmRSS"), fmt.Sprintf("MB-at-%dk", i/1000))
			}
			if i%(urls/reloads) == 0 {
				if err := h.Reload(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		}
		h.Close()
		b.ReportMetric(float64(runtime.NumGoroutine()-goroutines), "goroutines-left")
	}
}

func statusMB(b *testing.B, field string) float64 {
	status, _ := os.ReadFile("/proc/self/status")
	match := regexp.MustCompile(field + `:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		b.Skip("resident memory is read from /proc")
	}
	kB, _ := strconv.ParseFloat(string(match[1]), 64)
	return kB * 1024 / 1e6
}
