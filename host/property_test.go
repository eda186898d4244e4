package host

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/belay/belay/sdk/abi"
)

// TestNoWrongAllow plays random verdicts, faults, answers and lapses of time
// against a model that shares no code with the rules. Every allow must rest on
// an allow pattern, a grant, or a safe verdict from every authority.
func TestNoWrongAllow(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // pass -rapid.seed for other sequences
	}
	allows := map[Code]int{}
	rapid.Check(t, func(t *rapid.T) {
		m := &model{rig: newRig(t, `allow = ["listed.test"]`), allows: allows, safeAt: map[string]time.Time{}}
		t.Repeat(map[string]func(*rapid.T){
			"check": m.check, "check again": m.check, "check more": m.check,
			"answer": m.answer, "revoke": m.revoke, "wait": m.wait,
		})
	})
	for _, code := range []Code{CodeSafe, CodeAllowList, CodeApproved} {
		if allows[code] == 0 {
			t.Errorf("no sequence reached an allow with code %s", code)
		}
	}
}

type model struct {
	*rig
	allows  map[Code]int
	safeAt  map[string]time.Time // by URL, action and authority
	asked   []question
	answers []*modelAnswer
}

// A question is what a person was shown.
type question struct {
	id    string
	req   Request
	kinds []string
}

type modelAnswer struct {
	question
	yes   bool
	scope Scope
	until time.Time
}

func (m *model) check(t *rapid.T) {
	req := Request{
		URL:    rapid.SampledFrom([]string{"https://a.test/1", "https://a.test/2", "https://b.test/1", "https://listed.test/"}).Draw(t, "url"),
		Action: rapid.SampledFrom([]Action{Fetch, Fetch, Download}).Draw(t, "action"),
	}
	said := map[string]abi.Verdict{}
	for _, name := range []string{"pagetype", "vendor"} {
		v := rapid.SampledFrom([]abi.Verdict{abi.Safe, abi.Safe, abi.Safe, abi.Unknown, abi.Unsafe, Unavailable}).Draw(t, name)
		map[string]*script{"pagetype": m.offline, "vendor": m.vendor}[name].does(func(context.Context, abi.Target) abi.Result {
			said[name] = v
			return abi.Result{Verdict: v}
		})
	}
	// The store fails at one call, which is often beyond the last.
	failAt, calls := rapid.IntRange(-40, 10).Draw(t, "store fails at"), 0
	m.store.fails(func(bool) bool { calls++; return calls == failAt })
	d := m.Check(t.Context(), req)
	m.store.heal()

	var kinds []string
	flagged := false
	for name, v := range said {
		if v == abi.Safe {
			m.safeAt[fmt.Sprint(req.URL, req.Action, name)] = m.now()
		} else {
			kinds, flagged = append(kinds, name+string(v)), flagged || v != Unavailable
		}
	}
	if d.Outcome == Allow {
		m.allows[d.Code]++
		m.justify(t, req, d, kinds)
	}
	if storeFailed := failAt > 0 && calls >= failAt; flagged && !storeFailed {
		for key := range m.safeAt {
			if strings.HasPrefix(key, req.URL) {
				delete(m.safeAt, key)
			}
		}
	}
	if d.Outcome == Ask && d.Approval != "" {
		m.asked = append(m.asked, question{d.Approval, req, shownKinds(m.expectStatus(d.Approval, StatusPending))})
	}
}

func shownKinds(a Approval) []string {
	var kinds []string
	for _, v := range a.Verdicts {
		kinds = append(kinds, v.Authority+string(v.Verdict))
	}
	for _, name := range []string{"pagetype", "vendor"} {
		for verdict, words := range map[string]string{"unsafe": " found it unsafe", "unknown": " could not vouch for it"} {
			if slices.Contains(a.Findings, "earlier, "+name+words) {
				kinds = append(kinds, name+verdict)
			}
		}
	}
	return kinds
}

func (m *model) justify(t *rapid.T, req Request, d Decision, kinds []string) {
	if strings.Contains(req.URL, "listed") {
		return
	}
	var grant *modelAnswer
	for _, a := range m.answers {
		if m.now().Before(a.until) && !a.yes && a.req.URL == req.URL {
			t.Fatalf("allowed although refused: %+v", d)
		}
		if m.now().Before(a.until) && a.yes && a.id == d.Approval {
			grant = a
		}
	}
	for _, name := range []string{"pagetype", "vendor"} {
		safe := m.now().Sub(m.safeAt[fmt.Sprint(req.URL, req.Action, name)]) < 24*time.Hour
		if !safe && !slices.ContainsFunc(kinds, func(k string) bool { return strings.HasPrefix(k, name) }) {
			t.Fatalf("allowed without hearing %s: %+v", name, d)
		}
	}
	if len(kinds) == 0 {
		return
	}
	if grant == nil || !grant.covers(req, kinds) {
		t.Fatalf("allowed in spite of %v, with grant %+v: %+v", kinds, grant, d)
	}
	if grant.scope == ScopeOnce {
		grant.until = time.Time{}
	}
}

func (a *modelAnswer) covers(req Request, kinds []string) bool {
	sameHost := strings.Split(a.req.URL, "/")[2] == strings.Split(req.URL, "/")[2]
	inScope := a.req.URL == req.URL || a.scope == ScopeHost && sameHost
	unseen := slices.ContainsFunc(kinds, func(k string) bool { return !slices.Contains(a.kinds, k) })
	return inScope && a.req.Action == req.Action && !unseen
}

func (m *model) answer(t *rapid.T) {
	if len(m.asked) == 0 {
		t.Skip("nobody was asked")
	}
	a := &modelAnswer{question: m.asked[len(m.asked)-1], until: m.now().Add(2 * time.Hour)}
	a.scope = rapid.SampledFrom([]Scope{ScopeOnce, ScopeURL, ScopeHost, ""}).Draw(t, "scope, or a refusal")
	give := m.Deny
	if a.yes = a.scope != ""; a.yes {
		give = m.Approve
	}
	if _, err := give(t.Context(), a.id, Answer{Scope: a.scope, For: 2 * time.Hour}); err == nil {
		m.answers = append(m.answers, a)
	}
}

func (m *model) revoke(t *rapid.T) {
	if len(m.answers) == 0 {
		t.Skip("nobody answered")
	}
	a := rapid.SampledFrom(m.answers).Draw(t, "answer")
	if _, err := m.Revoke(t.Context(), a.id, ""); err == nil {
		a.until = time.Time{}
	}
}

func (m *model) wait(t *rapid.T) {
	m.advance(rapid.SampledFrom([]time.Duration{61 * time.Second, 61 * time.Minute, 13 * time.Hour}).Draw(t, "time"))
}
