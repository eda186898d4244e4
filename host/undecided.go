package host

import (
	"context"
	"errors"

	"github.com/belay/belay/sdk/abi"
)

// A partError says which part of the host failed. Other errors are the store's.
type partError struct {
	part string
	err  error
}

func (e partError) Error() string { return e.err.Error() }

// undecided is the decision when the host itself cannot work. There is no
// request for a person to answer, and so no id.
//
// The error goes among the verdicts, for people. It may say how to replace the
// store, and a model that took that advice would wipe every refusal.
func undecided(ctx context.Context, err error) Decision {
	failure, ok := errors.AsType[partError](err)
	if !ok {
		failure = partError{"store", err}
	}
	why := "its " + failure.part + " failed"
	var verdicts []Verdict
	switch {
	case errors.Is(err, errClosed):
		why = err.Error()
	case ctx.Err() != nil:
		why = "the caller stopped waiting"
	default:
		verdicts = []Verdict{verdictOf(failure.part, abi.Result{Verdict: Unavailable, Reason: err.Error()}, false)}
	}
	return Decision{
		Outcome: Ask, Code: CodeUnavailable, Verdicts: verdicts,
		Message: "Belay could not check this URL: " + why + ". Do not open it. Tell the user, or try again later.",
	}
}
