package authority

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/cache/memory"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/internal/fakevendor"
	"github.com/belay/belay/internal/guesttest"
	"github.com/belay/belay/sdk/abi"
)

const testKey = "kvx_live_0123456789"

func kovrex(t *testing.T) (*fakevendor.Kovrex, Spec) {
	vendor := fakevendor.NewKovrex(testKey)
	server := httptest.NewServer(vendor)
	t.Cleanup(server.Close)
	t.Setenv("TEST_KEY", testKey+"\r\n")
	return vendor, Spec{Name: "kovrex", Module: "kovrex", Endpoint: server.URL, KeyEnv: "TEST_KEY", Timeout: time.Minute}
}

func TestVendorFailures(t *testing.T) {
	both := fakevendor.KovrexRateLimit("agent_rpm", 60)
	both.Header = http.Header{"Retry-After": {"120"}}
	for name, c := range map[string]struct {
		reply           fakevendor.Reply
		cause           string
		calls, failures int
		pause           time.Duration
	}{
		"bad key":        {fakevendor.KovrexError(401, "invalid_api_key"), "the key or quota needs attention (HTTP 401)", 1, 1, 0},
		"echoed key":     {fakevendor.KovrexError(403, "no_"+testKey), "the key or quota needs attention (HTTP 403)", 1, 1, 0},
		"outage":         {fakevendor.Reply{Status: 502, Body: "<html>"}, "the vendor failed (HTTP 502)", 3, 1, 0},
		"safe but 500":   {fakevendor.Reply{Status: 500, Body: `{"verdict":"SAFE"}`}, "(HTTP 500)", 3, 1, 0},
		"portal":         {fakevendor.Reply{Body: "<html>"}, "the module gave no verdict", 1, 1, 0},
		"bad URL":        {fakevendor.KovrexError(400, "validation_error"), "this URL was rejected (HTTP 400)", 1, 0, 0},
		"refused URL":    {fakevendor.KovrexRefusal("INVALID_URL"), "this URL was rejected", 1, 0, 0},
		"wait in body":   {fakevendor.KovrexRateLimit("agent_rph", 900), "(HTTP 429)", 1, 0, 15 * time.Minute},
		"wait in header": {both, "(HTTP 429)", 1, 0, 2 * time.Minute},
		"endless wait":   {fakevendor.KovrexRateLimit("platform_daily", 1<<30), "(HTTP 429)", 1, 0, time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			vendor, spec := kovrex(t)
			vendor.Always(&c.reply)
			store := memory.New(0)
			f := fails(t, open(t, spec, store), c.cause)
			h, err := open(t, spec, store).Health(t.Context())
			if err != nil || !f.Called || f.Wait != c.pause || vendor.Count() != c.calls ||
				h.CallsToday != c.calls || h.Failures != c.failures || h.PausedUntil.IsZero() != (c.pause == 0) {
				t.Errorf("got %+v after %d calls; health %+v, %v", f, vendor.Count(), h, err)
			}
			if records, _ := store.List(t.Context(), ""); strings.Contains(fmt.Sprintf("%+v %s", f, records), testKey) {
				t.Errorf("the key shows in %v or %s", f, records)
			}
		})
	}
}

func TestRetriesShareAnIdempotencyKey(t *testing.T) {
	vendor, spec := kovrex(t)
	vendor.Next(fakevendor.Reply{Status: 503})
	a := open(t, spec, memory.New(0))
	passes(t, a)
	passes(t, a)
	var ids []string
	for _, r := range vendor.Requests() {
		ids = append(ids, r.Header.Get("X-Idempotency-Key"))
	}
	if len(ids) != 3 || ids[0] != ids[1] || ids[1] == ids[2] {
		t.Errorf("got %q", ids)
	}
}

func TestMendingTheKeyTakesEffectAtOnce(t *testing.T) {
	vendor, spec := kovrex(t)
	store := memory.New(0)

	t.Setenv("TEST_KEY", "")
	a := open(t, spec, store)
	f := fails(t, a, "the key is missing")
	if h, _ := a.Health(t.Context()); !h.NeedsKey || h.HasKey || !strings.Contains(h.Cause, "TEST_KEY is not set") || f.Called {
		t.Errorf("got %+v, %+v", h, f)
	}

	t.Setenv("TEST_KEY", "stale")
	a = open(t, spec, store)
	for range 5 {
		fails(t, a, "(HTTP 401)")
	}
	if f := fails(t, open(t, spec, store), "paused: the key or quota"); f.Called || vendor.Count() != 5 {
		t.Errorf("%d calls", vendor.Count())
	}

	t.Setenv("TEST_KEY", testKey)
	corrected := open(t, spec, store)
	passes(t, corrected)
	if corrected.Identity() == a.Identity() {
		t.Error("verdicts outlive their key")
	}
}

func TestOurOwnLimitsAndCallersNeverOpenTheBreaker(t *testing.T) {
	vendor, spec := kovrex(t)
	spec.PerDay = 1
	a := open(t, spec, memory.New(0))
	vendor.Next(fakevendor.Reply{Delay: time.Hour})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for vendor.Count() == 0 {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	for range 6 {
		if _, err := a.Check(ctx, target(a)); fmt.Sprint(err) != "the caller stopped waiting" {
			t.Fatal(err)
		}
		fails(t, a, "the daily cap of 1 calls is spent")
	}
	if h, _ := a.Health(t.Context()); h.Failures != 0 {
		t.Errorf("got %+v", h)
	}
}

func TestSlowVendorTimesOut(t *testing.T) {
	vendor, spec := kovrex(t)
	spec.Timeout = 100 * time.Millisecond
	vendor.Always(&fakevendor.Reply{Delay: time.Hour})
	if f := fails(t, open(t, spec, memory.New(0)), "timed out after 100ms"); f.Blameless {
		t.Error("a timeout does not count")
	}
}

func TestDefaultsFollowTheModulesAdvice(t *testing.T) {
	_, spec := kovrex(t)
	spec.Timeout = 0
	a := open(t, spec, nil)
	if advice := a.Info().Remote; a.spec.Timeout.Seconds() != advice.TimeoutSeconds || a.client.Quota.PerMinute != advice.RequestsPerMinute {
		t.Errorf("got %+v, %+v", a.spec, a.client.Quota)
	}
	u, _ := weburl.Parse("https://me:pw@shop.test/a?b=c#d")
	if got := a.Target(u, "GET", "fetch").URL; got != "https://shop.test/a?b=c" {
		t.Errorf("the vendor gets %s", got)
	}
}

func TestModuleCannotOverruleA429(t *testing.T) {
	vendor, spec := kovrex(t)
	vendor.Always(&fakevendor.Reply{Status: 429})
	spec.Module = guesttest.Guest{
		Info:  abi.Info{Remote: &abi.Remote{KeyHeader: "X-Key"}},
		Reply: guesttest.Requests(abi.Request{Method: "GET", Path: "/"}),
		Then:  guesttest.Safe,
	}.File(t)
	if f := fails(t, open(t, spec, memory.New(0)), "(HTTP 429)"); f.Wait != 10*time.Second {
		t.Errorf("paused for %v", f.Wait)
	}
}

func TestModuleCannotAdviseAnEndlessTimeout(t *testing.T) {
	module := guesttest.Guest{Info: abi.Info{Remote: &abi.Remote{TimeoutSeconds: 60}}}.File(t)
	if a := open(t, Spec{Module: module, Endpoint: "https://vendor.test"}, nil); a.spec.Timeout != maxAdvisedTimeout {
		t.Errorf("got %v", a.spec.Timeout)
	}
	wantMistake(t, Spec{Module: module, Endpoint: "https://vendor.test", KeyEnv: "A"}, "key_env", "takes no key")
}

type silentVendor struct{}

func (silentVendor) RoundTrip(r *http.Request) (*http.Response, error) {
	<-r.Context().Done()
	return nil, r.Context().Err()
}

func TestTimeSpentInOurOwnQueueIsNotHeldAgainstTheVendor(t *testing.T) {
	module := guesttest.Guest{
		Info:  abi.Info{Remote: &abi.Remote{RequestsPerMinute: 1}},
		Reply: guesttest.Requests(abi.Request{Method: "GET", Path: "/"}),
	}.File(t)
	synctest.Test(t, func(t *testing.T) {
		a := open(t, Spec{Module: module, Endpoint: "https://vendor.test"}, memory.New(0))
		a.client.HTTP.Transport = silentVendor{}
		prompt := fails(t, a, "timed out after 4s")
		time.Sleep(54 * time.Second)
		if queued := fails(t, a, "timed out after 4s"); prompt.Blameless || !queued.Blameless {
			t.Errorf("got %+v, then %+v", prompt, queued)
		}
	})
}
