package main

import (
	"testing"

	"github.com/belay/belay/internal/fakevendor"
	"github.com/belay/belay/sdk/abi"
	"github.com/belay/belay/sdk/sdktest"
)

func TestCases(t *testing.T) { sdktest.Cases(t, authority, "cases.json") }

func TestAgainstTheFake(t *testing.T) {
	vendor := fakevendor.NewURLhaus(sdktest.Key)
	vendor.List("http://bad.test/a%20b.sh?c=d+e&f", "online")
	for url, want := range map[string]abi.Verdict{"http://bad.test/a%20b.sh?c=d+e&f": abi.Unsafe, "http://bad.test/": abi.Safe} {
		if r, err := sdktest.Check(authority, url, vendor); err != nil || r.Verdict != want {
			t.Errorf("%s: got %+v, %v; want %s", url, r, err, want)
		}
	}
}
