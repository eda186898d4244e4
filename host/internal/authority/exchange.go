package authority

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/host/internal/outbound"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/plugins"
	"github.com/belay/belay/sdk/abi"
)

const maxDetail = 1000

// Check asks for the verdict on target.
func (a *Wasm) Check(ctx context.Context, target abi.Target) (abi.Result, error) {
	reply, f := a.ask(ctx, abi.OpCheck, target)
	if f != nil {
		return abi.Result{}, f
	}
	return *reply.Result, nil
}

// Plan asks for the pages that the authority knows on target's site.
func (a *Wasm) Plan(ctx context.Context, target abi.Target) (abi.Plan, error) {
	if !slices.Contains(a.info.Ops, abi.OpPlan) {
		return abi.Plan{}, &Failure{Cause: "the module does not offer plans", Blameless: true}
	}
	reply, f := a.ask(ctx, abi.OpPlan, target)
	if f != nil {
		return abi.Plan{}, f
	}
	return *reply.Plan, nil
}

func (a *Wasm) ask(ctx context.Context, op abi.Op, target abi.Target) (reply abi.Reply, f *Failure) {
	if a.keyErr != nil {
		return reply, a.keyFailure()
	}
	f = a.breaker.Do(ctx, func() (f *Failure) {
		defer func() {
			if cause := recover(); cause != nil {
				f = &Failure{Cause: "the check crashed", Detail: a.detail(fmt.Sprint(cause))}
			}
		}()
		if reply, f = a.exchange(ctx, op, target); f != nil {
			// The breaker stores it, and repeats it to other checks.
			if u, err := weburl.Parse(target.URL); err == nil {
				f.Detail = u.MaskIn(f.Detail)
			}
		}
		return f
	})
	return reply, f
}

// exchange takes the module through one check, under one deadline.
func (a *Wasm) exchange(caller context.Context, op abi.Op, target abi.Target) (abi.Reply, *Failure) {
	switch err := a.module.Load(caller); {
	case caller.Err() != nil, errors.Is(err, plugins.ErrClosed):
		return abi.Reply{}, outbound.Cancelled()
	case err != nil:
		return abi.Reply{}, &Failure{Cause: "the module could not be loaded", Detail: a.detail(err.Error())}
	}
	now := time.Now()
	ctx, cancel := context.WithDeadline(caller, now.Add(a.spec.Timeout))
	defer cancel()

	message := abi.Message{ABI: abi.Version, Op: op, Settings: a.spec.Settings, ID: rand.Text(), Time: now.Unix(), Target: target}
	var calls *outbound.Calls
	var send plugins.Sender
	if a.remote() {
		calls = a.client.Begin()
		send = calls.Send
	}
	reply, err := a.module.Ask(ctx, message, send)
	if err == nil {
		return reply, nil
	}

	var report outbound.Report
	if calls != nil {
		report = calls.Report()
	}
	f, answered := explain(err)
	switch {
	case answered:
	case ended(caller), errors.Is(err, plugins.ErrClosed):
		f = outbound.Cancelled()
	case ended(ctx):
		f = &Failure{Cause: "timed out after " + a.spec.Timeout.String()}
		if report.Queued { // time spent in our own queue is not the vendor's fault
			f.Kind, f.Blameless = rules.FailureRateLimit, true
		} else if report.Called {
			f.Kind = rules.FailureDown
		}
	}
	f.Detail, f.Called = a.detail(f.Detail), report.Called
	f.Wait = cmp.Or(report.Wait, f.Wait)
	return abi.Reply{}, f
}

// ended looks at the clock too, since a busy module or a dialer can notice a
// deadline before its timer has fired.
func ended(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ctx.Err() != nil || ok && !time.Now().Before(deadline)
}

// explain sorts an error from the sandbox by whose fault it is. answered means
// that the vendor or the module had its say, however late.
func explain(err error) (f *Failure, answered bool) {
	if f, ok := errors.AsType[*Failure](err); ok {
		return f, false
	}
	if fault, ok := errors.AsType[*plugins.Fault](err); ok {
		return &Failure{Cause: fault.Cause, Detail: fault.Detail}, false
	}
	said, explained := errors.AsType[*abi.Error](err)
	reply, replied := errors.AsType[*plugins.ExchangeError](err)
	switch {
	case replied:
		f = outbound.StatusFailure(reply.Status)
	case explained && said.URLOnly:
		f = outbound.Declined()
	case explained:
		f = &Failure{Cause: "the module gave no verdict"}
	default:
		return &Failure{Cause: "the module failed", Detail: err.Error()}, false
	}
	if explained {
		f.Detail = said.Message
		if said.URLOnly {
			f.Kind, f.Blameless = rules.FailureDeclined, true
		}
		f.Wait = cmp.Or(outbound.Seconds(said.RetryAfterSeconds, outbound.MaxPause), f.Wait)
	}
	return f, true
}

// detail makes others' text fit to keep: bounded, and without the key.
func (a *Wasm) detail(text string) string {
	if a.remote() {
		text = a.client.Key.Mask(text)
	}
	if len(text) > maxDetail {
		text = text[:maxDetail] + "…"
	}
	return strings.ToValidUTF8(text, "")
}
