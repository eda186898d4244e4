package host

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/cache/memory"
	"github.com/belay/belay/sdk/abi"
)

func flaggingRig(t *testing.T) *rig {
	r := newRig(t, "")
	r.vendor.says(abi.Unknown)
	return r
}

func TestOncePassesOnce(t *testing.T) {
	r := flaggingRig(t)
	id := r.raise(page)
	r.approve(" "+strings.ToUpper(id), Answer{})
	if d := r.expect(page, "allow approved"); d.Approval != id {
		t.Errorf("allowed by %q, want %q", d.Approval, id)
	}
	r.expectStatus(id, StatusUsed)
	if d := r.expect(page, "ask unknown"); d.Approval == id {
		t.Error("the used request was asked again")
	}
}

func TestScopes(t *testing.T) {
	urls := []string{
		"https://www.me.github.io/a#x", "https://www.me.github.io/b", "https://me.github.io/",
		"https://you.github.io/a", "https://b.example/",
	}
	for scope, reach := range map[Scope]int{ScopeURL: 1, ScopeHost: 2, ScopeSite: 3} {
		r := flaggingRig(t)
		r.approve(r.raise("https://www.me.github.io/a"), Answer{Scope: scope, For: 30 * 24 * time.Hour})
		r.advance(29 * 24 * time.Hour)
		for i, url := range urls {
			r.expect(url, map[bool]string{true: "allow approved", false: "block unknown"}[i < reach])
		}
		r.expectOf(Request{URL: urls[0], Action: Download}, "block unknown")
		r.expectOf(Request{URL: urls[0], Method: "POST"}, "block unknown")
		r.advance(25 * time.Hour)
		r.expect(urls[0], "block unknown")
	}
}

func TestGrantOnAPrivateHostKeepsToItsPort(t *testing.T) {
	r := newRig(t, "")
	r.approve(r.raise("http://localhost:3000/"), Answer{Scope: ScopeSite})
	r.expect("http://localhost:3000/app", "allow approved")
	r.expect("http://localhost:6379/", "block private_address")
}

func TestGrantCoversOnlyWhatThePersonSaw(t *testing.T) {
	const other = "https://odd.test/other"
	for _, saw := range []abi.Result{{Verdict: abi.Unknown}, {Verdict: Unavailable}, restrictedAs("login")} {
		r := newRig(t, "")
		r.vendor.gives(saw)
		r.approve(r.raise(page), Answer{Scope: ScopeHost})
		r.expect(other, "allow approved")
		r.vendor.says(abi.Unsafe)
		r.expect(other, "block unsafe")
		r.vendor.gives(restrictedAs("checkout"))
		r.expect(other+"/2", "block restricted")
	}

	r := newRig(t, "")
	r.offline.says(abi.Unsafe)
	r.approve(r.raise(page), Answer{Scope: ScopeHost})
	r.vendor.says(abi.Unsafe)
	r.expect(other, "block unsafe")
}

func TestApprovedOutageDoesNotHideAnEarlierFlag(t *testing.T) {
	r := newRig(t, "")
	r.vendor.says(abi.Unsafe)
	r.expect(page, "block unsafe")
	r.vendor.says(Unavailable)
	r.approve(r.raise("https://odd.test/other"), Answer{Scope: ScopeHost})
	a := r.expectStatus(r.expect(page, "ask unavailable").Approval, StatusPending)
	if got := strings.Join(a.Findings, "; "); !strings.Contains(got, "earlier, vendor found it unsafe") {
		t.Errorf("the person sees only %q", got)
	}
}

func TestRefusal(t *testing.T) {
	r := flaggingRig(t)
	id := r.raise(page)
	if _, err := r.Deny(t.Context(), id, Answer{}); err != nil {
		t.Fatal(err)
	}
	r.vendor.says(abi.Safe)
	r.advance(23 * time.Hour)
	r.expectOf(Request{URL: "https://ODD.test./a#else", Action: Browse}, "block refused")
	r.expect(page+"/b", "allow safe")
	r.advance(2 * time.Hour)
	r.expect(page, "allow safe")
}

func TestRevoke(t *testing.T) {
	for _, answer := range []func(*Host, context.Context, string, Answer) (Approval, error){(*Host).Approve, (*Host).Deny} {
		r := flaggingRig(t)
		id := r.raise(page)
		if _, err := r.Revoke(t.Context(), id, "me"); !errors.Is(err, ErrConflict) {
			t.Errorf("revoking a pending request: %v", err)
		}
		if _, err := answer(r.Host, t.Context(), id, Answer{Scope: ScopeURL}); err != nil {
			t.Fatal(err)
		}
		if _, err := r.Revoke(t.Context(), id, "me"); err != nil {
			t.Fatal(err)
		}
		r.expect(page, "ask unknown")
	}
}

func TestWrongAnswers(t *testing.T) {
	r := flaggingRig(t)
	id := r.raise(page)
	expect := func(id string, a Answer, want error) {
		t.Helper()
		if _, err := r.Approve(t.Context(), id, a); !errors.Is(err, want) {
			t.Errorf("Approve(%q, %+v) = %v, want %v", id, a, err, want)
		}
	}
	expect("nobody", Answer{}, ErrNotFound)
	expect(id, Answer{Scope: "world"}, ErrInvalidAnswer)
	expect(id, Answer{For: -1}, ErrInvalidAnswer)
	r.store.fails(func(write bool) bool { return write })
	expect(id, Answer{}, errStore)
	r.store.heal()

	r.advance(25 * time.Hour)
	expect(id, Answer{}, ErrConflict)
	r.expectStatus(id, StatusExpired)
}

func TestOnlyOneAnswerWins(t *testing.T) {
	r := flaggingRig(t)
	id := r.raise(page)
	won := together(20, func(i int) bool {
		answer := map[bool]func(context.Context, string, Answer) (Approval, error){true: r.Approve, false: r.Deny}[i%2 == 0]
		_, err := answer(t.Context(), id, Answer{})
		return err == nil
	})
	if won[true] != 1 {
		t.Errorf("%d answers were taken", won[true])
	}
}

func TestPendingRequestIsRecheckedOnceAMinute(t *testing.T) {
	r := flaggingRig(t)
	id := r.raise(page)
	for strike := 3; strike < 10; strike++ {
		if d := r.expect(page, "ask unknown"); d.Approval != id || d.Strikes != strike || len(d.Verdicts) != 2 {
			t.Fatalf("got %+v, want strike %d of request %s", d, strike, id)
		}
	}
	r.expectCalls(r.vendor, 3)
	r.vendor.says(abi.Safe)
	r.expect(page, "ask unknown")
	r.advance(time.Minute)
	r.expect(page, "allow safe")
	r.expectStatus(id, StatusClosed)
}

func TestNewFindingsRaiseANewRequest(t *testing.T) {
	r := flaggingRig(t)
	id := r.raise(page)
	r.vendor.says(abi.Unsafe)
	worse := r.expect(page, "ask unsafe").Approval
	r.approve(id, Answer{})
	if d := r.expect(page, "ask unsafe"); worse == id || d.Approval != worse {
		t.Errorf("requests %s, %s and %s", id, worse, d.Approval)
	}
}

func TestWideGrantClosesTheRequestsThatItCovers(t *testing.T) {
	r := flaggingRig(t)
	covered, apart := r.raise("https://odd.test/b"), r.raise("https://other.test/")
	r.approve(r.raise(page), Answer{Scope: ScopeHost})
	r.expectStatus(covered, StatusClosed)
	r.expectStatus(apart, StatusPending)
	r.expect("https://odd.test/b", "allow approved")
}

func TestWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := flaggingRig(t)
		id := r.raise(page)
		waiting := Request{URL: page, Wait: time.Minute}
		began := time.Now()
		if d := r.expectOf(waiting, "ask unknown"); d.Approval != id || time.Since(began) != time.Minute {
			t.Errorf("silence gave %+v after %v", d, time.Since(began))
		}

		time.AfterFunc(10*time.Second, func() { r.approve(id, Answer{}) })
		r.expectOf(waiting, "allow approved")

		id = r.raise(page)
		time.AfterFunc(10*time.Second, func() { _, _ = r.Deny(t.Context(), id, Answer{}) })
		r.expectOf(waiting, "block refused")
	})
}

func TestPrompt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var prompts atomic.Int32
		prompt := func(ctx context.Context, h *Host, a Approval) {
			prompts.Add(1)
			time.Sleep(time.Minute)
			if a.Host == "odd.test" {
				_, _ = h.Approve(ctx, a.ID, Answer{Scope: ScopeURL})
			}
		}
		r := openRig(t, &faultyStore{Store: memory.New(0)}, Options{Prompt: prompt}, "")
		r.vendor.says(Unavailable)
		got := together(5, func(int) string { return brief(r.Check(t.Context(), Request{URL: page})) })
		if got["allow approved"] != 5 || prompts.Load() != 1 {
			t.Errorf("got %v after %d prompts", got, prompts.Load())
		}
		r.expect("https://unanswered.test/", "ask unavailable")
	})
}
