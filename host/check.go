package host

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/belay/belay/host/internal/budget"
	"github.com/belay/belay/host/internal/config"
	"github.com/belay/belay/host/internal/weburl"
)

// Check decides whether an agent may open req.URL, and logs the decision.
// While enforcing, no error, panic or timeout ends in [Allow].
//
// If a person must decide, Check calls [Options.Prompt], and then waits for up
// to req.Wait. After an answer it checks again, and returns that decision.
func (h *Host) Check(ctx context.Context, req Request) Decision {
	req = req.complete(ctx)
	return h.withPerson(ctx, req.Wait, func() Decision {
		c := &check{host: h, req: req}
		return c.decide(ctx, func(ctx context.Context) (Decision, error) {
			d, err := c.rules(ctx)
			c.noteOpened(ctx, d)
			return d, err
		})
	})
}

// A check is one request on its way through the rules.
type check struct {
	host   *Host
	req    Request
	setup  *setup
	policy *config.Policy
	url    *weburl.URL // nil if the request's URL does not parse

	// quiet keeps an allow out of the log.
	quiet bool
	// source is where the link came from, if provenance is on.
	source      string
	vendorCalls int
}

// decide applies rules under the current setup, and finishes their decision.
func (c *check) decide(ctx context.Context, rules func(context.Context) (Decision, error)) Decision {
	var err error
	if c.setup, err = c.host.acquire(); err != nil {
		return c.finish(undecided(ctx, err))
	}
	defer c.setup.release()
	c.policy = c.setup.Policy(c.req.Agent)

	d, err := c.apply(ctx, rules)
	if err != nil {
		d = undecided(ctx, err)
	}
	d = c.finish(d)
	if !c.quiet || d.enforced() != Allow {
		c.record(d)
	}
	return d
}

// apply holds the first rule, which all kinds of check share.
func (c *check) apply(ctx context.Context, rules func(context.Context) (Decision, error)) (d Decision, err error) {
	defer func() {
		if p := recover(); p != nil {
			c.host.log.Error("a check panicked", "panic", p, "stack", string(debug.Stack()))
			err = partError{"host", fmt.Errorf("panic: %v", p)}
		}
	}()
	if c.url, err = weburl.Parse(c.req.URL); err != nil {
		return blocked(CodeInvalidURL, err.Error(), "Give a whole http or https URL."), nil
	}
	if err := c.req.Validate(); err != nil {
		return blocked(CodeInvalidRequest, err.Error(), "Mend the request."), nil
	}
	return rules(ctx)
}

// rules are those of docs/rules.md, in order.
func (c *check) rules(ctx context.Context) (Decision, error) {
	if d, ok, err := c.lists(); ok || err != nil {
		return d, err
	}
	if ok, err := c.hasProvenance(ctx); !ok || err != nil {
		return c.lacksProvenance(), err
	}
	if c.policy.Actions[string(c.req.Action)] == config.Block {
		return blocked(CodeAction, "the policy does not allow the action "+string(c.req.Action), tellTheUser), nil
	}

	// A page is paid for first and refunded if it is not opened, so that checks
	// that overlap cannot overspend.
	pages := c.budget("pages", c.policy.Budget.Pages)
	if err := pages.Spend(ctx, 1, c.host.now()); err != nil {
		return overBudget(pages, err)
	}
	d, err := c.inquire(ctx)
	if d.Outcome != Allow {
		// A refund that fails errs on the side of a smaller budget.
		_ = pages.Spend(context.WithoutCancel(ctx), -1, c.host.now())
	}
	if errors.Is(err, budget.ErrSpent) {
		return overBudget(c.vendorBudget(), err)
	}
	return d, err
}

// lists decides by the user's lists, if they have a say.
func (c *check) lists() (d Decision, ok bool, err error) {
	if p, ok := c.policy.Deny.Denies(c.url); ok {
		return denied(p), true, nil
	}
	if c.url.Private(c.setup.PublicRanges) && c.redirectedFromPublic() {
		return intoPrivate(), true, nil
	}
	if p, ok := c.policy.Allow.Allows(c.url); ok {
		return allowed(CodeAllowList, "it is on the allow list ("+p.String()+")"), true, nil
	}
	if c.policy.BlockUnlisted {
		return blocked(CodeUnlisted, "it is not on the allow list", "Use a listed site, or ask the user to add this one."), true, nil
	}
	return c.blockListed()
}

func denied(pattern fmt.Stringer) Decision {
	return blocked(CodeDenyList, "it is on the deny list ("+pattern.String()+")", useAnother)
}

func (c *check) budget(of string, most int) budget.Budget {
	return budget.Budget{Store: c.host.store, Of: of, Run: c.req.Run, Agent: c.req.Agent, Cap: most}
}

func (c *check) vendorBudget() budget.Budget {
	return c.budget("vendor calls", c.policy.Budget.VendorCalls)
}

func overBudget(b budget.Budget, err error) (Decision, error) {
	if !errors.Is(err, budget.ErrSpent) {
		return Decision{}, err
	}
	return blocked(CodeBudget, fmt.Sprintf("this run has spent its budget of %s (%d)", b.Of, b.Cap), tellTheUser), nil
}

// finish fills in what all decisions share, and applies observe mode.
func (c *check) finish(d Decision) Decision {
	if c.url != nil {
		d.URL = c.url.String()
	} else {
		d.URL = weburl.Mask(c.req.URL)
	}
	if d.Verdicts == nil {
		d.Verdicts = []Verdict{}
	}
	if c.policy != nil && c.policy.Observe {
		if d.Outcome != Allow {
			d.Message = fmt.Sprintf("Belay is only observing, so go ahead. Enforcing, it would %s (%s).", d.Outcome, d.Code)
		}
		d.Outcome, d.Would = Allow, d.Outcome
	}
	return d
}

// enforced returns the outcome that enforcing gives.
func (d Decision) enforced() Outcome {
	if d.Would != "" {
		return d.Would
	}
	return d.Outcome
}
