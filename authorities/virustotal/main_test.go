package main

import (
	"net/http"
	"testing"
	"time"

	"github.com/belay/belay/internal/fakevendor"
	"github.com/belay/belay/sdk/abi"
	"github.com/belay/belay/sdk/cases"
	"github.com/belay/belay/sdk/sdktest"
)

func TestCases(t *testing.T) { sdktest.Cases(t, authority, "cases.json") }

func TestLooksUpAndNeverSubmits(t *testing.T) {
	vendor := fakevendor.NewVirusTotal(sdktest.Key)
	now := time.Unix(cases.DefaultTime, 0)
	vendor.Set("https://good.test/?a=~~~", fakevendor.Scan{Malicious: 1, Date: now})
	vendor.Set("https://bad.test/", fakevendor.Scan{Malicious: 12, Date: now})
	verdicts := map[string]abi.Verdict{"https://good.test/?a=~~~": abi.Safe, "https://bad.test/": abi.Unsafe, "https://new.test/": abi.Unknown}
	for url, want := range verdicts {
		if r, err := sdktest.Check(authority, url, vendor); err != nil || r.Verdict != want {
			t.Errorf("%s: got %+v, %v; want %s", url, r, err, want)
		}
	}
	for i, request := range vendor.Requests() {
		if request.Method != http.MethodGet || i >= len(verdicts) {
			t.Errorf("request %d is %s %s, want one GET a check", i, request.Method, request.URL)
		}
	}
}
