package state

import (
	"context"
	"errors"
	"fmt"

	"github.com/belay/belay/host/internal/rules"
)

// ErrRace reports that a fact changed after it was loaded. The check must load
// and decide again. The effects before the one that lost are safe to repeat.
var ErrRace = errors.New("other checks keep changing the same records")

// A Receipt has what only a commit can tell.
type Receipt struct {
	// Strike is which one the check was, if it was one.
	Strike int
	// Request is the id of the one that was stored or joined. NewRequest is set
	// for exactly one of the checks that raise it.
	Request    string
	NewRequest bool
}

// Commit applies effects in order, and stops at the first that fails.
func (rs *Records) Commit(ctx context.Context, effects []rules.Effect) (receipt Receipt, err error) {
	pageSpent := false
	for _, effect := range effects {
		switch e := effect.(type) {
		case rules.RaiseFlags:
			err = rs.raiseFlags(ctx, e)
		case rules.LiftFlag:
			err = rs.liftFlag(ctx, e)
		case rules.Cache:
			err = rs.cacheVerdict(ctx, e.Authority)
		case rules.Discard:
			err = rs.discardVerdicts(ctx)
		case rules.Strike:
			receipt.Strike, err = rs.strike(ctx, e)
		case rules.ClearStrikes:
			err = rs.clearStrikes(ctx)
		case rules.Recheck:
			err = rs.takeRecheck(ctx)
		case rules.SpendPage:
			pageSpent, err = rs.spendPage(ctx)
		case rules.SpendGrant:
			err = rs.spendGrant(ctx, e.ID)
		case rules.OpenRequest:
			receipt.Request, receipt.NewRequest, err = rs.openRequest(ctx, e.Request)
		case rules.CloseRequest:
			err = rs.closeRequest(ctx, e.ID)
		default:
			err = fmt.Errorf("unknown effect %T", e)
		}
		if err != nil {
			if pageSpent {
				rs.refundPage(ctx)
			}
			return Receipt{}, err
		}
	}
	return receipt, nil
}
