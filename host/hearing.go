package host

import (
	"context"
	"errors"
	"time"

	"github.com/belay/belay/host/internal/authority"
	"github.com/belay/belay/host/internal/config"
	"github.com/belay/belay/host/internal/finding"
	"github.com/belay/belay/host/internal/verdicts"
	"github.com/belay/belay/sdk/abi"
)

// A witness is one authority in one check: what it is sent, and what it says.
type witness struct {
	*member
	target abi.Target
	slot   verdicts.Slot

	result abi.Result // its Verdict is empty until the witness is heard
	cause  string     // why it is unavailable, in words fit for a model
	cached bool
	called bool
}

func (w *witness) heard() bool { return w.result.Verdict != "" }

func (w *witness) hear(ctx context.Context) {
	var err error
	if w.result, err = w.ask(ctx, w.target); err == nil {
		w.called = w.Remote()
		return
	}
	w.cause = "it met an internal error"
	w.result = abi.Result{Verdict: Unavailable, Reason: err.Error()}
	if failure, ok := errors.AsType[*authority.Failure](err); ok {
		w.cause, w.called = failure.Cause, failure.Called
	}
}

// finding returns what the policy holds against the witness's verdict.
func (w *witness) finding(policy *config.Policy) (finding.Finding, bool) {
	f := finding.Finding{Code: string(w.result.Verdict), Authority: w.Name(), Treatment: finding.Strike}
	switch w.result.Verdict {
	case abi.Safe:
		detail, crossed := w.thresholds.Crossed(w.result)
		f.Code, f.Detail = finding.Threshold, detail
		return f, crossed
	case abi.Restricted:
		f.PageType = w.result.PageType
		switch policy.PageTypes[f.PageType] {
		case config.Allow:
			return f, false
		case config.Ask:
			f.Treatment = finding.Ask
		case config.Block:
			f.Treatment = finding.Block
		}
	case Unavailable:
		f.Detail, f.Treatment = w.cause, finding.Ask
	}
	return f, true
}

// A hearing is all the witnesses of one check.
type hearing []witness

// summon lists the authorities to ask. A private host is never sent to a vendor.
func (c *check) summon(page verdicts.Page, private bool) hearing {
	all := make(hearing, 0, len(c.setup.authorities))
	for _, m := range c.setup.authorities {
		if private && m.Remote() {
			continue
		}
		target, sent := m.Target(c.url, c.req.Method, string(c.req.Action)), page
		if m.Remote() && target.URL != page.URL {
			sent = verdicts.PageAt(target.URL)
		}
		all = append(all, witness{member: m, target: target, slot: verdicts.For(m.Identity(), sent, target)})
	}
	return all
}

// unheard returns the remote or the offline witnesses that have yet to speak.
func (all hearing) unheard(remote bool) []*witness {
	var left []*witness
	for i := range all {
		if w := &all[i]; !w.heard() && w.Remote() == remote {
			left = append(left, w)
		}
	}
	return left
}

// hear asks the witnesses side by side. It fails only if the caller gave up,
// which is no authority's fault and no reason to trouble a person.
func hear(ctx context.Context, witnesses []*witness) error {
	sideBySide(len(witnesses), func(i int) { witnesses[i].hear(ctx) })
	return context.Cause(ctx)
}

// every reports whether all witnesses meet a test.
func (all hearing) every(test func(*witness) bool) bool {
	for i := range all {
		if !test(&all[i]) {
			return false
		}
	}
	return true
}

func (w *witness) safe() bool { return w.result.Verdict == abi.Safe }

func (all hearing) verdicts() []Verdict {
	given := make([]Verdict, 0, len(all))
	for i := range all {
		if w := &all[i]; w.heard() {
			given = append(given, verdictOf(w.Name(), w.result, w.cached))
		}
	}
	return given
}

// keep caches the fresh safe verdicts.
func (all hearing) keep(ctx context.Context, h *Host, asked time.Time) error {
	for i := range all {
		if w := &all[i]; w.safe() && !w.cached {
			if err := w.slot.Keep(ctx, h.store, w.result, asked); err != nil {
				return err
			}
		}
	}
	return nil
}

// discard drops the URL's cached verdicts.
func (all hearing) discard(ctx context.Context, h *Host) error {
	for i := range all {
		if err := all[i].slot.Discard(ctx, h.store); err != nil {
			return err
		}
	}
	return nil
}
