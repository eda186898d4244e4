package host

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/belay/belay/host/internal/approvals"
	"github.com/belay/belay/host/internal/config"
	"github.com/belay/belay/host/internal/finding"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/strikes"
	"github.com/belay/belay/host/internal/verdicts"
)

// An inquiry is the part of a check that the lists did not settle: it consults
// the store, the authorities and, in the end, a person.
type inquiry struct {
	*check
	began   time.Time
	subject approvals.Subject
	counter strikes.Counter
	private bool
	hearing hearing

	// What the store held when the inquiry began.
	tally  strikes.Tally
	docket approvals.Docket
}

// inquiryKey is equal between checks that can share one look-up and one strike.
type inquiryKey struct {
	setup   *setup
	subject approvals.Subject
	stance  string
}

// inquire applies the rules from a person's refusal onwards.
func (c *check) inquire(ctx context.Context) (Decision, error) {
	q := c.newInquiry()
	if err := q.recall(ctx); err != nil {
		return Decision{}, err
	}
	if q.docket.Refuses(q.subject) {
		return refused(), nil
	}
	if q.hearing.every((*witness).heard) && len(q.findings()) == 0 && len(q.docket) == 0 {
		return q.ruling(passed, 0).on(safe()), nil
	}
	key := inquiryKey{c.setup, q.subject, c.policy.Stance}
	r, err := c.host.inquiries.Do(ctx, key, func() (ruling, error) { return q.rule(ctx) })
	if err != nil {
		return Decision{}, err
	}
	d, err := q.conclude(ctx, r)
	return r.on(d), err
}

func (c *check) newInquiry() *inquiry {
	q := &inquiry{check: c, began: c.host.now(), private: c.url.Private(c.setup.PublicRanges)}
	page := verdicts.PageAt(c.url.WithoutFragment())
	q.subject = approvals.Subject{
		Page:   page.Hash,
		Host:   c.url.HostPort(),
		Site:   c.url.Site(),
		Method: c.req.Method,
		Action: string(c.req.Action),
	}
	if c.url.Fragment != "" {
		q.subject.Fragment = record.Hash(c.url.Fragment)
	}
	// On a private host or a bare address, each port is a service of its own.
	if q.private || c.url.Addr.IsValid() {
		q.subject.Site = q.subject.Host
	}
	q.counter = strikes.For(c.host.store, q.subject.Page, q.subject.Method, q.subject.Action)
	q.hearing = c.summon(page, q.private)
	return q
}

// stance stands for all in the configuration that turns a URL into findings.
func (q *inquiry) stance() string {
	parts := []string{q.policy.Stance, fmt.Sprint(q.private)}
	for _, m := range q.setup.authorities {
		parts = append(parts, m.Identity(), fmt.Sprint(m.thresholds))
	}
	return record.Hash(parts...)
}

// recall reads the strikes, the answers and the cached verdicts in one trip.
func (q *inquiry) recall(ctx context.Context) error {
	keys := make([]string, len(q.hearing), len(q.hearing)+2)
	for i := range q.hearing {
		keys[i] = q.hearing[i].slot.Key
	}
	values, err := q.read(ctx, &q.tally, &q.docket, keys...)
	if err != nil {
		return err
	}
	for i := range q.hearing {
		w := &q.hearing[i]
		if result, ok := w.slot.Read(values[i], q.began); ok && q.tally.Count == 0 {
			w.result, w.cached = result, true
		}
	}
	return nil
}

// read loads the URL's tally and docket, and returns the values of more keys.
func (q *inquiry) read(ctx context.Context, tally *strikes.Tally, docket *approvals.Docket, more ...string) ([][]byte, error) {
	values, err := q.host.store.Get(ctx, append(more, q.counter.Key, approvals.PageKey(q.subject.Page))...)
	if err != nil {
		return nil, err
	}
	if *tally, err = strikes.Read(values[len(more)], q.host.now()); err != nil {
		return nil, err
	}
	*docket, err = q.host.book.Read(ctx, values[len(more)+1])
	return values, err
}

// findings returns what stands against the URL, from those heard so far.
func (q *inquiry) findings() finding.List {
	var found finding.List
	if q.private {
		found = append(found, finding.Finding{Code: finding.PrivateAddress, Treatment: finding.Strike})
	}
	for i := range q.hearing {
		if w := &q.hearing[i]; w.heard() {
			if f, ok := w.finding(q.policy); ok {
				found = append(found, f)
			}
		}
	}
	if q.policy.Actions[q.subject.Action] == config.Ask {
		found = append(found, finding.Finding{Code: finding.Action, Detail: q.subject.Action})
	}
	return found.Standing(q.tally.Findings)
}

// conclude turns the shared ruling into this caller's decision. A one-time
// grant is spent here, so that it lets one caller through and not all.
func (q *inquiry) conclude(ctx context.Context, r ruling) (Decision, error) {
	switch r.state {
	case passed:
		return safe(), nil
	case refusedMeanwhile:
		return refused(), nil
	case struck:
		return blocked(Code(r.findings.Code()), r.findings.String(), anotherOrTry), nil
	case barred:
		return blocked(Code(r.findings.Code()), r.findings.String(), "The policy blocks such pages. "+useAnother), nil
	case granted:
		id, ok, err := q.useGrant(ctx, r.findings)
		if err != nil {
			return Decision{}, err
		}
		if ok {
			d := allowed(CodeApproved, "a person approved it")
			d.Approval = id
			return d, nil
		}
	}
	return q.askPerson(ctx, r)
}

// useGrant leaves a one-time grant unspent in observe mode, which needs none.
func (q *inquiry) useGrant(ctx context.Context, found finding.List) (id string, ok bool, err error) {
	docket, err := q.host.book.Docket(ctx, q.subject)
	if err != nil || docket.Refuses(q.subject) {
		return "", false, err
	}
	if q.policy.Observe {
		return "", docket.Grants(q.subject, found), nil
	}
	id, err = q.host.book.Use(ctx, docket, q.subject, found)
	return id, id != "", err
}

func safe() Decision { return allowed(CodeSafe, "nothing speaks against it") }

func refused() Decision {
	return blocked(CodeRefused, "a person refused it", "Do not try it again. "+useAnother)
}

// on returns d with the evidence of r.
func (r ruling) on(d Decision) Decision {
	d.Strikes, d.Verdicts = r.strikes, r.verdicts
	d.Cached = len(r.verdicts) > 0 && !slices.ContainsFunc(r.verdicts, func(v Verdict) bool { return !v.Cached })
	return d
}
