package authority

import (
	"cmp"
	"context"

	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

// Native is an [Authority] that is a Go function. It runs outside the sandbox.
type Native struct {
	// Description must change its Version when Func would judge differently.
	Description abi.Info
	// Send is as in [Spec], for one whose Description says that it is remote.
	Send weburl.Exposure
	Func func(context.Context, abi.Target) (abi.Result, error)
}

// Info returns the description.
func (n Native) Info() abi.Info { return n.Description }

// Identity covers the name and the version.
func (n Native) Identity() string {
	return record.Hash("native", n.Description.Name, n.Description.Version, string(rune(n.exposure())))
}

// Target returns as much of u as the authority may see.
func (n Native) Target(u *weburl.URL, method, action string) abi.Target {
	return u.Target(n.exposure(), method, action)
}

func (n Native) exposure() weburl.Exposure {
	if n.Description.Remote == nil {
		return weburl.Whole
	}
	return cmp.Or(n.Send, weburl.SendURL)
}

// Check calls the function.
func (n Native) Check(ctx context.Context, target abi.Target) (abi.Result, error) {
	return n.Func(ctx, target)
}
