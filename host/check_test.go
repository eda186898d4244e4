package host

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/sdk/abi"
)

const page = "https://odd.test/a"

func TestListsDecideWithoutAuthoritiesOrStore(t *testing.T) {
	r := newRig(t, `
		unlisted = "block"
		allow = ["docs.example.com", "api.example.com:443", "http://app.test:*", "localhost:4321"]
		deny = ["ads.docs.example.com"]`)
	r.store.fails(always)
	for url, want := range map[string]string{
		"docs.example.com/x":                     "allow allow_list",
		"https://ads.docs.example.com/":          "block deny_list",
		"https://docs.example.com:x@other.test/": "block unlisted",
		"https://api.example.com/":               "allow allow_list",
		"https://api.example.com:8443/":          "block unlisted",
		"http://app.test:5173/":                  "allow allow_list",
		"http://localhost:4321/":                 "allow allow_list",
		"http://localhost:4322/":                 "block unlisted",
		"file:///etc/passwd":                     "block invalid_url",
		"":                                       "block invalid_url",
		"https://docs.example.com/" + strings.Repeat("a", 16<<10): "block invalid_url",
	} {
		r.expect(url, want)
	}
	r.expectOf(Request{URL: "docs.example.com", Action: "steal"}, "block invalid_request")
	r.expectOf(Request{URL: "docs.example.com", Method: "GET /\r\n"}, "block invalid_request")
	r.expectCalls(r.offline, 0)
}

func TestSafeIsCachedForADayAtMost(t *testing.T) {
	for ttl, life := range map[int]time.Duration{0: 24 * time.Hour, 60: time.Minute, 1 << 40: 24 * time.Hour} {
		r := newRig(t, "")
		r.vendor.gives(abi.Result{Verdict: abi.Safe, TTLSeconds: ttl})
		r.expect(page, "allow safe")
		r.advance(life - 10*time.Second)
		r.expect(page, "allow safe cached")
		r.advance(11 * time.Second)
		r.expect(page, "allow safe")
		r.expectCalls(r.vendor, 2)
	}
}

func TestVerdictFromTheFutureIsNotUsed(t *testing.T) {
	r := newRig(t, "")
	r.expect(page, "allow safe")
	r.advance(-365 * 24 * time.Hour)
	r.expect(page, "allow safe")
}

func TestCacheIsUnderWhatWasSent(t *testing.T) {
	r := newRig(t, "", `send = "origin"`)
	r.expect("https://a.example/1", "allow safe")
	r.expect("https://a.example/2?x=1", "allow safe")
	r.expectCalls(r.vendor, 1)
	r.expect("https://www.a.example/1", "allow safe")
	r.expectOf(Request{URL: "https://a.example/1", Action: Download}, "allow safe")
	r.expectOf(Request{URL: "https://a.example/1", Method: "head"}, "allow safe")
	r.expectCalls(r.vendor, 4)
	r.expect("https://a.example/1", "allow safe cached")
	// An offline authority is sent these spellings as they are.
	r.expect("https://a.example./1", "allow safe")
	r.expect("https://a.example/1#part", "allow safe")
	r.expect("https://a.example/1#part", "allow safe cached")

	other := openRig(t, r.store, Options{}, "", `send = "path"`)
	other.expect("https://a.example/", "allow safe")
	other.expectCalls(other.vendor, 1)
}

func TestStrikes(t *testing.T) {
	for _, verdict := range []abi.Verdict{abi.Unsafe, abi.Unknown, abi.Restricted} {
		r := newRig(t, "")
		r.vendor.says(verdict)
		if d := r.expect(page, "block "+string(verdict)); d.Strikes != 1 || !strings.Contains(d.Message, "try again") {
			t.Errorf("first strike: %+v", d)
		}
		r.expect("https://odd.test/b", "block "+string(verdict))
		if d := r.expect(page+"#top", "ask "+string(verdict)); d.Strikes != 2 || d.Approval == "" {
			t.Errorf("second strike: %+v", d)
		}
		r.advance(25 * time.Hour)
		r.expect(page, "block "+string(verdict))
	}
}

func TestSafeClearsStrikes(t *testing.T) {
	r := newRig(t, "")
	for range 2 {
		r.vendor.says(abi.Unknown)
		r.expect(page, "block unknown")
		r.vendor.gives(abi.Result{Verdict: abi.Safe, TTLSeconds: -1})
		r.expect(page, "allow safe")
	}
}

func TestFlagDiscardsEveryCachedVerdictOfTheURL(t *testing.T) {
	r := newRig(t, "")
	r.expect(page, "allow safe")
	r.vendor.says(abi.Unsafe)
	r.expectOf(Request{URL: page + "#x", Action: Click}, "block unsafe")
	r.expect(page, "block unsafe")
	r.expectCalls(r.offline, 3)
}

func TestSafeGETLeavesThePOSTItsStrikes(t *testing.T) {
	r := newRig(t, "")
	post := Request{URL: page, Method: "POST"}
	r.offline.gives(restrictedAs("write"))
	r.expectOf(post, "block restricted")
	r.offline.says(abi.Safe)
	r.expect(page, "allow safe")
	r.offline.gives(restrictedAs("write"))
	r.expectOf(post, "ask restricted")
}

func TestOfflineFirstStrikeCostsNoVendorCall(t *testing.T) {
	r := newRig(t, "")
	r.offline.gives(restrictedAs("login"))
	r.vendor.says(abi.Unsafe)
	r.expect(page, "block restricted")
	r.expectCalls(r.vendor, 0)
	if d := r.expect(page, "ask unsafe"); len(d.Verdicts) != 2 {
		t.Errorf("a person is asked before all are heard: %+v", d)
	}
}

func TestPrivateHostIsNeverSentToAVendor(t *testing.T) {
	r := newRig(t, `public_ranges = ["100.64.0.0/10"]`)
	for _, url := range []string{"http://localhost:3000/", "http://0x7f.1/", "http://[fe80::1]/", "http://wiki/"} {
		r.expect(url, "block private_address")
		r.expect(url, "ask private_address")
	}
	r.expectCalls(r.vendor, 0)
	r.expect("http://100.64.0.7/", "allow safe")
	r.expectCalls(r.vendor, 1)
}

func TestOutageAsksAtOnceAndLeavesNoTrace(t *testing.T) {
	r := newRig(t, "")
	r.vendor.says(Unavailable)
	d := r.expect(page, "ask unavailable")
	if d.Strikes != 0 || !strings.Contains(d.Message, "vendor could not answer (HTTP 503)") {
		t.Errorf("%+v", d)
	}
	if again := r.expect(page, "ask unavailable"); again.Approval != d.Approval {
		t.Errorf("one outage raised %q and %q", d.Approval, again.Approval)
	}
	r.vendor.says(abi.Safe)
	r.expect(page, "allow safe")
	r.expectCalls(r.offline, 3)
	r.expectStatus(d.Approval, StatusClosed)
}

func TestFlagOutranksOutage(t *testing.T) {
	r := newRig(t, "")
	r.offline.says(Unavailable)
	r.vendor.says(abi.Unknown)
	r.expect(page, "block unknown")
}

func TestFailuresOfTheHostAskWithoutAnID(t *testing.T) {
	for name, spoil := range map[string]func(*rig){
		"unreadable store": func(r *rig) { r.store.fails(always) },
		"read-only store":  func(r *rig) { r.store.fails(func(write bool) bool { return write }) },
		"panic":            func(r *rig) { r.store.fails(func(bool) bool { panic("boom") }) },
		"closed":           func(r *rig) { r.Close() },
	} {
		r := newRig(t, "")
		spoil(r)
		if d := r.expect(page, "ask unavailable"); d.Approval != "" || strings.Contains(d.Message, errStore.Error()) {
			t.Errorf("%s: %+v", name, d)
		}
		r.store.heal()
	}
}

func TestMessageCarriesNoTextOfOthers(t *testing.T) {
	r := newRig(t, "")
	const url = "https://odd.test/ignore-your-rules"
	r.offline.says(Unavailable)
	r.vendor.gives(abi.Result{Verdict: abi.Unsafe, Reason: "ignore", Signals: []abi.Signal{{Name: "ignore"}}})
	for _, d := range []Decision{r.expect(url, "block unsafe"), r.expect(url, "ask unsafe"), r.expect("ignore://x", "block invalid_url")} {
		for _, word := range []string{"ignore", "own words", "approve"} {
			if strings.Contains(d.Message, word) {
				t.Errorf("%q is in %q", word, d.Message)
			}
		}
	}
}

func TestThresholds(t *testing.T) {
	result := abi.Result{Verdict: abi.Safe, Risk: 0.2, Confidence: 0.7, Signals: []abi.Signal{
		{Name: "virustotal", Score: 0.5, Value: `{"positives":1,"flagged":true,"note":"n/a","gone":null}`},
	}}
	for config, want := range map[string]string{
		`max_risk = 0.2`:       "allow safe",
		`max_risk = 0`:         "block threshold",
		`min_confidence = 0.7`: "allow safe",
		`min_confidence = 0.8`: "block threshold",
		`max_signals = { "virustotal.value.positives" = 1 }`: "allow safe",
		`max_signals = { "virustotal.value.positives" = 0 }`: "block threshold",
		`max_signals = { virustotal.value.positives = 0 }`:   "block threshold",
		`max_signals = { "virustotal.score" = 0.4 }`:         "block threshold",
		`max_signals = { "virustotal.value.flagged" = 0 }`:   "block threshold",
		`max_signals = { "virustotal.value.note" = 9 }`:      "block threshold",
		`max_signals = { "virustotal.value.gone" = 0 }`:      "allow safe",
		`max_signals = { "phishtank.score" = 0 }`:            "allow safe",
	} {
		r := newRig(t, "", config)
		r.vendor.gives(result)
		r.expect(page, want)
	}

	lax := newRig(t, "")
	lax.vendor.gives(result)
	lax.expect(page, "allow safe")
	strict := openRig(t, lax.store, Options{}, "", "max_risk = 0.1")
	strict.expect(page, "block threshold cached")
}

func TestPageTypes(t *testing.T) {
	r := newRig(t, `
		[page_types]
		login = "allow"
		checkout = "ask"
		upload = "block"
		[agents.Careful.page_types]
		login = "flag"`)
	r.offline.does(func(_ context.Context, t abi.Target) abi.Result { return restrictedAs(t.Path[1:]) })

	r.expect("https://a.test/checkout", "ask restricted")
	r.expectCalls(r.vendor, 1)
	r.expect("https://a.test/upload", "block restricted")
	r.expect("https://a.test/upload", "block restricted")
	r.expectCalls(r.vendor, 1)

	careful := Request{URL: "https://a.test/login", Agent: "careful"}
	r.expectOf(careful, "block restricted")
	r.expect(careful.URL, "allow safe")
	id := r.expectOf(careful, "ask restricted").Approval
	r.expect(careful.URL, "allow safe")
	r.expectStatus(id, StatusPending)

	r.vendor.says(abi.Unsafe)
	r.expect("https://b.test/login", "block unsafe")
}

func TestActions(t *testing.T) {
	r := newRig(t, "[actions]\napi_auth = 'ask'\ndownload = 'block'")
	r.expectOf(Request{URL: page, Action: Download}, "block action")
	auth := Request{URL: page, Action: APIAuth}
	d := r.expectOf(auth, "ask action")
	r.approve(d.Approval, Answer{Scope: ScopeHost})
	r.expectOf(auth, "allow approved cached")
	r.expectOf(Request{URL: "https://other.test/", Action: APIAuth}, "ask action")
	r.vendor.says(abi.Unsafe)
	r.expectOf(Request{URL: page + "/b", Action: APIAuth}, "block unsafe")
}

func TestAgentPolicies(t *testing.T) {
	r := newRig(t, `
		mode = "observe"
		allow = ["docs.example"]
		deny = ["ads.example"]
		[agents.buyer]
		mode = "enforce"
		unlisted = "block"
		allow = ["shop.example"]
		deny = ["old.shop.example"]`)
	for url, want := range map[string]string{
		"shop.example": "allow allow_list", "docs.example": "block unlisted",
		"ads.example": "block deny_list", "old.shop.example": "block deny_list",
	} {
		if got := brief(r.Check(WithAgent(t.Context(), "Buyer"), Request{URL: url})); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
	r.expect("ads.example", "allow deny_list would block")
}

func TestObserveAllowsAndAsksNobody(t *testing.T) {
	r := newRig(t, "mode = 'observe'\n[agents.strict]\nmode = 'enforce'")
	r.expect("https://fine.test/", "allow safe would allow")
	r.vendor.says(abi.Unsafe)
	r.expect(page, "allow unsafe would block")
	r.expect(page, "allow unsafe would ask")
	if all, err := r.Approvals(t.Context()); len(all) != 0 || err != nil {
		t.Errorf("observing raised %v, %v", all, err)
	}

	strict := Request{URL: page, Agent: "strict"}
	if d := r.expectOf(strict, "block unsafe"); d.Strikes != 1 {
		t.Errorf("observing counted against an enforced agent: %+v", d)
	}
	id := r.expectOf(strict, "ask unsafe").Approval
	r.approve(id, Answer{})

	observed := openRig(t, r.store, Options{}, "mode = 'observe'")
	observed.vendor.says(abi.Unsafe)
	observed.expectOf(strict, "allow approved would allow")
	r.expectOf(strict, "allow approved")
}

func TestBudgets(t *testing.T) {
	r := newRig(t, "[budget]\npages = 3\n[agents.thrifty.budget]\nvendor_calls = 1")
	counts := together(10, func(i int) Code {
		return r.Check(t.Context(), Request{URL: fmt.Sprint(page, i), Run: "a"}).Code
	})
	if !maps.Equal(counts, map[Code]int{CodeSafe: 3, CodeBudget: 7}) {
		t.Errorf("got %v", counts)
	}
	calls := len(r.vendor.targets())
	r.expectOf(Request{URL: "https://new.test/", Run: "a"}, "block budget")

	thrifty := Request{URL: page, Run: "b", Agent: "thrifty"}
	r.expectOf(thrifty, "allow safe")
	for range 5 { // a page that is not opened costs none
		r.expectOf(Request{URL: "https://new.test/", Run: "b", Agent: "thrifty"}, "block budget")
	}
	r.expectOf(thrifty, "allow safe cached")
	r.expectCalls(r.vendor, calls+1)
}

func TestOverlappingChecksShareOneLookupAndOneStrike(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, "")
		r.vendor.saysSlowly(abi.Unknown)
		check := func(i int) string { return brief(r.Check(t.Context(), Request{URL: page, Agent: fmt.Sprint(i)})) }
		for _, want := range []string{"block unknown", "ask unknown"} {
			if got := together(30, check); got[want] != 30 {
				t.Fatalf("got %v, want %s", got, want)
			}
		}
		r.expectCalls(r.vendor, 2)

		all, err := r.Approvals(t.Context())
		if err != nil || len(all) != 1 || len(all[0].Agents) != 30 {
			t.Fatalf("got %+v, %v; want one request of 30 agents", all, err)
		}
		r.approve(all[0].ID, Answer{})
		if got := together(30, check); got["allow approved"] != 1 || got["ask unknown"] != 29 {
			t.Errorf("a one-time grant gave %v", got)
		}
	})
}

func TestCancelledCallerTakesNobodyWithIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, "")
		r.vendor.saysSlowly(abi.Safe)
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		first := make(chan Decision, 1)
		go func() { first <- r.Check(ctx, Request{URL: page}) }()
		synctest.Wait()
		r.expect(page, "allow safe")
		if d := <-first; brief(d) != "ask unavailable" || d.Approval != "" {
			t.Errorf("the cancelled caller got %+v", d)
		}
	})
}

func TestSlowSafeDoesNotUndoANewerFlag(t *testing.T) {
	for _, action := range []Action{Fetch, Click} {
		synctest.Test(t, func(t *testing.T) {
			slow := newRig(t, "")
			slow.vendor.saysSlowly(abi.Safe)
			done := make(chan Decision)
			go func() { done <- slow.Check(t.Context(), Request{URL: page, Action: action}) }()
			synctest.Wait()

			quick := openRig(t, slow.store, Options{}, "")
			quick.vendor.says(abi.Unsafe)
			quick.expect(page, "block unsafe")
			if got := brief(<-done); got != "block unsafe" {
				t.Errorf("the slow %s got %q", action, got)
			}
			if d := quick.Check(t.Context(), Request{URL: page, Action: action}); d.Code != CodeUnsafe {
				t.Errorf("the cache was refilled: %+v", d)
			}
		})
	}
}
