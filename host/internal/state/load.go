package state

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

// A Question is what one authority is sent about a request.
type Question struct {
	// Identity stands for all besides the target that shapes the verdict.
	Identity string
	Target   abi.Target
}

// Records are the part of a store that bears on one check.
type Records struct {
	*Store
	policy    *rules.Policy
	request   *rules.Request
	facts     *rules.Facts
	questions []Question

	// pages are the names under which the page may be filed: its own; the URL's,
	// which format 1 used; and those of what vendors are sent.
	pages []string
	// strikesKeys has the key to count under first.
	strikesKeys []string
	slots       []verdictSlot
}

// Records returns those of a valid request, which it loads into f. There is a
// question for each of p's authorities.
func (s *Store) Records(p *rules.Policy, r *rules.Request, f *rules.Facts, questions []Question) *Records {
	f.Subject, f.Attempt = subjectOf(p, r), attemptOf(r)
	rs := &Records{Store: s, policy: p, request: r, facts: f, questions: questions}
	rs.pages = appendNew([]string{f.Subject.Page}, f.Subject.URL)
	for _, page := range rs.pages {
		rs.strikesKeys = append(rs.strikesKeys, strikesKey(page, r.Method, r.Action, p.Observe))
	}
	rs.slots = make([]verdictSlot, len(questions))
	for i := range questions {
		rs.slots[i] = rs.slotFor(i)
		rs.pages = appendNew(rs.pages, rs.pageSent(i))
	}
	return rs
}

func subjectOf(p *rules.Policy, r *rules.Request) rules.Subject {
	u := r.URL
	s := rules.Subject{
		Origin: u.Origin(), Host: u.HostPort(), Site: u.Site(), Method: r.Method, Action: r.Action,
		OneOrigin: u.Addr.IsValid() || u.Private(p.PublicRanges),
	}
	url, page := u.WithoutFragment(), u.Page()
	s.URL = record.Hash(url)
	if s.Page = s.URL; page != url {
		s.Page = record.Hash(page)
	}
	if u.Fragment != "" {
		s.Fragment, s.SecretFragment = record.Hash(u.Fragment), !strings.HasSuffix(u.Masked(), "#"+u.Fragment)
	}
	if s.OneOrigin {
		s.Site = s.Host
	}
	return s
}

// attemptOf ties a caller's id to the rest of the request, so that to repeat the
// id is of no use for anything else.
func attemptOf(r *rules.Request) string {
	if r.Attempt == "" {
		return strconv.FormatUint(rand.Uint64(), 36)
	}
	return record.Hash(r.Attempt, r.Agent, r.Run, r.URL.String(), r.Method, r.Action)
}

// pageSent returns the page that an authority is asked about. A vendor may be
// sent less than the whole URL.
func (rs *Records) pageSent(i int) string {
	if !rs.policy.Authorities[i].Remote {
		return rs.facts.Subject.Page
	}
	t := &rs.questions[i].Target
	return record.Hash(weburl.PageOf(rs.facts.Subject.Host, t.Path, t.Query))
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}

// Load reads the state, and the cached verdicts of the authorities that this
// check has not asked. It takes one trip, and another if there are approvals.
func (rs *Records) Load(ctx context.Context) error {
	if err := rs.migrate(ctx); err != nil {
		return err
	}
	// Each part adds its keys, and later takes as many values.
	parts := [...]struct {
		addKeys func(*Records, []string) []string
		read    func(*Records, context.Context, [][]byte) error
	}{
		{(*Records).addVerdictKeys, (*Records).readVerdicts},
		{(*Records).addFlagKeys, (*Records).readFlags},
		{(*Records).addStrikeKeys, (*Records).readStrikes},
		{(*Records).addBudgetKey, (*Records).readBudget},
		{(*Records).addIndexKeys, (*Records).readApprovals},
	}
	keys := make([]string, 0, 8)
	var bounds [len(parts) + 1]int
	for i, part := range parts {
		keys = part.addKeys(rs, keys)
		bounds[i+1] = len(keys)
	}
	values, err := rs.store.Get(ctx, keys...)
	if err != nil {
		return err
	}
	for i, part := range parts {
		if err := part.read(rs, ctx, values[bounds[i]:bounds[i+1]]); err != nil {
			return err
		}
	}
	return nil
}
