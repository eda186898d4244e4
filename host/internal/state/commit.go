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

// Opened names the request that a commit stored or joined.
type Opened struct {
	ID string
	// New is set for exactly one of the checks that raise a request.
	New bool
}

// Commit applies effects in order, and stops at the first that fails.
func (rs *Records) Commit(ctx context.Context, effects []rules.Effect) (opened Opened, err error) {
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
			err = rs.strike(ctx, e)
		case rules.ClearStrikes:
			err = rs.clearStrikes(ctx)
		case rules.Recheck:
			err = rs.takeRecheck(ctx)
		case rules.SpendPage:
			pageSpent, err = rs.spendPage(ctx)
		case rules.SpendGrant:
			err = rs.spendGrant(ctx, e.ID)
		case rules.OpenRequest:
			opened, err = rs.openRequest(ctx, e.Request)
		case rules.CloseRequest:
			err = rs.closeRequest(ctx, e.ID)
		default:
			err = fmt.Errorf("unknown effect %T", e)
		}
		if err != nil {
			if pageSpent {
				rs.refundPage(ctx)
			}
			return Opened{}, err
		}
	}
	return opened, nil
}
