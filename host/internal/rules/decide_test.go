package rules

import (
	"errors"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

func TestTheOrder(t *testing.T) {
	listed := func(c check) {
		c.policy.HasBlockLists, c.facts.BlockList, c.facts.Known = true, "feed", c.facts.Known|NeedBlockList
	}
	spent := func(c check) { c.policy.Budget.Pages, c.facts.Pages = 2, 2 }
	unseen := func(c check) { strict(c); c.facts.Known |= NeedProvenance }
	cases{
		"a bad URL":                 expect("block invalid_url", url("file:///etc/passwd"), denies),
		"a bad request":             expect("block invalid_request", func(c check) { c.request.Error = errors.New("no") }, allows),
		"deny before allow":         expect("block deny_list", denies, allows, noState),
		"allow needs no store":      expect("allow allow_list", allows, listed, strict, noState),
		"unlisted":                  expect("block unlisted", func(c check) { c.policy.BlockUnlisted = true }, listed, noState),
		"a block list is consulted": expect("need block list", func(c check) { c.policy.HasBlockLists = true }, noState),
		"block list before action":  expect("block block_list", noState, listed, action(Block)),
		"action before provenance":  expect("block action", action(Block), strict, noState),
		"provenance is looked up":   expect("need provenance", strict, noState),
		"provenance before budget":  expect("block provenance", unseen, spent),
		"then the store":            expect("need state", noState),
		"budget before refusal":     expect("block budget", spent, refused),
		"an attempt pays once":      expect("allow safe", cached, spent, func(c check) { c.facts.PageCounted = true }),
		"a page is paid for":        expect("allow safe: SpendPage", cached, func(c check) { c.policy.Budget.Pages = 1 }),
		"refusal before the cache":  expect("block refused", cached, refused),
		"offline first":             expect("need offline", unasked),
		"then vendors":              expect("need vendor", vendorUnasked),
		"no vendor calls left":      expect("block budget", vendorUnasked, func(c check) { c.facts.VendorCallsSpent = true }),
		"all safe":                  expect("allow safe: Cache Cache"),
		"all cached":                expect("allow safe", cached),
		"a private host":            expect("block private_address: Discard Strike", url("http://localhost/"), vendorUnasked),
		"a redirect into one": expect("block private_address", url("http://localhost/"), noState, func(c check) {
			c.request.Redirect, c.policy.Allow = &Redirect{From: "https://a.test/"}, patterns("localhost")
		}),
	}.run(t)
}

func TestFindings(t *testing.T) {
	risky := func(c check) {
		c.policy.Authorities[vendor].Thresholds.MaxRisk, c.facts.Replies[vendor].Risk = 0.1, 0.2
	}
	counted := func(c check) { c.facts.Strikes.Recent = []Counted{{ID: "attempt", Number: 1}} }
	cases{
		"strike one":                       expect("block unsafe: RaiseFlags Discard Strike", says(vendor, abi.Unsafe)),
		"strike two":                       expect("ask unsafe: RaiseFlags Discard Strike OpenRequest", says(vendor, abi.Unsafe), struck(unsafe)),
		"one attempt is one strike":        expect("block unsafe: RaiseFlags Discard Strike", says(vendor, abi.Unsafe), struck(unsafe), counted),
		"a threshold on a cached verdict":  expect("block threshold: RaiseFlags Discard Strike", cached, risky),
		"an outage":                        expect("ask unavailable: OpenRequest", fails(FailureDown)),
		"a flag outranks an outage":        expect("block restricted: RaiseFlags Discard Strike", page("login"), fails(FailureDown)),
		"an offline strike needs no call":  expect("block restricted: RaiseFlags Discard Strike", page("login"), vendorUnasked),
		"a person hears the vendor too":    expect("need vendor", page("login"), vendorUnasked, struck(login)),
		"a waived type is still flagged":   expect("allow safe: RaiseFlags Cache", page("login"), treats("login", Allow)),
		"a waiver hides no other type":     expect("block restricted: RaiseFlags Discard", page("login", "write"), treats("login", Allow), treats("write", Block)),
		"a type that asks at once":         expect("ask restricted: RaiseFlags Discard Strike OpenRequest", page("login"), treats("login", Ask)),
		"an action that needs a person":    expect("ask action: Cache Cache OpenRequest", action(Ask)),
		"strikes bypass the cache":         expect("need offline", cached, struck(unsafe)),
		"safe clears and closes":           expect("allow safe: Cache Cache ClearStrikes CloseRequest", struck(unsafe), pending(unsafe)),
		"a waiver settles nothing":         expect("allow safe: RaiseFlags Cache", page("login"), treats("login", Allow), struck(login), pending(login)),
		"nor does a lack of the authority": expect("allow safe: Cache Cache", struck(Finding{Authority: "gone"}), pending(Finding{Authority: "gone"})),
		"nor another configuration of it": expect("allow safe: Cache Cache", struck(unsafe), pending(unsafe),
			func(c check) { c.policy.Authorities[vendor].Config = "trial" }),
	}.run(t)
}

func TestFlagsBelongToThePage(t *testing.T) {
	otherSpelling := func(f *StandingFlag) { f.SameURL = false }
	cleared := func(f *StandingFlag) { f.Cleared = []string{"v"} }
	fetched := func(f *StandingFlag) { f.Action = "fetch" }
	posted := func(f *StandingFlag) { f.Method = "POST" }
	risky := Finding{Code: Threshold, Authority: "vendor", Config: "v"}
	cases{
		"only safe lifts it":               expect("block unsafe: RaiseFlags Discard Strike", flagged(unsafe), says(vendor, abi.Unknown), yes(ScopeHost, unknown)),
		"a threshold, by another spelling": expect("block threshold: Discard Strike", flagged(risky, otherSpelling)),
		"safe for another action only":     expect("block unsafe: Discard Strike", flagged(unsafe, otherSpelling, fetched, cleared)),
		"a vendor's type for a POST":       expect("allow safe: LiftFlag Cache Cache", flagged(checkout, otherSpelling, posted)),
		"is not a resource's either":       expect("allow safe", resource, unasked, flagged(checkout, posted)),
		"another configuration's strikes":  expect("allow safe", cached, struck(Finding{Code: Unsafe, Authority: "vendor", Config: "old"})),
		"a flag bypasses the cache":        expect("need vendor", cached, flagged(unsafe)),
		"it stands in an outage":           expect("ask unavailable: OpenRequest", fails(FailureDown), flagged(unsafe), yes(ScopeHost, down)),
		"so does a blocked type":           expect("block restricted", fails(FailureDown), flagged(checkout), treats("checkout", Block), yes(ScopeHost, down)),
		"but not a waived one":             expect("allow approved", fails(FailureDown), flagged(checkout), treats("checkout", Allow), yes(ScopeHost, down)),
		"safe lifts it":                    expect("allow safe: LiftFlag Cache Cache", flagged(unsafe)),
		"once lifted it is quiet":          expect("allow safe", cached, flagged(unsafe, cleared)),
		"safe for another spelling":        expect("block unsafe: Discard Strike", flagged(unsafe, otherSpelling)),
		"which does end a mere doubt":      expect("allow safe: LiftFlag Cache Cache", flagged(unknown, otherSpelling)),
		"a slow safe does not undo it":     expect("block unsafe: Discard Strike", flagged(unsafe, func(f *StandingFlag) { f.ID = "newer" })),
		"a POST's type is not a GET's":     expect("allow safe: Cache Cache", flagged(write, func(f *StandingFlag) { f.ID = "newer" })),
		"another policy's authority":       expect("allow safe", cached, flagged(Finding{Code: Unsafe, Authority: "gone"})),
		"a refusal covers every spelling":  expect("block refused", refused, asking(func(s *Subject) { s.URL, s.Method = "other", "POST" })),
		"it is kept beside a refusal":      expect("block refused: RaiseFlags", refused, says(vendor, abi.Unsafe)),
	}.run(t)
}

func TestGrants(t *testing.T) {
	const (
		opened  = "allow approved: RaiseFlags Discard"
		stopped = "block unknown: RaiseFlags Discard Strike"
	)
	doubted := says(vendor, abi.Unknown)
	used := func(by string) given {
		return stored(StatusUsed, ScopeOnce, Findings{unknown}, func(a *Approval) { a.UsedBy = by })
	}
	cases{
		"once":                       expect(opened+" SpendGrant", doubted, yes(ScopeOnce, unknown)),
		"a lasting grant goes first": expect(opened, doubted, yes(ScopeOnce, unknown), yes(ScopeHost, unknown)),
		"another agent's once":       expect(stopped, doubted, yes(ScopeOnce, unknown), func(c check) { c.request.Agent = "mail" }),
		"a look-alike name's once":   expect(stopped, doubted, stored(StatusApproved, ScopeOnce, Findings{unknown}, func(a *Approval) { a.Agents = []string{"scout"} }), func(c check) { c.request.Agent = "ſcout" }),
		"used by this attempt":       expect(opened, doubted, used("attempt")),
		"used by another":            expect(stopped, doubted, used("other")),
		"another finding":            expect(stopped, doubted, yes(ScopeHost, unsafe)),
		"another method":             expect(stopped, doubted, yes(ScopeHost, unknown), asking(func(s *Subject) { s.Method = "POST" })),
		"another spelling":           expect(stopped, doubted, yes(ScopeURL, unknown), asking(func(s *Subject) { s.URL = "other" })),
		"another fragment":           expect(opened, doubted, yes(ScopeURL, unknown), asking(func(s *Subject) { s.Fragment = "top" })),
		"a secret fragment":          expect(stopped, doubted, yes(ScopeURL, unknown), asking(func(s *Subject) { s.Fragment, s.SecretFragment = "x", true })),
		"another scheme":             expect(stopped, doubted, yes(ScopeHost, unknown), asking(func(s *Subject) { s.Origin = "http://a.test" })),
		"a site's other host":        expect(opened, doubted, yes(ScopeSite, unknown), asking(func(s *Subject) { s.Origin = "https://b.a.test" })),
		"another kind of failure":    expect("ask unavailable: OpenRequest", fails(FailureDeclined), yes(ScopeHost, down)),
		"each finding needs one":     expect("block restricted: RaiseFlags Discard Strike", page("login", "write"), yes(ScopeHost, login)),
		"two grants add up":          expect(opened, page("login", "write"), yes(ScopeHost, login), yes(ScopeURL, write)),
		"a blocked type has none":    expect("block restricted: RaiseFlags Discard", page("login"), treats("login", Block), yes(ScopeHost, login)),
		"a grant still hears all":    expect("need vendor", page("login"), vendorUnasked, yes(ScopeHost, login)),
	}.run(t)
}

func TestPendingRequests(t *testing.T) {
	waiting := func(c check) { unasked(c); struck(unknown)(c); pending(unknown)(c) }
	cases{
		"is joined":             expect("ask unknown: Strike OpenRequest", waiting),
		"is re-checked in turn": expect("need recheck: Recheck", waiting, func(c check) { c.facts.Strikes.RecheckDue = true }),
		"and then asked about":  expect("need offline", waiting, func(c check) { c.facts.Known |= NeedRecheck }),
		"under another policy":  expect("need offline", waiting, func(c check) { c.policy.Config = "other" }),
		"after a worse flag":    expect("need offline", waiting, flagged(unsafe, func(f *StandingFlag) { f.Raised = time.Unix(20, 0) })),
		"after a yes":           expect("need offline", waiting, yes(ScopeOnce, unknown)),
		"about an outage":       expect("need offline", unasked, struck(unknown), pending(down)),
	}.run(t)
}

func TestLookingChangesLittle(t *testing.T) {
	second := func(c check) { says(vendor, abi.Unknown)(c); struck(unknown)(c) }
	cases{
		"a dry run's strike":   expect("block unknown", dryRun, says(vendor, abi.Unknown)),
		"a dry run's request":  expect("ask unknown", dryRun, second),
		"a dry run's grant":    expect("allow approved", dryRun, second, yes(ScopeOnce, unknown)),
		"a dry run's verdicts": expect("allow safe: Cache Cache", dryRun, struck(unknown), pending(unknown), flagged(unknown)),
		"an observed request":  expect("ask unknown: RaiseFlags Discard Strike", observe, second),
		"an observed grant":    expect("allow approved: RaiseFlags Discard", observe, second, yes(ScopeOnce, unknown)),
		"an observed safe":     expect("allow safe: Cache Cache ClearStrikes", observe, struck(unknown), pending(unknown)),
	}.run(t)
}

func TestResources(t *testing.T) {
	cases{
		"nobody is asked":             expect("allow safe", resource, unasked, strict),
		"a private host":              expect("block private_address", resource, url("http://localhost/")),
		"a blocked action":            expect("block action", resource, action(Block)),
		"a refusal":                   expect("block refused", resource, unasked, refused),
		"a vendor's flag":             expect("block unsafe", resource, unasked, flagged(unsafe)),
		"under a lasting grant":       expect("allow safe", resource, unasked, flagged(unsafe), yes(ScopeURL, unsafe)),
		"but not a one-time one":      expect("block unsafe", resource, unasked, flagged(unsafe), yes(ScopeOnce, unsafe)),
		"an offline flag is asked":    expect("need offline", resource, unasked, flagged(write)),
		"and may not apply":           expect("allow safe", resource, vendorUnasked, flagged(write)),
		"or may":                      expect("block restricted", resource, vendorUnasked, page("write"), flagged(write)),
		"a blocked type is looked at": expect("need offline", resource, unasked, treats("write", Block)),
		"and blocks":                  expect("block restricted", resource, vendorUnasked, page("write"), treats("write", Block)),
		"other types do not":          expect("allow safe", resource, vendorUnasked, page("login"), treats("write", Block)),
		"a failure to tell blocks":    expect("block unavailable", resource, vendorUnasked, says(offline, NoVerdict), treats("write", Block)),
	}.run(t)
}

func TestARequestShowsWhatGrantsAlreadyCover(t *testing.T) {
	step := decide(page("login", "write"), struck(write), yes(ScopeHost, login))
	request := step.Effects[len(step.Effects)-1].(OpenRequest).Request
	if len(request.Findings) != 2 || strings.Contains(step.Result.Message, "login") || !strings.Contains(step.Result.Message, "write") {
		t.Errorf("the request has %q, and the message is %q", request.Findings, step.Result.Message)
	}
}

func TestDecideAddresses(t *testing.T) {
	for _, c := range []struct {
		url, allow, deny, address string
		want                      Code
	}{
		{"https://a.test/", "b.test", "b.test", "192.0.2.1", Safe},
		{"https://a.test/", "b.test", "192.0.2.0/24", "192.0.2.1", DenyList},
		{"https://a.test/", "10.0.0.0/8", "b.test", "10.0.0.1", PrivateAddress},
		{"https://a.test/", "a.test", "b.test", "10.0.0.1", Safe},
		{"https://wiki/", "b.test", "b.test", "10.0.0.1", Safe},
	} {
		u, _ := weburl.Parse(c.url)
		p := &Policy{Allow: patterns(c.allow), Deny: patterns(c.deny)}
		if got := DecideAddresses(p, &Request{URL: u}, []netip.Addr{netip.MustParseAddr(c.address)}); got.Code != c.want {
			t.Errorf("%+v: got %s", c, got.Code)
		}
	}
}
