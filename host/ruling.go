package host

import (
	"context"
	"slices"

	"github.com/belay/belay/host/internal/approvals"
	"github.com/belay/belay/host/internal/config"
	"github.com/belay/belay/host/internal/finding"
	"github.com/belay/belay/host/internal/strikes"
)

// A ruling is what a look-up found, and where that leaves the URL. Checks that
// overlap share one.
type ruling struct {
	state    state
	findings finding.List
	verdicts []Verdict
	strikes  int
}

type state int

const (
	referred         state = iota // a person must decide; zero on purpose
	struck                        // flagged, and blocked for now
	barred                        // a page type that the policy blocks
	refusedMeanwhile              // a person refused it during the look-up
	granted                       // a grant covers the findings
	passed                        // there are no findings
)

func (q *inquiry) ruling(s state, strikes int) ruling {
	return ruling{state: s, findings: q.findings(), verdicts: q.hearing.verdicts(), strikes: strikes}
}

// rule hears the authorities, offline ones first, and keeps the cache and the
// strikes in step with what they say.
func (q *inquiry) rule(ctx context.Context) (ruling, error) {
	if r, ok, err := q.join(ctx); ok || err != nil {
		return r, err
	}
	if err := hear(ctx, q.hearing.unheard(false)); err != nil {
		return ruling{}, err
	}
	if vendors := q.hearing.unheard(true); len(vendors) > 0 {
		if r, ok, err := q.spareVendors(ctx); ok || err != nil {
			return r, err
		}
		if err := q.hearVendors(ctx, vendors); err != nil {
			return ruling{}, err
		}
	}
	// What has been heard is recorded even if the caller now gives up.
	ctx = context.WithoutCancel(ctx)
	if found := q.findings(); len(found) > 0 {
		return q.hold(ctx, found)
	}
	return q.pass(ctx)
}

// join spares the authorities a URL whose flags already wait for a person,
// apart from one re-check a minute. It never leads to an allow.
func (q *inquiry) join(ctx context.Context) (r ruling, ok bool, err error) {
	pending := q.docket.Pending(q.subject)
	i := slices.IndexFunc(pending, func(r approvals.Request) bool {
		return r.Findings.Flagged() && r.Stance == q.stance() && r.Findings.Kinds() == q.tally.Findings.Kinds()
	})
	if i < 0 {
		return r, false, nil
	}
	a, err := approvalOf(pending[i])
	if err != nil {
		return r, false, err
	}
	count, err := q.counter.Join(ctx, q.host.now())
	return ruling{state: referred, findings: pending[i].Findings, verdicts: a.Verdicts, strikes: count}, count > 0, err
}

// spareVendors blocks on the offline findings alone, if nothing that a vendor
// says could matter yet.
func (q *inquiry) spareVendors(ctx context.Context) (r ruling, ok bool, err error) {
	found := q.findings()
	if found.Treatment() == finding.Block {
		r, err := q.hold(ctx, found)
		return r, true, err
	}
	if found.Treatment() != finding.Strike || q.tally.Count > 0 {
		return r, false, nil
	}
	docket, err := q.host.book.Docket(ctx, q.subject)
	if err != nil || docket.Grants(q.subject, found) {
		return r, false, err
	}
	if err := q.hearing.discard(ctx, q.host); err != nil {
		return r, false, err
	}
	first, err := q.counter.AddFirst(ctx, found, q.host.now())
	return q.ruling(struck, 1), first, err
}

func (q *inquiry) hearVendors(ctx context.Context, vendors []*witness) error {
	calls := q.vendorBudget()
	if err := calls.Spend(ctx, len(vendors), q.host.now()); err != nil {
		return err
	}
	err := hear(ctx, vendors)
	for _, w := range vendors {
		if w.called {
			q.vendorCalls++
		}
	}
	// A paused vendor was not called. As with pages, a refund may fail.
	_ = calls.Spend(context.WithoutCancel(ctx), q.vendorCalls-len(vendors), q.host.now())
	return err
}

// hold deals with a URL that has findings.
func (q *inquiry) hold(ctx context.Context, found finding.List) (r ruling, err error) {
	if found.Flagged() {
		err = q.hearing.discard(ctx, q.host)
	} else if q.hearing.every((*witness).safe) {
		err = q.hearing.keep(ctx, q.host, q.began) // only the action needs a person
	}
	if err != nil {
		return r, err
	}
	docket, err := q.host.book.Docket(ctx, q.subject)
	switch {
	case err != nil:
		return r, err
	case docket.Refuses(q.subject):
		return q.ruling(refusedMeanwhile, q.tally.Count), nil
	case found.Treatment() == finding.Block:
		return q.ruling(barred, q.tally.Count), nil
	case docket.Grants(q.subject, found):
		return q.ruling(granted, q.tally.Count), nil
	case !found.Flagged():
		return q.ruling(referred, q.tally.Count), nil
	}
	count, err := q.counter.Add(ctx, found, q.host.now())
	if count == 1 && found.Treatment() == finding.Strike {
		return q.ruling(struck, count), err
	}
	return q.ruling(referred, count), err
}

// pass deals with a URL that has no findings. The look-up may have been slow,
// so a flag or a refusal that came in meanwhile has the last word.
func (q *inquiry) pass(ctx context.Context) (ruling, error) {
	var tally strikes.Tally
	var docket approvals.Docket
	_, err := q.read(ctx, &tally, &docket)
	if err != nil {
		return ruling{}, err
	}
	if docket.Refuses(q.subject) {
		return q.ruling(refusedMeanwhile, tally.Count), nil
	}
	// A page type that this agent may open is still flagged for the others.
	allSafe := q.hearing.every((*witness).safe)
	if allSafe && tally.Count > 0 {
		if tally, err = q.counter.Clear(ctx, q.tally, q.host.now()); err != nil {
			return ruling{}, err
		}
	}
	if tally.FlaggedSince(q.tally) && !q.waives(tally.Findings) {
		r := q.ruling(struck, tally.Count)
		r.findings = tally.Findings
		return r, nil
	}
	if allSafe {
		if err := q.host.book.Close(ctx, docket.Moot(q.subject)); err != nil {
			return ruling{}, err
		}
	}
	return q.ruling(passed, 0), q.hearing.keep(ctx, q.host, q.began)
}

// waives reports whether this policy lets all of another check's findings pass.
func (q *inquiry) waives(found finding.List) bool {
	return !slices.ContainsFunc(found, func(f finding.Finding) bool {
		return f.Code != finding.Restricted || q.policy.PageTypes[f.PageType] != config.Allow
	})
}
