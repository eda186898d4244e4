// Package egress takes an allowed request out: it resolves the host, has the
// addresses checked, and connects to those and no others.
package egress

import (
	"context"
	"fmt"
	"net"
	"net/netip"
)

// A Resolver returns a host's addresses. Nil is the system's resolver.
type Resolver func(ctx context.Context, host string) ([]netip.Addr, error)

// Route resolves host, unless it is an address, and returns the way to it if
// check accepts all of its addresses.
func (resolve Resolver) Route(ctx context.Context, host string, check func([]netip.Addr) error) (Route, error) {
	addrs, err := resolve.addresses(ctx, host)
	if err == nil {
		err = check(addrs)
	}
	if err != nil {
		return Route{}, err
	}
	return Route{Addresses: addrs}, nil
}

func (resolve Resolver) addresses(ctx context.Context, host string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}, nil
	}
	if resolve == nil {
		resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	found, err := resolve(ctx, host)
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%s has no address", host)
	}
	addrs := make([]netip.Addr, len(found))
	for i, addr := range found {
		addrs[i] = addr.Unmap()
	}
	return addrs, err
}
