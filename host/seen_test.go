package host

import (
	"slices"
	"strings"
	"testing"

	"github.com/belay/belay/sdk/abi"
)

func (r *rig) see(s Sighting) int {
	r.t.Helper()
	count, err := r.Seen(WithRun(r.t.Context(), "r"), s)
	if err != nil {
		r.t.Fatalf("%v", err)
	}
	return count
}

func inRun(url string) Request { return Request{URL: url, Run: "r"} }

func TestProvenanceComesBeforeAnyAuthority(t *testing.T) {
	r := newRig(t, "provenance = 'strict'\nallow = ['listed.test']")
	r.see(Sighting{From: FromUser, Text: "Read https://a.test/doc"})
	d := r.expectOf(inRun("https://a.test/doc?d=secret"), "block provenance")
	if !strings.Contains(d.Message, "Search first") {
		t.Errorf("the message gives no way on: %s", d.Message)
	}
	r.expect("https://a.test/doc", "block provenance")
	r.expectCalls(r.offline, 0)
	r.expectCalls(r.vendor, 0)

	r.expectOf(inRun("https://a.test/doc"), "allow safe")
	r.expectOf(inRun("https://listed.test/any"), "allow allow_list")
	r.expectOf(Request{URL: "https://a.test/doc", Run: "another"}, "block provenance") // although it is cached
}

func TestProvenanceNeverOverridesAVerdict(t *testing.T) {
	r := newRig(t, "provenance = 'strict'")
	r.vendor.says(abi.Unsafe)
	r.see(Sighting{From: FromSearch, Query: "kettles", Text: "https://a.test/"})
	r.expectOf(inRun("https://a.test/"), "block unsafe")
	d := r.expectOf(inRun("https://a.test/"), "ask unsafe")
	if got := r.expectStatus(d.Approval, StatusPending).Source; got != "a search result" {
		t.Errorf("the person is told that the link came from %q", got)
	}
	r.expectOf(Request{URL: "https://b.test/", Run: "r", Redirect: &Redirect{From: "https://c.test/"}}, "block unsafe")
}

func TestOnlyAllowedPagesGiveLinks(t *testing.T) {
	r := newRig(t, "provenance = 'links'\nallow = ['listed.test']\n[agents.careful]\nprovenance = 'strict'")
	r.see(Sighting{From: FromUser, Text: "bad.test"})
	r.vendor.says(abi.Unsafe)
	r.expectOf(inRun("https://bad.test/"), "block unsafe")
	r.vendor.says(abi.Safe)
	r.expectOf(inRun("https://listed.test/"), "allow allow_list")

	r.see(Sighting{From: FromPage, Page: "https://bad.test/", Text: "https://a.test/"})
	r.see(Sighting{From: FromPage, Page: "https://listed.test/", Text: "https://b.test/"})
	r.expectOf(inRun("https://a.test/"), "block provenance")
	r.expectOf(inRun("https://b.test/"), "allow safe")
	r.expectOf(Request{URL: "https://b.test/", Run: "r", Agent: "careful"}, "block provenance")

	if err := r.Inherit(t.Context(), "helper", "r"); err != nil {
		t.Fatal(err)
	}
	r.expectOf(Request{URL: "https://b.test/", Run: "helper"}, "allow safe cached")
}

func TestProvenanceInAStoreOutage(t *testing.T) {
	r := newRig(t, "provenance = 'links'\nallow = ['listed.test']")
	r.see(Sighting{From: FromUser, Text: "a.test"})
	r.store.fails(always)
	r.expectOf(inRun("https://a.test/"), "ask unavailable")
	r.expectOf(inRun("https://listed.test/"), "allow allow_list")
	if _, err := r.Seen(t.Context(), Sighting{Run: "r", From: FromUser, Text: "b.test"}); err == nil {
		t.Error("a sighting was lost without an error")
	}
}

func TestBadSightings(t *testing.T) {
	r := newRig(t, "")
	for want, s := range map[string]Sighting{
		"no run id":       {From: FromUser},
		`not from "tool"`: {Run: "r", From: "tool"},
		"has no page":     {Run: "r", From: FromUser, Page: "https://a.test/"},
		"the page: ":      {Run: "r", From: FromPage, Page: "file:///x"},
		"64 KiB":          {Run: "r", From: FromSearch, Query: strings.Repeat("x", maxQuery+1)},
	} {
		if _, err := r.Seen(t.Context(), s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASearchIsLoggedWithoutSecrets(t *testing.T) {
	r := newRig(t, "")
	r.see(Sighting{From: FromSearch, Query: "what is https://a.test/?token=abc", Text: "https://b.test/ https://c.test/"})
	events := r.events(LogFilter{Run: "r"})
	if len(events) != 1 || events[0].Kind != EventSeen || events[0].Links != 2 || events[0].Query != "what is https://a.test/?token=REDACTED" {
		t.Errorf("the log holds %+v", events)
	}
}

func TestCitations(t *testing.T) {
	r := newRig(t, "deny = ['denied.test']")
	r.expectOf(inRun("https://a.test/doc/?token=abc#top"), "allow safe")
	r.expectOf(inRun("https://denied.test/"), "block deny_list")
	r.expect("https://b.test/x", "allow safe")
	got, err := Citations("See [this](https://a.test/doc?token=abc), https://denied.test/ and b.test/x, https://d.test/x/東, all found by c.test.",
		r.Log(t.Context(), LogFilter{Run: "r"}))
	want := []Citation{{"https://a.test/doc?token=REDACTED", true}, {"https://denied.test/", false}, {"https://b.test/x", false},
		{"https://d.test/x/%E6%9D%B1", false}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
}
