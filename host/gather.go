package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/belay/belay/host/internal/authority"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/state"
)

// gather meets one need of the rules.
func (c *check) gather(ctx context.Context, need rules.Need, authorities []int) (err error) {
	c.facts.Known |= need
	switch need {
	case rules.NeedBlockList:
		if c.facts.BlockList, err = c.setup.blockLists.Match(c.request.URL); err != nil {
			err = partError{"block list", err}
		}
	case rules.NeedProvenance:
		c.facts.Source, err = c.source(ctx)
	case rules.NeedState:
		err = c.load(ctx)
	case rules.NeedVerdicts:
		// A flag or a refusal may come in while the authorities think.
		if err = c.ask(ctx, authorities); err == nil {
			err = c.load(context.WithoutCancel(ctx))
		}
	}
	return err
}

func (c *check) load(ctx context.Context) error {
	if c.records == nil {
		c.questions = make([]state.Question, len(c.setup.authorities))
		for i, a := range c.setup.authorities {
			c.questions[i] = state.Question{Identity: a.Identity(), Target: a.Target(c.request.URL, c.request.Method, c.request.Action)}
		}
		c.records = c.host.state.Records(c.policy, &c.request, &c.facts, c.questions)
	}
	return c.records.Load(ctx)
}

// A lookupKey is equal between checks that can share one look-up, and so one strike.
type lookupKey struct {
	setup               *setup
	url, method, action string
	authorities, flags  string
}

// ask gets fresh replies from some authorities, or waits for a check that is
// getting the same ones.
func (c *check) ask(ctx context.Context, authorities []int) error {
	var flags []string
	for _, f := range c.facts.Flags {
		flags = append(flags, f.ID)
	}
	r := &c.request
	key := lookupKey{c.setup, r.URL.String(), r.Method, r.Action, fmt.Sprint(authorities), fmt.Sprint(flags)}
	replies, err := c.host.lookups.Do(ctx, key, func() ([]rules.Reply, error) { return c.lookUp(ctx, authorities) })
	if c.facts.VendorCallsSpent = errors.Is(err, state.ErrBudget); c.facts.VendorCallsSpent {
		return nil
	}
	for i, reply := range replies {
		reply.FlagsBefore = flags
		c.facts.Replies[authorities[i]] = reply
	}
	return err
}

// lookUp asks authorities side by side. Their failures are replies. It fails if
// the caller gave up, which is no reason to trouble a person.
func (c *check) lookUp(ctx context.Context, authorities []int) ([]rules.Reply, error) {
	vendors := 0
	for _, i := range authorities {
		if c.policy.Authorities[i].Remote {
			vendors++
		}
	}
	if err := c.records.SpendVendorCalls(ctx, vendors); err != nil {
		return nil, err
	}
	id, replies, called := rand.Text(), make([]rules.Reply, len(authorities)), make([]bool, len(authorities))
	sideBySide(len(authorities), func(n int) {
		i := authorities[n]
		replies[n], called[n] = authority.Ask(ctx, c.setup.authorities[i], c.request.URL, c.questions[i].Target)
		replies[n].Lookup = id
	})
	calls := len(slices.DeleteFunc(called, func(called bool) bool { return !called }))
	c.vendorCalls += calls
	// A paused vendor was not called. If the refund fails, the budget is merely smaller.
	_ = c.records.SpendVendorCalls(context.WithoutCancel(ctx), calls-vendors)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return replies, nil
}
