package host

import (
	"context"
	"errors"

	"github.com/belay/belay/host/internal/rules"
)

// A partError says which part of the host failed. Other errors are the store's.
type partError struct {
	part string
	err  error
}

func (e partError) Error() string { return e.err.Error() }

// undecided is the result when the host itself cannot work. There is no
// request for a person to answer, and so no id.
//
// The error goes among the verdicts, for people. It may say how to replace the
// store, and a model that took that advice would wipe every refusal.
func undecided(ctx context.Context, err error) rules.Result {
	failure, ok := errors.AsType[partError](err)
	if !ok {
		failure = partError{"store", err}
	}
	why := "its " + failure.part + " failed"
	var verdicts []rules.Verdict
	switch {
	case errors.Is(err, errClosed):
		why = err.Error()
	case ctx.Err() != nil:
		why = "the caller stopped waiting"
	default:
		verdicts = []rules.Verdict{{Authority: failure.part, Verdict: rules.NoVerdict, Reason: err.Error()}}
	}
	return rules.Result{
		Outcome: rules.Asked, Code: rules.Unavailable, Verdicts: verdicts,
		Message: "Belay could not check this URL: " + why + ". Do not open it. Tell the user, or try again later.",
	}
}
