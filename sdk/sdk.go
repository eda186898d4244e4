// Package sdk turns an ordinary Go function into a Belay authority:
//
//	func init() {
//		sdk.Register(sdk.Authority{
//			Describe: sdk.NoSettings(abi.Info{Name: "https", Version: "1.0.0", Methodology: "Only https is safe."}),
//			Check:    check,
//		})
//	}
//
//	func check(call *sdk.Call) (abi.Result, error) {
//		if call.Target.Scheme == "https" {
//			return abi.Result{Verdict: abi.Safe}, nil
//		}
//		return abi.Result{Verdict: abi.Unsafe, Reason: "not encrypted"}, nil
//	}
//
//	func main() {}
//
// Build it with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o plugin.wasm .
//
// The same code runs natively under go test: see package sdktest. The SDK links
// neither fmt nor reflect, and a module that also does without them is about
// half the size and loads twice as fast.
package sdk

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// An Authority is the functions behind a module. Describe and Check are
// required. Any of them may return an [*abi.Error] to tell the host more.
type Authority struct {
	// Describe runs when the module is loaded, and rejects bad settings.
	Describe func(settings abi.JSON) (abi.Info, error)
	// Check gives the verdict on call.Target.
	Check func(call *Call) (abi.Result, error)
	// Plan lists the pages that the authority knows on call.Target's site.
	Plan func(call *Call) (abi.Plan, error)
	// Explain makes the error that [Call.Do] returns for a failed exchange, so
	// that a person sees the vendor's own words and the host learns how long to
	// wait. Without it the error names only the status.
	Explain func(failure abi.Response) abi.Error
}

// NoSettings returns a Describe function for an authority that has no settings.
func NoSettings(info abi.Info) func(abi.JSON) (abi.Info, error) {
	return func(settings abi.JSON) (abi.Info, error) {
		return info, OnlySettings(settings)
	}
}

// OnlySettings returns an error if settings has a key besides those known, so
// that a misspelt setting stops the host from starting.
func OnlySettings(settings abi.JSON, known ...string) error {
	for key := range settings.Members() {
		if slices.Contains(known, key) {
			continue
		}
		hint := "this authority has none"
		if len(known) > 0 {
			hint = "the settings are " + strings.Join(known, ", ")
		}
		return errors.New("unknown setting " + string(abi.Quote(key)) + ": " + hint)
	}
	return nil
}

// Handle answers one message, as the built module would. It appends the reply
// and a line break to dst.
func (a *Authority) Handle(dst, line []byte) []byte {
	reply, err := a.answer(line)
	if err != nil {
		reply = abi.Reply{Error: wireError(err)}
	}
	reply.ABI = abi.Version
	return append(reply.AppendJSON(dst), '\n')
}

func (a *Authority) answer(line []byte) (abi.Reply, error) {
	m, err := abi.ParseMessage(line)
	switch {
	case err != nil:
		return abi.Reply{}, errors.New("unreadable message: " + err.Error())
	case m.ABI != abi.Version:
		return abi.Reply{}, errors.New("the host speaks protocol " + strconv.Itoa(m.ABI) + ", this module " + strconv.Itoa(abi.Version))
	case a.Describe == nil || a.Check == nil:
		return abi.Reply{}, errors.New("no authority: call sdk.Register from init, with Describe and Check")
	case m.Op == abi.OpDescribe:
		return a.describe(m.Settings)
	case m.Op == abi.OpCheck, m.Op == abi.OpPlan && a.Plan != nil:
		return a.run(&m)
	}
	return abi.Reply{}, errors.New("unknown op " + string(abi.Quote(string(m.Op))))
}

func (a *Authority) describe(settings abi.JSON) (abi.Reply, error) {
	info, err := a.Describe(settings)
	if a.Plan != nil && !slices.Contains(info.Ops, abi.OpPlan) {
		info.Ops = append(slices.Clip(info.Ops), abi.OpPlan)
	}
	return abi.Reply{Info: &info}, err
}

func (a *Authority) run(m *abi.Message) (reply abi.Reply, err error) {
	call, err := newCall(m, a.Explain)
	if err != nil {
		return reply, err
	}
	if m.Op == abi.OpPlan {
		reply.Plan = new(abi.Plan)
		*reply.Plan, err = a.Plan(call)
	} else {
		reply.Result = new(abi.Result)
		*reply.Result, err = a.Check(call)
	}
	// A request outranks whatever was returned, even by a function that ignored
	// Do's error: it has not seen the answer yet.
	if len(call.pending) > 0 {
		return abi.Reply{Requests: call.pending, State: call.state()}, nil
	}
	return reply, err
}

// wireError keeps the fields of a wrapped *abi.Error and the words around it.
func wireError(err error) *abi.Error {
	var wire abi.Error
	if cause, ok := errors.AsType[*abi.Error](err); ok {
		wire = *cause
	}
	wire.Message = err.Error()
	return &wire
}
