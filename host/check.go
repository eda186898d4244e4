package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"runtime/debug"

	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/state"
)

// maxRaces bounds how often one check decides again because another was quicker.
const maxRaces = 32

// Check decides whether an agent may open req.URL, and logs the decision.
// While enforcing, no error, panic or timeout ends in [Allow].
//
// If a person must decide, Check calls [Options.Prompt], and then waits for up
// to req.Wait. After an answer it checks again, and returns that decision.
func (h *Host) Check(ctx context.Context, req Request) Decision {
	req = req.complete(ctx)
	return h.withPerson(ctx, req.Wait, func() Decision {
		c := h.newCheck(req)
		return c.run(ctx, c.loop)
	})
}

// CheckResource decides on something that an allowed page loads by itself, such
// as an image or a script. It applies the lists, the address rule, refusals,
// standing flags and what the policy blocks outright. It calls no vendor and
// asks no person, and only a refusal is logged.
func (h *Host) CheckResource(ctx context.Context, req Request) Decision {
	c := h.newCheck(req.complete(ctx))
	c.request.Resource, c.quiet = true, true
	return c.run(ctx, c.loop)
}

// CheckAddresses decides whether a request that was allowed may connect to the
// addresses that its host resolved to. It allows only if it allows them all,
// and the caller must then dial no other. Only a refusal is logged.
func (h *Host) CheckAddresses(ctx context.Context, req Request, addrs []netip.Addr) Decision {
	c := h.newCheck(req.complete(ctx))
	c.quiet = true
	return c.run(ctx, func(context.Context) (rules.Result, error) {
		return rules.DecideAddresses(c.policy, &c.request, addrs), nil
	})
}

// A check is one request on its way to a decision.
type check struct {
	host   *Host
	setup  *setup
	policy *rules.Policy
	// text is the URL as it was given.
	text    string
	request rules.Request
	facts   rules.Facts
	// questions and records are nil until the rules need the store.
	questions []state.Question
	records   *state.Records

	// quiet keeps an allow out of the log.
	quiet       bool
	vendorCalls int
}

func (h *Host) newCheck(req Request) *check {
	return &check{host: h, text: req.URL, request: req.parse()}
}

// loop decides, commits the effects and gathers what is needed, until there is a
// result. A commit that loses a race starts again from what the store holds now.
func (c *check) loop(ctx context.Context) (rules.Result, error) {
	c.facts.Replies = make([]rules.Reply, len(c.policy.Authorities))
	for races := 0; ; {
		step := rules.Decide(c.policy, &c.request, &c.facts)
		err := c.commit(ctx, &step)
		switch {
		case errors.Is(err, state.ErrRace) && races < maxRaces:
			races++
			err = c.load(ctx)
		case err == nil && step.Need == 0:
			c.noteOpened(ctx, step.Result.Outcome)
			return step.Result, nil
		case err == nil:
			err = c.gather(ctx, step.Need, step.Authorities)
		}
		if err != nil {
			return rules.Result{}, err
		}
	}
}

// commit goes on if the caller gives up, so that what an authority said is kept.
func (c *check) commit(ctx context.Context, step *rules.Step) error {
	if len(step.Effects) == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	receipt, err := c.records.Commit(ctx, step.Effects)
	step.Result.Strikes = cmp.Or(receipt.Strike, step.Result.Strikes)
	if receipt.Request != "" {
		step.Result = step.Result.WaitingAs(receipt.Request)
	}
	if receipt.NewRequest {
		c.setup.notifier.Announce(ctx, receipt.Request, step.Result.Findings.Down())
	}
	return err
}

// run calls decide under the current setup, and logs the decision.
func (c *check) run(ctx context.Context, decide func(context.Context) (rules.Result, error)) Decision {
	var err error
	if c.setup, err = c.host.acquire(); err != nil {
		return c.decision(undecided(ctx, err))
	}
	defer c.setup.release()
	c.policy = c.setup.Policy(c.request.Agent)

	result, err := c.recovering(ctx, decide)
	if err != nil {
		result = undecided(ctx, err)
	}
	d := c.decision(result)
	if !c.request.DryRun && (!c.quiet || result.Outcome != rules.Allowed) {
		c.log(d, result.Verdicts)
	}
	return d
}

func (c *check) recovering(ctx context.Context, decide func(context.Context) (rules.Result, error)) (_ rules.Result, err error) {
	defer func() {
		if p := recover(); p != nil {
			c.host.log.Error("a check panicked", "panic", p, "stack", string(debug.Stack()))
			err = partError{"host", fmt.Errorf("panic: %v", p)}
		}
	}()
	return decide(ctx)
}
