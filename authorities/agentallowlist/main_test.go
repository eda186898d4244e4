package main

import (
	"strings"
	"testing"

	"github.com/belay/belay/internal/fakevendor"
	"github.com/belay/belay/sdk/abi"
	"github.com/belay/belay/sdk/sdktest"
)

func TestCases(t *testing.T) { sdktest.Cases(t, authority, "cases.json") }

func TestLayersOfTheFake(t *testing.T) {
	vendor := fakevendor.NewAgentAllowlist(sdktest.Key)
	vendor.AddHighValueHost("bank.test")
	vendor.AddSite("shop.test", map[string]string{"login": "https://shop.test/door", "pricing": "https://shop.test/plans"})
	tests := []struct {
		method, url     string
		verdict         abi.Verdict
		pageType, layer string
	}{
		{"GET", "https://bank.test/", abi.Restricted, "", "high_value_hosts"},
		{"GET", "https://shop.test/door", abi.Restricted, "login", "page_type_db"},
		{"GET", "https://shop.test/plans", abi.Safe, "", "page_type_db"},
		{"GET", "https://wiki.test/w?title=A&action=edit", abi.Restricted, "wiki_edit", "rules"},
		{"GET", "https://shop.test/item", abi.Safe, "", "default"},
		{"DELETE", "https://shop.test/item", abi.Restricted, "", "default"},
	}
	for _, test := range tests {
		reply, err := sdktest.Ask(authority, abi.Message{Op: abi.OpCheck, Target: abi.Target{URL: test.url, Method: test.method}}, vendor)
		if err != nil {
			t.Fatal(err)
		}
		if r := reply.Result; r.Verdict != test.verdict || r.PageType != test.pageType || r.Signals[0].Value != abi.Quote(test.layer) {
			t.Errorf("got %+v, want %+v", r, test)
		}
	}
}

func TestQuotaRunsOut(t *testing.T) {
	vendor := fakevendor.NewAgentAllowlist(sdktest.Key)
	vendor.SetLookups(0)
	if _, err := sdktest.Check(authority, "https://shop.test/", vendor); err == nil || !strings.Contains(err.Error(), "quota") {
		t.Errorf("got %v, want the vendor's words", err)
	}
}
