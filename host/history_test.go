package host

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/memory"
	"github.com/belay/belay/cache/redis"
	"github.com/belay/belay/cache/sqlite"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/sdk/abi"
)

var (
	historySteps = flag.Int("history.steps", 0, "steps of TestRandomHistories on each store (default: a few thousand)")
	historySeed  = flag.Uint64("history.seed", 1, "the seed of its first history")
)

const historyLength = 250

// TestRandomHistories plays seeded histories on two hosts that share a store, and
// holds each decision to the invariants in model_test.go.
func TestRandomHistories(t *testing.T) {
	for _, store := range []struct {
		name  string
		steps int
		open  func(*testing.T) (cache.Store, error)
	}{
		{"memory", 20_000, func(*testing.T) (cache.Store, error) { return memory.New(0), nil }},
		{"sqlite", 2500, func(t *testing.T) (cache.Store, error) {
			return sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "belay.db"))
		}},
		{"redis", 1500, func(t *testing.T) (cache.Store, error) {
			return redis.Open("redis://" + miniredis.RunT(t).Addr() + "?timeout=10s")
		}},
	} {
		t.Run(store.name, func(t *testing.T) {
			if *historySteps > 0 {
				store.steps = *historySteps
			}
			seen := map[string]int{}
			for n := 0; n < store.steps/historyLength && !t.Failed(); n++ {
				seed := *historySeed + uint64(n)
				t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
					opened, err := store.open(t)
					if err != nil {
						t.Fatal(err)
					}
					t.Cleanup(func() { opened.Close() })
					newHistory(t, seed, opened, seen).play()
				})
			}
			t.Logf("%d steps: %v", store.steps, seen)
			for _, want := range []string{"allow safe", "allow safe cached", "allow approved", "block refused", "block unsafe", "ask unavailable"} {
				if seen[want] == 0 && !t.Failed() {
					t.Errorf("no history reached %q", want)
				}
			}
		})
	}
}

// A history is what happens to two hosts. Agent lax may log in, and watcher is
// only observed.
type history struct {
	*testing.T
	*rand.Rand
	model *model
	store *faultyStore
	hosts [2]*rig
	// policies are those that the hosts have loaded.
	policies [2]policy
	seen     map[string]int
	story    []string
	pending  []string
}

func newHistory(t *testing.T, seed uint64, store cache.Store, seen map[string]int) *history {
	h := &history{T: t, Rand: rand.New(rand.NewPCG(seed, 0)), store: &faultyStore{Store: store}, seen: seen}
	h.model = newModel(func() time.Time { return h.hosts[0].now() })
	for i := range h.hosts {
		h.hosts[i] = openRig(t, h.store, Options{}, "")
		for name, s := range map[string]*script{"pagetype": h.hosts[i].offline, "vendor": h.hosts[i].vendor} {
			s.does(func(_ context.Context, target abi.Target) abi.Result { return h.model.ask(name, target) })
		}
		h.load(i, policy{vendor: true})
	}
	return h
}

func (h *history) play() {
	steps := []func(){
		h.check, h.check, h.check, h.check, h.check, h.check, h.check, h.check, h.answer, h.answer, h.answer,
		h.race, h.changeVerdict, h.changeVerdict, h.changeOutage, h.changeOutage, h.revoke, h.reload, h.wait,
	}
	for range historyLength {
		pick(h, steps...)()
	}
	for _, e := range h.hosts[0].events(LogFilter{}) {
		if strings.Contains(fmt.Sprint(e), "hunter") {
			h.Errorf("a secret is in the log: %+v", e)
		}
	}
}

func pick[T any](h *history, from ...T) T { return from[h.IntN(len(from))] }

func (h *history) tell(format string, args ...any) {
	h.story = append(h.story, fmt.Sprintf(format, args...))
}

func (h *history) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatalf("%v, after:\n%s", err, strings.Join(h.story, "\n"))
	}
}

var pages = []string{"a.test/1", "a.test/1", "a.test/2", "a.test/2", "b.test/1"}

func (h *history) request() Request {
	site, path, _ := strings.Cut(pick(h, pages...), "/")
	spelling := "https://%s/%s"
	if h.IntN(3) == 0 {
		spelling = pick(h, "https://%s/%%3%s", "https://%s/%s/", "https://%s/%s?", "https://%s./%s", "https://%s/%s#top",
			"https://me:hunter1@%s/%s", "http://%s/%s", "https://%s/%s?token=hunter1", "https://%s/%s?token=hunter2")
	}
	return Request{
		URL:    fmt.Sprintf(spelling, site, path),
		Method: pick(h, "GET", "GET", "GET", "GET", "POST"), Action: pick(h, Fetch, Fetch, Download),
		Agent: pick(h, "billing", "billing", "mail", "mail", "lax", "watcher"), Attempt: pick(h, "", "", "", "one", "two"),
	}
}

// check sometimes makes one call of the store fail.
func (h *history) check() {
	i, req, kind := h.IntN(2), h.request(), h.IntN(12)
	req.DryRun = kind == 0
	c := seenCheck{Request: req, policy: h.policies[i], resource: kind == 1}
	var calls atomic.Int32
	failAt := int32(h.IntN(150) + 1)
	h.store.fails(func(bool) bool { return calls.Add(1) == failAt })
	h.store.written = nil
	if c.resource {
		c.got = h.hosts[i].CheckResource(h.Context(), req)
	} else {
		c.got = h.hosts[i].Check(h.Context(), req)
	}
	h.store.heal()
	c.storeFailed, c.written = calls.Load() >= failAt, h.store.written
	h.review(c)
	h.model.remember(req, !req.DryRun && !c.resource && !c.storeFailed)
}

// race checks one URL from both hosts at once, while a person may be answering.
func (h *history) race() {
	req := h.request()
	checks := make([]seenCheck, 2+h.IntN(4))
	var all sync.WaitGroup
	for n := range checks {
		req.Agent, req.Attempt = pick(h, "billing", "billing", "mail"), pick(h, "", "", "one")
		checks[n] = seenCheck{Request: req, policy: h.policies[n%2]}
		all.Go(func() { checks[n].got = h.hosts[n%2].Check(h.Context(), checks[n].Request) })
	}
	a, given := h.giveAnswer()
	all.Wait()
	// An answer that overlaps a check may count as before it or after it.
	if given && a.Status == StatusApproved {
		h.model.answered(a)
	}
	for _, c := range checks {
		h.review(c)
	}
	if given && a.Status == StatusRefused {
		h.model.answered(a)
	}
	h.model.remember(req, true)
}

func (h *history) review(c seenCheck) {
	h.tell("%s %s %s by %s (attempt %q, dry run %t, resource %t, %+v): %s %s",
		c.Method, c.Action, c.URL, c.Agent, c.Attempt, c.DryRun, c.resource, c.policy, brief(c.got), c.got.Approval)
	h.seen[brief(c.got)]++
	h.must(h.model.review(c))
	if c.got.Outcome == Ask && c.got.Approval != "" {
		h.pending = append(h.pending, c.got.Approval)
	}
}

func (h *history) answer() {
	if a, given := h.giveAnswer(); given {
		h.model.answered(a)
	}
}

func (h *history) giveAnswer() (Approval, bool) {
	if len(h.pending) == 0 {
		return Approval{}, false
	}
	id := pick(h, h.pending[max(0, len(h.pending)-3):]...)
	h.pending = slices.DeleteFunc(h.pending, func(other string) bool { return other == id })
	give, scope := h.hosts[h.IntN(2)].Approve, pick(h, ScopeOnce, ScopeOnce, ScopeOnce, ScopeURL, ScopeHost, ScopeHost, ScopeSite, "")
	if scope == "" {
		give = h.hosts[0].Deny
	}
	a, err := give(h.Context(), id, Answer{Scope: scope, For: pick(h, time.Hour, 10*time.Hour, 48*time.Hour)})
	h.tell("answer %s: %s %s %q for %v, %v", id, a.Status, a.Scope, a.Findings, a.Agents, err)
	return a, err == nil
}

func (h *history) revoke() {
	if ids := slices.Sorted(maps.Keys(h.model.answers)); len(ids) > 0 {
		// Ids are random, so go by the order in which the answers were given.
		slices.SortFunc(ids, func(a, b string) int { return h.model.answers[a].order - h.model.answers[b].order })
		id := pick(h, ids...)
		if _, err := h.hosts[1].Revoke(h.Context(), id, ""); err == nil {
			h.tell("revoke %s", id)
			delete(h.model.answers, id)
		}
	}
}

func (h *history) changeVerdict() {
	safe := abi.Result{Verdict: abi.Safe}
	authority, page := pick(h, "vendor", "vendor", "pagetype"), pick(h, pages...)
	result := pick(h, safe, safe, safe, safe, abi.Result{Verdict: abi.Unknown}, abi.Result{Verdict: abi.Unsafe}, abi.Result{Verdict: abi.Unsafe},
		restrictedAs("login"), restrictedAs("checkout"), restrictedAs("login", "checkout"))
	h.tell("%s will call %s %s %v", authority, page, result.Verdict, result.PageTypes)
	h.model.truth[authority+" "+page] = result
}

func (h *history) changeOutage() {
	h.model.failure = pick(h, "", "", "", rules.FailureDown, rules.FailureDown, rules.FailureDeclined)
	h.tell("the vendor's failure is %q", h.model.failure)
}

func (h *history) reload() {
	h.load(h.IntN(2), policy{vendor: h.IntN(5) > 0, blockCheckout: h.IntN(2) == 0})
}

func (h *history) load(i int, p policy) {
	h.policies[i] = p
	h.hosts[i].opts.Config = fmt.Sprintf(`
		page_types.checkout = %q
		agents.lax.page_types.login = "allow"
		agents.watcher.mode = "observe"
		authorities.heuristics.enabled = false
		authorities.vendor.enabled = %t`, map[bool]string{true: "block", false: "flag"}[p.blockCheckout], p.vendor)
	h.must(h.hosts[i].Reload(h.Context()))
}

// wait takes odd lengths of time, so that no sum of them ends just on a limit.
func (h *history) wait() {
	d := pick(h, 67*time.Second, 67*time.Second, 67*time.Second, 371*time.Second, 3701*time.Second, 40_009*time.Second)
	h.tell("wait %v", d)
	for _, host := range h.hosts {
		host.advance(d)
	}
}
