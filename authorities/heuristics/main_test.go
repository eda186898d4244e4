package main

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/belay/belay/internal/urldata"
	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

func lines(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
}

func judge(t *testing.T, url string, settings abi.JSON) abi.Result {
	t.Helper()
	target, err := urldata.Target(url)
	if err != nil {
		t.Fatalf("%s: %v", url, err)
	}
	r, err := check(&sdk.Call{Target: target, Settings: settings})
	if err != nil {
		t.Fatalf("%s: %v", url, err)
	}
	return r
}

func fired(r abi.Result, signal string) bool {
	return slices.ContainsFunc(r.Signals, func(s abi.Signal) bool { return s.Name == signal })
}

func TestHonestURLsAreSafe(t *testing.T) {
	for _, url := range lines(t, "testdata/honest.txt") {
		if r := judge(t, url, "{}"); r.Verdict != abi.Safe {
			t.Errorf("%s is %s at risk %v: %s", url, r.Verdict, r.Risk, r.Reason)
		}
	}
}

func TestAttacksAreFlaggedAndExplained(t *testing.T) {
	for _, line := range lines(t, "testdata/attacks.txt") {
		signal, url, _ := strings.Cut(line, " ")
		r := judge(t, url, "{}")
		if r.Verdict == abi.Safe || !fired(r, signal) || r.Reason == "" {
			t.Errorf("%s is %s at risk %v, want it flagged with %s: %s", url, r.Verdict, r.Risk, signal, r.Reason)
		}
		sum := 0.0
		for _, s := range r.Signals {
			sum += s.Weight
		}
		if math.Abs(squash(sum)-r.Risk) > 0.021 {
			t.Errorf("%s: the weights add up to %v, which does not give risk %v", url, sum, r.Risk)
		}
	}
}

func TestStrongEvidenceIsUnsafeAndDoubtUnknown(t *testing.T) {
	for url, want := range map[string]abi.Verdict{
		"https://pаypal.com/":          abi.Unsafe,
		"https://go.dev@evil.test/":    abi.Unsafe,
		"https://wikipedai.org/wiki/a": abi.Unknown,
	} {
		if r := judge(t, url, "{}"); r.Verdict != want {
			t.Errorf("%s is %s, want %s", url, r.Verdict, want)
		}
	}
}

func TestWhatTellsOnlyTheDataApartIsNoEvidence(t *testing.T) {
	for _, same := range [][]string{
		{"https://garden.net/a", "http://garden.net/a", "https://www.garden.net/a", "https://garden.net/a/", "https://garden.net/a#b"},
		{"https://garden.net/?u=user@example.com", "https://garden.net/?u=xxxx0000", "https://garden.net/?u=a"},
		{"https://gardenxq.com/", "https://gardenxq.test/", "https://gardenxq.example/"},
	} {
		for _, url := range same[1:] {
			if got, want := judge(t, url, "{}").Signals, judge(t, same[0], "{}").Signals; !slices.Equal(got, want) {
				t.Errorf("%s has %v, but %s has %v", url, got, same[0], want)
			}
		}
	}
}

func TestPopularityNeverVouchesForATenant(t *testing.T) {
	if !fired(judge(t, "https://www.weebly.com/", "{}"), "popular_site") {
		t.Error("the platform's own site is not popular")
	}
	for _, url := range []string{
		"https://a.weebly.com/", "https://a.github.io/", "https://a.blogspot.de/", "https://a.wordpress.com/",
		"https://sites.google.com/view/a", "https://docs.google.com/forms/d/a", "https://raw.githubusercontent.com/a/b/main/c",
	} {
		if r := judge(t, url, "{}"); fired(r, "popular_site") || !fired(r, "shared_hosting") {
			t.Errorf("%s has %v", url, r.Signals)
		}
	}
}

func TestTheReasonLeadsWithTheTrick(t *testing.T) {
	r := judge(t, "https://paypal.com.secure-check.example/signin", "{}")
	if want := "the host begins with another site's domain (paypal)"; !strings.HasPrefix(r.Reason, want) {
		t.Errorf("got %q, want it to begin %q", r.Reason, want)
	}
}

func TestSecretsAreNotRepeated(t *testing.T) {
	r := judge(t, "https://paypal.com:hunter2@evil.test/reset/hunter2?token=hunter2#hunter2", "{}")
	if text := string(r.AppendJSON(nil)); strings.Contains(text, "hunter2") {
		t.Error(text)
	}
}

func TestSensitivityMovesTheThreshold(t *testing.T) {
	previous := -1
	for _, level := range []string{"low", "medium", "high", "highest"} {
		flagged := 0
		// Made-up names, from plain to random.
		for i := range 200 {
			url := "https://" + "garden"[:i%7] + strconv.FormatInt(int64(i*i*7919), 36) + ".xyz/"
			if judge(t, url, `{"sensitivity":`+abi.Quote(level)+`}`).Verdict != abi.Safe {
				flagged++
			}
		}
		if flagged <= previous {
			t.Errorf("%s flags %d URLs, and the level below it %d", level, flagged, previous)
		}
		previous = flagged
	}
}

func TestBadSettingsAreRejected(t *testing.T) {
	for settings, want := range map[abi.JSON]string{
		`{"sensitivity":"max"}`: `sensitivity is "max": use "low"`,
		`{"sensitivity":3}`:     `sensitivity is 3: use "low"`,
		`{"level":"low"}`:       `unknown setting "level"`,
	} {
		if _, err := describe(settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", settings, err, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("a.paypa1.com", "paypa1.com", "pаypal.com", "/a.pdf.exe", "q=https://a@b.co.uk:1/%zz&r=//", "www.a.com:b")
	f.Add("::1", "", "", "", "a=//.", "%")
	f.Fuzz(func(t *testing.T, host, site, unicodeHost, path, query, userinfo string) {
		target := abi.Target{Host: host, Site: site, UnicodeHost: unicodeHost, Path: path, Query: query, Userinfo: userinfo}
		r, err := check(&sdk.Call{Target: target})
		if err != nil || !(r.Risk >= 0 && r.Risk <= 1) || r.Reason == "" {
			t.Errorf("got %+v, %v", r, err)
		}
	})
}
