package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/belay/belay/internal/fakevendor"
	"github.com/belay/belay/sdk/abi"
	"github.com/belay/belay/sdk/sdktest"
)

func TestCases(t *testing.T) { sdktest.Cases(t, authority, "cases.json") }

func TestVerdictsOfTheFake(t *testing.T) {
	vendor := fakevendor.NewKovrex(sdktest.Key)
	for said, want := range map[string]abi.Verdict{"SAFE": abi.Safe, "UNKNOWN": abi.Unknown, "SUSPICIOUS": abi.Unsafe, "NEW": abi.Unknown} {
		url := `https://example.test/?q="\` + said
		vendor.Set(url, said)
		r, err := sdktest.Check(authority, url, vendor)
		if err != nil || r.Verdict != want || len(r.Signals) != 3 {
			t.Errorf("%s: got %+v, %v; want %s with 3 signals", said, r, err, want)
		}
	}
}

func TestActionsBecomeContexts(t *testing.T) {
	contexts := map[string]string{
		"fetch": "fetch", "download": "fetch", "api_auth": "fetch", "browse": "browse", "click": "click", "email_link": "click",
	}
	for action, want := range contexts {
		vendor := fakevendor.NewKovrex(sdktest.Key)
		m := abi.Message{Op: abi.OpCheck, Target: abi.Target{URL: "https://example.test/", Action: action}}
		if _, err := sdktest.Ask(authority, m, vendor); err != nil {
			t.Fatal(err)
		}
		if got := abi.JSON(vendor.Requests()[0].Body).Get("context"); got != abi.Quote(want) {
			t.Errorf("%s was sent as %s, want %s", action, got, want)
		}
	}
}

func TestLongURLCostsNoCall(t *testing.T) {
	vendor := fakevendor.NewKovrex(sdktest.Key)
	longest := "https://example.test/" + strings.Repeat("a", maxURL-len("https://example.test/"))
	if _, err := sdktest.Check(authority, longest, vendor); err != nil {
		t.Fatal(err)
	}
	_, err := sdktest.Check(authority, longest+"a", vendor)
	if failure, ok := errors.AsType[*abi.Error](err); !ok || !failure.URLOnly || vendor.Count() != 1 {
		t.Errorf("got %#v after %d calls, want a URL-only error and no second call", err, vendor.Count())
	}
}

func TestWrongKey(t *testing.T) {
	_, err := sdktest.Check(authority, "https://example.test/", fakevendor.NewKovrex("another"))
	if err == nil || !strings.Contains(err.Error(), "invalid_api_key") {
		t.Errorf("got %v, want the vendor's code", err)
	}
}
