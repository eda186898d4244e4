package host

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/sdk/abi"
)

// A model knows what the authorities and people have said. It does not work out
// decisions. It holds them to these invariants:
//
//  1. A refused page is not allowed, under any spelling.
//  2. An allow rests on every authority: on what it says now, or on a safe verdict
//     of the last day that it has not contradicted.
//  3. Each objection is waived, or was shown to a person whose yes reaches the
//     request. A silent authority's flags of the last day are objections too.
//  4. Nobody can grant a page type that the policy blocks.
//  5. A one-time yes serves one attempt, of an agent that the person was shown.
//  6. A page that nobody has anything against is allowed.
//  7. A dry run stores only safe verdicts, a resource nothing, and an observed
//     check no request.
//
// An objection is known by the words in which a person is shown it.
type model struct {
	now func() time.Time
	// truth is what each authority says of a page, unless the vendor has a failure.
	truth   map[string]abi.Result
	failure rules.Failure

	mu    sync.Mutex
	heard []heard // since the last call of remember

	safe        map[string]time.Time            // by authority, page, method and action
	flags       map[string]map[raised]time.Time // by authority and page
	lastFlagged map[string]time.Time            // by page, whether or not that was recorded
	answers     map[string]*modelAnswer
	urls        map[string]string // the real one of each request
	given       int
}

type heard struct {
	authority  string
	objections []string
}

type raised struct{ objection, method string }

type policy struct{ vendor, blockCheckout bool }

type modelAnswer struct {
	Approval
	order  int
	usedBy string
	used   time.Time
}

// A seenCheck is a check as the model is shown it.
type seenCheck struct {
	Request
	got                   Decision
	policy                policy
	resource, storeFailed bool
	written               []string
}

const day = 24 * time.Hour

func newModel(now func() time.Time) *model {
	return &model{
		now: now, truth: map[string]abi.Result{}, safe: map[string]time.Time{}, flags: map[string]map[raised]time.Time{},
		lastFlagged: map[string]time.Time{}, answers: map[string]*modelAnswer{}, urls: map[string]string{},
	}
}

var spelling = regexp.MustCompile(`^(https?)://(?:.*@)?(\w\.test)\.?/(?:%3)?(\d)/?(\?token=\w+)?`)

// parts reads the spellings of a history. Its token makes a page another page, of
// which the authorities say the same.
func parts(url string) (origin, page, token string) {
	m := spelling.FindStringSubmatch(url)
	return m[1] + "://" + m[2], m[2] + "/" + m[3], m[4]
}

func (m *model) says(authority, page, method string) abi.Result {
	result := m.truth[authority+" "+page]
	switch {
	case authority == "vendor" && m.failure != "":
		return abi.Result{Verdict: Unavailable, Reason: string(m.failure)}
	case authority == "pagetype" && method == "POST" && result.Verdict != abi.Unsafe && result.Verdict != abi.Unknown:
		return restrictedAs(append(slices.Clone(result.PageTypes), "write")...)
	}
	result.Verdict = cmp.Or(result.Verdict, abi.Safe)
	return result
}

func objectionsIn(authority string, r abi.Result) (all []string) {
	switch r.Verdict {
	case abi.Unsafe:
		return []string{authority + " found it unsafe"}
	case abi.Unknown:
		return []string{authority + " could not vouch for it"}
	case Unavailable:
		return []string{authority + " could not answer (" + r.Reason + ")"}
	}
	for _, pageType := range r.PageTypes {
		all = append(all, authority+" says it is a page for people ("+pageType+")")
	}
	return all
}

// ask answers for an authority.
func (m *model) ask(authority string, t abi.Target) abi.Result {
	_, page, _ := parts(t.URL)
	result := m.says(authority, page, t.Method)
	m.mu.Lock()
	defer m.mu.Unlock()
	if result.Verdict != Unavailable {
		m.heard = append(m.heard, heard{authority, objectionsIn(authority, result)})
	}
	if result.Verdict == abi.Safe {
		m.safe[fmt.Sprint(authority, page, t.Method, t.Action)] = m.now()
	}
	return result
}

// remember takes in what the authorities have just said of req.
func (m *model) remember(req Request, recorded bool) {
	_, page, token := parts(req.URL)
	for _, h := range m.heard {
		key := h.authority + page + token
		if len(h.objections) == 0 || m.flags[key] == nil {
			m.flags[key] = map[raised]time.Time{}
		}
		for _, objection := range h.objections {
			if m.lastFlagged[page] = m.now(); recorded {
				m.flags[key][raised{objection, req.Method}] = m.now()
			}
		}
	}
	m.heard = nil
}

func (m *model) answered(a Approval) {
	m.given++
	m.answers[a.ID] = &modelAnswer{Approval: a, order: m.given}
}

func (m *model) within(d time.Duration, t time.Time) bool { return m.now().Sub(t) < d }

func (m *model) review(c seenCheck) error {
	if c.got.Outcome == Ask && c.got.Approval != "" {
		m.urls[c.got.Approval] = c.got.URL
	}
	for _, key := range c.written {
		kind, _, _ := strings.Cut(key, "/")
		if kind != "format" && (c.resource || c.DryRun && kind != "verdict" || c.Agent == "watcher" && kind == "approval") {
			return fmt.Errorf("7: it wrote %s", key)
		}
	}
	_, page, _ := parts(c.URL)
	allowed := cmp.Or(c.got.Would, c.got.Outcome) == Allow
	switch {
	case allowed && m.refused(c.URL):
		return errors.New("1: a refused page is allowed")
	case allowed:
		return m.justify(c)
	case c.storeFailed || c.got.Code == CodeRefused || m.within(day, m.lastFlagged[page]):
		return nil
	case m.says("pagetype", page, c.Method).Verdict == abi.Safe && (!c.policy.vendor || m.says("vendor", page, c.Method).Verdict == abi.Safe):
		return errors.New("6: a page is stopped for nothing")
	}
	return nil
}

func (m *model) refused(url string) bool {
	_, page, token := parts(url)
	for id, a := range m.answers {
		if _, p, t := parts(m.urls[id]); a.Status == StatusRefused && m.now().Before(a.Expires) && p == page && t == token {
			return true
		}
	}
	return false
}

func (m *model) justify(c seenCheck) error {
	for _, authority := range []string{"pagetype", "vendor"} {
		if authority == "vendor" && !c.policy.vendor {
			continue
		}
		objections, err := m.objections(authority, c)
		if err != nil {
			return err
		}
		for _, objection := range objections {
			switch {
			case strings.HasSuffix(objection, "(checkout)") && c.policy.blockCheckout:
				return fmt.Errorf("4: allowed although %s", objection)
			case strings.HasSuffix(objection, "(login)") && c.Agent == "lax":
			case !m.granted(objection, c):
				return fmt.Errorf("3 or 5: allowed although %s", objection)
			}
		}
	}
	if a := m.answers[c.got.Approval]; a != nil && a.Scope == ScopeOnce && a.used.IsZero() && !c.DryRun {
		a.usedBy, a.used = attemptOf(c), m.now()
	}
	return nil
}

func (m *model) objections(authority string, c seenCheck) ([]string, error) {
	_, page, token := parts(c.URL)
	var standing []string
	for flag, at := range m.flags[authority+page+token] {
		// A page may read what it must not write.
		onlyWriting := c.resource && c.Method == http.MethodGet && flag.method == http.MethodPost && strings.Contains(flag.objection, "page for people")
		if m.within(day, at) && !onlyWriting {
			standing = append(standing, flag.objection)
		}
	}
	says := m.says(authority, page, c.Method)
	i := slices.IndexFunc(c.got.Verdicts, func(v Verdict) bool { return v.Authority == authority })
	switch {
	case c.resource && authority == "vendor":
		return standing, nil
	case c.resource:
		return slices.DeleteFunc(objectionsIn(authority, says), func(o string) bool { return !slices.Contains(standing, o) }), nil
	case i < 0:
		return nil, fmt.Errorf("2: allowed without %s", authority)
	case c.got.Verdicts[i].Cached && !m.within(day, m.safe[fmt.Sprint(authority, page, c.Method, string(c.Action))]):
		return nil, fmt.Errorf("2: allowed on a verdict that %s did not give today", authority)
	case c.got.Verdicts[i].Cached && len(standing) > 0 && !slices.ContainsFunc(m.heard, func(h heard) bool { return h.authority == authority }):
		return nil, fmt.Errorf("2: allowed from the cache although %s", standing)
	case c.got.Verdicts[i].Cached:
		return nil, nil
	case says.Verdict == Unavailable:
		return append(standing, objectionsIn(authority, says)...), nil
	}
	return objectionsIn(authority, says), nil
}

func (m *model) granted(objection string, c seenCheck) bool {
	origin, page, _ := parts(c.URL)
	for id, a := range m.answers {
		shown := slices.Contains(a.Findings, objection) || slices.Contains(a.Findings, "earlier, "+objection)
		if a.Status != StatusApproved || !shown || !m.now().Before(a.Expires) || a.Method != c.Method || a.Action != c.Action {
			continue
		}
		grantOrigin, _, _ := parts(m.urls[id])
		sameURL := exactly(m.urls[id]) == exactly(c.got.URL)
		unspent := a.used.IsZero() || c.Attempt != "" && a.usedBy == attemptOf(c) && m.within(5*time.Minute, a.used)
		if a.Scope == ScopeSite && strings.HasPrefix(page, a.Site) || a.Scope == ScopeHost && grantOrigin == origin ||
			a.Scope == ScopeURL && sameURL || a.Scope == ScopeOnce && sameURL && unspent && slices.Contains(a.Agents, c.Agent) {
			return true
		}
	}
	return false
}

func exactly(url string) string {
	return strings.NewReplacer("#top", "", "test./", "test/").Replace(url)
}

func attemptOf(c seenCheck) string { return c.Agent + " " + c.Attempt }
