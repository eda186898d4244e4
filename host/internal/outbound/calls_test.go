package outbound

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/memory"
	"github.com/belay/belay/sdk/abi"
)

var get = abi.Request{Method: http.MethodGet, Path: "/check"}

// script is a vendor without a network, for tests on a fake clock. It answers
// with each of its replies in turn, then repeats the last. A reply is a status,
// and after a space its Retry-After.
type script struct {
	replies []string
	mu      sync.Mutex
	times   []time.Time
}

func (s *script) RoundTrip(*http.Request) (*http.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	status, wait, _ := strings.Cut(s.replies[min(len(s.times), len(s.replies)-1)], " ")
	s.times = append(s.times, time.Now())
	code, err := strconv.Atoi(status)
	if err != nil {
		return nil, errors.New(status)
	}
	w := httptest.NewRecorder()
	w.Header().Set("Retry-After", wait)
	w.WriteHeader(code)
	return w.Result(), nil
}

// client stands for one process.
func (s *script) client(quota Quota) *Client {
	return &Client{HTTP: &http.Client{Transport: s}, Endpoint: "https://vendor.test", MaxReply: 100, Quota: quota}
}

func send(c *Client, timeout time.Duration, r abi.Request) (abi.Response, Report, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	calls := c.Begin()
	reply, err := calls.Send(ctx, r)
	return reply, calls.Report(), err
}

func TestRetries(t *testing.T) {
	for _, c := range []struct {
		replies          string
		timeout          time.Duration
		status, attempts int
		wait             time.Duration
	}{
		{replies: "200", status: 200, attempts: 1},
		{replies: "503|502|200", status: 200, attempts: 3},
		{replies: "reset|200", status: 200, attempts: 2},
		{replies: "500", status: 500, attempts: 3},
		{replies: "reset", attempts: 3},
		{replies: "503", timeout: 100 * time.Millisecond, status: 503, attempts: 1},
		{replies: "400", status: 400, attempts: 1},
		{replies: "401 1", status: 401, attempts: 1},
		{replies: "403", status: 403, attempts: 1},
		{replies: "509", status: 509, attempts: 1},
		{replies: "429", status: 429, attempts: 1},
		{replies: "429 1|200", status: 200, attempts: 2},
		{replies: "429 0|200", status: 200, attempts: 2},
		{replies: "429 1", status: 429, attempts: 3, wait: time.Second},
		{replies: "429 2", timeout: 2 * time.Second, status: 429, attempts: 1, wait: 2 * time.Second},
		{replies: "429 9", timeout: time.Minute, status: 429, attempts: 1, wait: 9 * time.Second},
		{replies: "503 120", status: 503, attempts: 1, wait: 2 * time.Minute},
		{replies: "429 Sat, 01 Jan 2000 00:05:00 GMT", status: 429, attempts: 1, wait: 5 * time.Minute},
		{replies: "429 99999999999999999999999", status: 429, attempts: 1, wait: MaxPause},
		{replies: "429 1e999", status: 429, attempts: 1, wait: MaxPause},
		{replies: "429 -5", status: 429, attempts: 1},
		{replies: "429 NaN", status: 429, attempts: 1},
	} {
		t.Run(c.replies, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				vendor := &script{replies: strings.Split(c.replies, "|")}
				if c.timeout == 0 {
					c.timeout = 4 * time.Second
				}
				start := time.Now()
				reply, report, err := send(vendor.client(Quota{Store: memory.New(0)}), c.timeout, get)
				if reply.Status != c.status || (err == nil) != (c.status != 0) || len(vendor.times) != c.attempts || report.Wait != c.wait {
					t.Errorf("status %d, error %v, %d attempts, wait %v; want %+v", reply.Status, err, len(vendor.times), report.Wait, c)
				}
				if last := vendor.times[len(vendor.times)-1]; !last.Equal(time.Now()) || time.Since(start) >= c.timeout {
					t.Errorf("returned after %v, with the last attempt at %v", time.Since(start), last.Sub(start))
				}
			})
		})
	}
}

func TestExpectedStatusIsAnAnswer(t *testing.T) {
	vendor := &script{replies: []string{"503 60"}}
	r := get
	r.Expect = []int{503}
	reply, report, err := send(vendor.client(Quota{Store: memory.New(0)}), time.Minute, r)
	if err != nil || reply.Status != 503 || report.Wait != 0 || len(vendor.times) != 1 {
		t.Errorf("got %v, %v, %+v after %d attempts", reply, err, report, len(vendor.times))
	}
}

func TestRateLimitHoldsForAnyMinuteAcrossProcesses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		vendor := &script{replies: []string{"200"}}
		quota := Quota{Store: memory.New(0), PerMinute: 7}
		var wg sync.WaitGroup
		for i := range 300 {
			time.Sleep(time.Duration(i%13) * 170 * time.Millisecond)
			wg.Go(func() { _, _, _ = send(vendor.client(quota), 20*time.Second, get) })
		}
		wg.Wait()
		times := vendor.times
		slices.SortFunc(times, time.Time.Compare)
		for i := 7; i < len(times); i++ {
			if span := times[i].Sub(times[i-7]); span < time.Minute {
				t.Fatalf("8 requests within %v", span)
			}
		}
		if len(times) < 35 {
			t.Errorf("only %d requests in five minutes", len(times))
		}
	})
}

func TestRateLimitWaitsOnlyIfThatFits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := (&script{replies: []string{"200"}}).client(Quota{Store: memory.New(0), PerMinute: 1})
		start := time.Now()
		_, _, _ = send(client, 4*time.Second, get)
		_, report, err := send(client, 4*time.Second, get)
		wantFailure(t, err, "rate limit of 1 calls a minute", true)
		if report.Called || time.Since(start) != 0 {
			t.Errorf("%+v after %v", report, time.Since(start))
		}

		time.Sleep(58 * time.Second)
		_, report, err = send(client, 4*time.Second, get)
		if err != nil || !report.Queued || time.Since(start) != time.Minute {
			t.Errorf("%v, %+v after %v", err, report, time.Since(start))
		}
	})
}

func TestDailyCap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		vendor := &script{replies: []string{"200"}}
		quota := Quota{Store: memory.New(0), PerDay: 10}
		time.Sleep(23 * time.Hour)
		var wg sync.WaitGroup
		for range 30 {
			wg.Go(func() { _, _, _ = send(vendor.client(quota), time.Second, get) })
		}
		wg.Wait()
		if n, _ := quota.Today(t.Context()); n != 10 || len(vendor.times) != 10 {
			t.Errorf("counted %d, sent %d", n, len(vendor.times))
		}
		_, _, err := send(vendor.client(quota), time.Second, get)
		wantFailure(t, err, "daily cap of 10", true)

		time.Sleep(time.Hour)
		if n, _ := quota.Today(t.Context()); n != 0 {
			t.Errorf("%d calls at midnight", n)
		}
		if _, _, err := send(vendor.client(quota), time.Second, get); err != nil {
			t.Error(err)
		}
	})
}

func TestRefusedRetryKeepsTheVendorsAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		vendor := &script{replies: []string{"503"}}
		reply, _, err := send(vendor.client(Quota{Store: memory.New(0), PerDay: 2}), time.Minute, get)
		if err != nil || reply.Status != 503 || len(vendor.times) != 2 {
			t.Errorf("got %d, %v after %d attempts", reply.Status, err, len(vendor.times))
		}
	})
}

func TestNoCallGoesUncounted(t *testing.T) {
	vendor := &script{replies: []string{"200"}}
	_, _, err := send(vendor.client(Quota{Store: readOnly{memory.New(0)}}), time.Minute, get)
	wantFailure(t, err, "the store failed", true)
	if len(vendor.times) > 0 {
		t.Error("the vendor was called")
	}
}

type readOnly struct{ cache.Store }

func (readOnly) Update(context.Context, string, func([]byte) (cache.Record, error)) error {
	return errors.New("disk full")
}

func wantFailure(t *testing.T, err error, cause string, blameless bool) {
	t.Helper()
	f, _ := errors.AsType[*Failure](err)
	if f == nil || !strings.Contains(f.Cause, cause) || f.Blameless != blameless {
		t.Fatalf("got %#v, want the cause %q and blameless %v", err, cause, blameless)
	}
}
