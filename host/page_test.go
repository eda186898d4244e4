package host

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/belay/belay/internal/fakevendor"
	"github.com/belay/belay/sdk/abi"
)

var spellings = []string{
	"https://odd.test/%61", "https://odd.test/a?", "https://me@odd.test/a", "https://ODD.test./a#x", "https://odd.test:443//a/",
	"http://odd.test/A", "https://odd.test/b/../a;v=1",
}

func TestRefusalHoldsUnderEverySpellingAndWayIn(t *testing.T) {
	r := flaggingRig(t)
	must(r.Deny(t.Context(), r.raise(page), Answer{}))
	r.approve(r.raise("https://odd.test/b"), Answer{Scope: ScopeSite})
	for _, url := range spellings {
		r.expect(url, "block refused")
		if d := r.CheckResource(t.Context(), Request{URL: url, Method: "POST"}); d.Code != CodeRefused {
			t.Errorf("the resource %s: %+v", url, d)
		}
	}
}

func TestSpellingsShareStrikes(t *testing.T) {
	for _, url := range spellings {
		r := flaggingRig(t)
		r.expect(page, "block unknown")
		r.expect(url, "ask unknown")
	}
}

func TestFlagStandsInAnOutageForADay(t *testing.T) {
	for _, how := range []Request{{Action: Download}, {Action: Browse}, {Method: "HEAD"}} {
		r := newRig(t, "page_types.checkout = 'block'")
		at := func(url string) Request { how.URL = url; return how }
		r.vendor.says(abi.Unsafe)
		r.expect(page, "block unsafe")
		r.vendor.gives(restrictedAs("checkout"))
		r.expect("https://odd.test/pay", "block restricted")

		r.vendor.says(Unavailable)
		r.approve(r.expectOf(at("https://odd.test/b"), "ask unavailable").Approval, Answer{Scope: ScopeHost, For: 2 * day})
		r.expectOf(at("https://odd.test/c"), "allow approved")
		r.expectOf(at("https://odd.test/pay"), "block restricted")
		for _, url := range spellings {
			r.expectOf(at(url), "ask unavailable")
		}
		r.advance(day + time.Minute)
		r.expectOf(at(page), "allow approved")
	}
}

func TestAnotherSpellingIsNoWayPastAVendorsList(t *testing.T) {
	r := newRig(t, "")
	r.vendor.does(func(_ context.Context, target abi.Target) abi.Result {
		return abi.Result{Verdict: map[bool]abi.Verdict{true: abi.Unsafe, false: abi.Safe}[target.URL == page]}
	})
	r.expect(page+"/", "allow safe")
	r.expect(page, "block unsafe")
	r.expect(page+"/", "ask unsafe")
	r.vendor.says(abi.Safe)
	r.expect(page, "allow safe")
	r.expect(page+"/", "allow safe")
}

func TestYesToAnOutageIsNoYesToAURLThatWasNotLookedUp(t *testing.T) {
	vendor, down := fakevendor.NewKovrex("key"), true
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if down {
			w.WriteHeader(http.StatusNotImplemented) // which is not retried
			return
		}
		vendor.ServeHTTP(w, req)
	}))
	defer server.Close()
	t.Setenv("TEST_KEY", "key")
	r := openUnscripted(t, Options{Config: `store = "memory"
		authorities.heuristics.enabled = false
		authorities.kovrex = { endpoint = "` + server.URL + `", key_env = "TEST_KEY", calls_per_minute = 3 }`})
	r.approve(r.expect(page, "ask unavailable").Approval, Answer{Scope: ScopeHost})
	r.expect(page+"/2", "allow approved")
	down = false
	r.expect(page+"?"+strings.Repeat("a=b&", 1000), "ask unavailable")
	r.Check(t.Context(), Request{URL: page + "/3"})
	if d := r.expect(page+"/4", "ask unavailable"); !strings.Contains(d.Message, "rate limit") {
		t.Errorf("got %s", d.Message)
	}
}

func TestEachPageTypeCounts(t *testing.T) {
	r := openUnscripted(t, Options{Config: "store = 'memory'\npage_types = { write = 'block', signup = 'allow' }"})
	for range 2 {
		r.expectOf(Request{URL: "https://shop.example/v1/orders/7?action=register", Method: "DELETE"}, "block restricted")
	}
	if d := r.CheckResource(t.Context(), Request{URL: "https://shop.example/v1/orders", Method: "POST"}); brief(d) != "block restricted" {
		t.Errorf("a resource got %+v", d)
	}
	r.approve(r.raise("https://shop.example/login"), Answer{Scope: ScopeHost})
	r.expect("https://shop.example/checkout#/login", "block restricted")
	r.expect("http://shop.example/users/sign_in", "block restricted")
}

func TestURLsThatLookAlikeShareNoYes(t *testing.T) {
	const token = "q7Xk2Lp9Vw4Zr8Tn3Bm6Yc1Hd5Gf0Js"
	for _, url := range []string{"https://odd.test/invite/@", "https://odd.test/?token=@", "https://odd.test/#token=@"} {
		r := flaggingRig(t)
		one, other := strings.Replace(url, "@", token+"1", 1), strings.Replace(url, "@", token+"2", 1)
		id := r.raise(one)
		if r.raise(other) == id {
			t.Errorf("%s: one request for both", url)
		}
		r.approve(id, Answer{Scope: ScopeURL})
		r.expect(one, "allow approved")
		r.expect(other, "ask unknown")
	}
}
