package rules

import (
	"net/netip"

	"github.com/belay/belay/host/internal/weburl"
)

// DecideAddresses says whether a request that was allowed may connect to all of
// the addresses that its host resolved to.
func DecideAddresses(p *Policy, r *Request, addrs []netip.Addr) Result {
	c := check{policy: p, request: r}
	if step := c.invalid(); step.hasSay() {
		return step.Result
	}
	for _, addr := range addrs {
		if step := c.address(addr); step.hasSay() {
			return step.Result
		}
	}
	return allow(Safe, "no address rule speaks against it").Result
}

func (c check) address(addr netip.Addr) Step {
	if p, ok := c.policy.Deny.Covers(addr, c.request.URL.EffectivePort()); ok {
		return denied(p.String())
	}
	if !weburl.PrivateAddr(addr, c.policy.PublicRanges) {
		return Step{}
	}
	if c.redirectedFromPublic() {
		return intoPrivate()
	}
	// A host that is private on its face was allowed as such. An allowed range
	// does not vouch for a public name, which anyone can point into it.
	if _, listed := c.policy.Allow.Allows(c.request.URL); listed || c.private() {
		return Step{}
	}
	return block(PrivateAddress, "its public name leads to a private address",
		"Use another source, or ask the user to add the host to the allow list.")
}

// redirectedFromPublic takes a page for public unless it is known not to be.
func (c check) redirectedFromPublic() bool {
	r := c.request.Redirect
	if r == nil {
		return false
	}
	if r.Address.IsValid() {
		return !weburl.PrivateAddr(r.Address, c.policy.PublicRanges)
	}
	from, err := weburl.Parse(r.From)
	return err != nil || !from.Private(c.policy.PublicRanges)
}
