package host

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/belay/belay/sdk/abi"
)

func TestEveryDecisionIsLoggedWithoutItsSecrets(t *testing.T) {
	r := newRig(t, "")
	const url = "https://me:hunter2@odd.test/a?access_token=hunter2&q=go"
	r.vendor.says(abi.Unsafe)
	ctx := WithRun(WithAgent(t.Context(), "scout"), "r1")
	r.Check(ctx, Request{URL: url})
	id := r.Check(ctx, Request{URL: url}).Approval
	r.Check(ctx, Request{URL: strings.Replace(url, "https", "ftp", 1)})
	r.approve(id, Answer{By: "operator"})

	events := r.events(LogFilter{Run: "r1", Agent: "scout"})
	if len(events) != 4 {
		t.Fatalf("got %+v", events)
	}
	if e := events[0]; time.Since(e.Time) > time.Hour || brief(e.Decision) != "block unsafe" || len(e.Verdicts) != 2 || e.VendorCalls != 1 {
		t.Errorf("got %+v", e)
	}
	if e := events[3]; e.Kind != EventApproved || e.By != "operator" || e.Approval != id || e.Host != "odd.test" {
		t.Errorf("got %+v", e)
	}
	texts := []string{r.vendor.targets()[0].URL, r.expectStatus(id, StatusApproved).URL}
	for _, e := range events {
		texts = append(texts, e.URL)
	}
	for _, text := range texts {
		if strings.Contains(text, "hunter2") || !strings.Contains(text, "odd.test") {
			t.Errorf("got %s", text)
		}
	}
}

func TestLogFilters(t *testing.T) {
	r := newRig(t, `deny = ["ads.example"]`)
	hosts := []string{"me.github.io", "www.me.github.io", "ads.example", "bads.example"}
	for _, host := range hosts {
		r.Check(t.Context(), Request{URL: host})
		r.advance(time.Minute)
	}
	all := r.events(LogFilter{})
	for filter, want := range map[LogFilter][]string{
		{Host: "GitHub.io"}:                      hosts[:2],
		{Host: "www.me.github.io"}:               hosts[1:2],
		{Host: "ads.example"}:                    hosts[2:3],
		{Outcome: Block}:                         hosts[2:3],
		{Since: all[1].Time, Until: all[3].Time}: hosts[1:3],
		{After: all[1].Cursor}:                   hosts[2:],
	} {
		var got []string
		for _, e := range r.events(filter) {
			got = append(got, e.Host)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, want %v", filter, got, want)
		}
	}
}

func TestReportSuggestsNoHostThatWasUnsafe(t *testing.T) {
	r := newRig(t, "mode = 'observe'")
	visit := func(result abi.Result, urls ...string) {
		r.vendor.gives(result)
		for _, url := range urls {
			r.Check(t.Context(), Request{URL: url, Agent: "scout"})
		}
	}
	visit(abi.Result{Verdict: abi.Safe}, "fine.test", "fine.test")
	visit(abi.Result{Verdict: abi.Unknown}, "new.test/1", "new.test/2", "new.test/3", "bad.test/1", "bad.test/2", "rare.test")
	visit(abi.Result{Verdict: abi.Unsafe}, "bad.test/3")
	visit(restrictedAs("login"), "shop.test/login?a", "shop.test/login?a")

	got, err := r.Report(t.Context(), LogFilter{})
	if err != nil {
		t.Fatal(err)
	}
	got.Hours = nil
	want := Report{
		Outcomes: Outcomes{Allow: 2, Block: 8, Ask: 1}, Observed: 9, Lookups: 11, CacheHits: 1, VendorCalls: 10,
		ByAgent:     []Count{{"scout", 9}},
		BySite:      []Count{{"bad.test", 3}, {"new.test", 3}, {"shop.test", 2}, {"rare.test", 1}},
		ByPageType:  []Count{{"login", 2}},
		ByCode:      []Count{{"unknown", 6}, {"restricted", 2}, {"unsafe", 1}},
		Suggestions: []Count{{"https://new.test", 3}, {"https://shop.test/login", 2}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
