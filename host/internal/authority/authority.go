// Package authority asks those who judge URLs. Whatever an authority is made of,
// [Ask] holds its reply to the same protocol and keeps the URL's secrets out of it.
package authority

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/belay/belay/host/internal/outbound"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/plugins"
	"github.com/belay/belay/sdk/abi"
)

// An Authority gives verdicts. It is safe for concurrent use.
type Authority interface {
	// Info describes it. Its Remote is set if it calls a vendor.
	Info() abi.Info
	// Identity stands for all that shapes a verdict besides the target.
	Identity() string
	// Target returns as much of u as it may see.
	Target(u *weburl.URL, method, action string) abi.Target
	// Check returns the verdict. An error should be a [*Failure].
	Check(ctx context.Context, target abi.Target) (abi.Result, error)
}

// A Failure says why an authority gave no verdict.
type Failure = outbound.Failure

// Ask returns what a says of target, which is its view of u, and whether that
// took a call to a vendor. A failure is a reply too.
func Ask(ctx context.Context, a Authority, u *weburl.URL, target abi.Target) (reply rules.Reply, called bool) {
	result, f := check(ctx, a, target)
	if f != nil {
		reply = rules.Reply{Result: abi.Result{Verdict: rules.NoVerdict, Reason: f.Error()}, Failure: f.Kind, Cause: f.Cause}
		called = f.Called
	} else {
		reply, called = rules.Reply{Result: result}, a.Info().Remote != nil
	}
	maskSecrets(&reply.Result, u)
	return reply, called
}

func check(ctx context.Context, a Authority, target abi.Target) (result abi.Result, f *Failure) {
	defer func() {
		if cause := recover(); cause != nil {
			f = &Failure{Cause: "the check crashed", Detail: fmt.Sprint(cause)}
		}
	}()
	result, err := a.Check(ctx, target)
	if f, ok := errors.AsType[*Failure](err); ok {
		return result, f
	} else if err != nil {
		return result, &Failure{Cause: "it met an internal error", Detail: err.Error()}
	}
	result.Signals = slices.Clone(result.Signals) // they are edited from here on
	if err := plugins.ValidateResult(&result); err != nil {
		return result, &Failure{Cause: "its verdict is not valid", Detail: err.Error()}
	}
	return result, nil
}

// maskSecrets hides what an authority quotes of u's secrets: an offline one sees
// the whole URL, and its words are cached, logged and sent in messages.
func maskSecrets(r *abi.Result, u *weburl.URL) {
	if u.Masked() == u.String() {
		return
	}
	r.Reason = u.MaskIn(r.Reason)
	for i := range r.Signals {
		s := &r.Signals[i]
		s.Detail = u.MaskIn(s.Detail)
		var value any
		if json.Unmarshal([]byte(s.Value), &value) == nil && u.MaskIn(fmt.Sprint(value)) != fmt.Sprint(value) {
			masked, _ := json.Marshal(maskStrings(value, u)) // it has just been JSON
			s.Value = abi.JSON(masked)
		}
	}
}

// maskStrings keeps a value's shape and numbers, which thresholds may read.
func maskStrings(value any, u *weburl.URL) any {
	switch v := value.(type) {
	case string:
		return u.MaskIn(v)
	case []any:
		for i := range v {
			v[i] = maskStrings(v[i], u)
		}
	case map[string]any:
		masked := make(map[string]any, len(v))
		for name, field := range v {
			masked[u.MaskIn(name)] = maskStrings(field, u)
		}
		return masked
	}
	return value
}
