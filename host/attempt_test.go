package host

import (
	"testing"
	"time"

	"github.com/belay/belay/sdk/abi"
)

func TestOneAttemptCountsOnce(t *testing.T) {
	r := newRig(t, "budget.pages = 1")
	r.vendor.says(abi.Unknown)
	call := func(id string) Request { return Request{URL: page, Agent: "scout", Run: "1", Attempt: id} }
	if got := together(10, func(int) string { return brief(r.Check(t.Context(), call("a"))) }); got["block unknown"] != 10 {
		t.Fatalf("got %v", got)
	}
	d := r.expectOf(call("b"), "ask unknown")
	if again := r.expectOf(call("b"), "ask unknown"); d.Strikes != 2 || again.Strikes != 2 || again.Approval != d.Approval {
		t.Errorf("got %+v, then %+v", d, again)
	}
	r.expectOf(call("a"), "block unknown")

	r.approve(d.Approval, Answer{})
	if got := together(10, func(int) string { return brief(r.Check(t.Context(), call("b"))) }); got["allow approved"] != 10 {
		t.Fatalf("got %v", got)
	}
	r.expectOf(call("c"), "block budget")
	r.expectOf(Request{URL: page, Agent: "scout", Run: "2", Attempt: "b"}, "ask unknown")
	r.advance(6 * time.Minute)
	r.expectOf(call("b"), "block budget")
}

func TestAnAttemptOutlastsItsGrantByMinutesOnly(t *testing.T) {
	r := flaggingRig(t)
	r.approve(r.raise(page), Answer{})
	call := Request{URL: page, Attempt: "a"}
	r.expectOf(call, "allow approved")
	r.advance(4 * time.Minute)
	r.expectOf(call, "allow approved")
	r.advance(2 * time.Minute)
	r.expectOf(call, "ask unknown")
}

func TestDryRunLeavesNoTrace(t *testing.T) {
	r := newRig(t, "budget.pages = 1")
	look := Request{URL: page, DryRun: true, Wait: time.Hour}
	r.vendor.says(abi.Unknown)
	r.expectOf(look, "block unknown")
	r.expect(page, "block unknown")
	if d := r.expectOf(look, "ask unknown"); d.Approval != "" || d.Strikes != 2 || !d.DryRun {
		t.Errorf("got %+v", d)
	}
	id := r.expect(page, "ask unknown").Approval
	if d := r.expectOf(look, "ask unknown"); d.Approval != id {
		t.Errorf("the pending request is %s, but got %+v", id, d)
	}
	r.approve(id, Answer{})
	r.expectOf(look, "allow approved")
	r.expect(page, "allow approved")
	if events := r.events(LogFilter{}); len(events) != 4 {
		t.Errorf("the log has %+v", events)
	}
}
