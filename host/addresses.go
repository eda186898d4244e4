package host

import (
	"context"
	"net/netip"

	"github.com/belay/belay/host/internal/weburl"
)

// CheckResource decides on something that an allowed page loads by itself, such
// as an image or a script. It applies the lists and the address rule alone, so
// it asks no authority and never a person. Only a refusal is logged.
func (h *Host) CheckResource(ctx context.Context, req Request) Decision {
	c := &check{host: h, req: req.complete(ctx), quiet: true}
	return c.decide(ctx, func(context.Context) (Decision, error) {
		if d, ok, err := c.lists(); ok || err != nil {
			return d, err
		}
		if c.url.Private(c.setup.PublicRanges) {
			return blocked(CodePrivateAddress, "the host is on a private network", useAnother), nil
		}
		return allowed(CodeSafe, "no list or address rule speaks against it"), nil
	})
}

// CheckAddresses decides whether a request that was allowed may connect to the
// addresses that its host resolved to. It allows only if it allows them all,
// and the caller must then dial no other. Only a refusal is logged.
func (h *Host) CheckAddresses(ctx context.Context, req Request, addrs []netip.Addr) Decision {
	c := &check{host: h, req: req.complete(ctx), quiet: true}
	return c.decide(ctx, func(context.Context) (Decision, error) {
		for _, addr := range addrs {
			if d, refused := c.refusesAddress(addr); refused {
				return d, nil
			}
		}
		return allowed(CodeSafe, "no address rule speaks against it"), nil
	})
}

func (c *check) refusesAddress(addr netip.Addr) (Decision, bool) {
	if p, ok := c.policy.Deny.Covers(addr, c.url.EffectivePort()); ok {
		return denied(p), true
	}
	if !weburl.PrivateAddr(addr, c.setup.PublicRanges) {
		return Decision{}, false
	}
	if c.redirectedFromPublic() {
		return intoPrivate(), true
	}
	// A host that is private on its face was allowed as such. An allowed range
	// does not vouch for a public name, which anyone can point into it.
	if _, listed := c.policy.Allow.Allows(c.url); listed || c.url.Private(c.setup.PublicRanges) {
		return Decision{}, false
	}
	return blocked(CodePrivateAddress, "its public name leads to a private address",
		"Use another source, or ask the user to add the host to the allow list."), true
}

// redirectedFromPublic takes a page for public unless it is known not to be.
func (c *check) redirectedFromPublic() bool {
	r := c.req.Redirect
	if r == nil {
		return false
	}
	if r.Address.IsValid() {
		return !weburl.PrivateAddr(r.Address, c.setup.PublicRanges)
	}
	from, err := weburl.Parse(r.From)
	return err != nil || !from.Private(c.setup.PublicRanges)
}

func intoPrivate() Decision {
	return blocked(CodePrivateAddress, "a public page redirected to a private host", useAnother)
}
