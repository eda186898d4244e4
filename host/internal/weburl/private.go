package weburl

import (
	"net/netip"
	"slices"
	"strings"
	"sync"
)

// Private reports whether u's host is, by its spelling alone, not on the public
// internet. Addresses in the public ranges count as public.
func (u *URL) Private(public []netip.Prefix) bool {
	if u.Addr.IsValid() {
		return PrivateAddr(u.Addr, public)
	}
	dot := strings.LastIndexByte(u.Host, '.')
	if dot < 0 {
		return true
	}
	switch u.Host[dot+1:] {
	case "localhost", "localdomain", "localdomain6", "local", "internal", "intranet", "lan", "home", "corp", "private", "svc":
		return true
	}
	return u.Host == "home.arpa" || strings.HasSuffix(u.Host, ".home.arpa")
}

// PrivateAddr reports whether a is not on the public internet, or leads to an
// IPv4 address that is not. Addresses in the public ranges count as public.
func PrivateAddr(a netip.Addr, public []netip.Prefix) bool {
	a = a.WithZone("").Unmap()
	if within(a, public) {
		return false
	}
	if inner, ok := EmbeddedIPv4(a); ok {
		return PrivateAddr(inner, public)
	}
	return !a.IsGlobalUnicast() || a.IsPrivate() || within(a, reserved())
}

// reserved has the ranges beyond those that netip knows as private, loopback,
// link-local or multicast. The documentation ranges count as public, like the
// .test and .example names.
var reserved = sync.OnceValue(func() []netip.Prefix {
	return []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),        // this network
		netip.MustParsePrefix("100.64.0.0/10"),    // carrier-grade NAT, and Tailscale
		netip.MustParsePrefix("168.63.129.16/32"), // Azure's host agent
		netip.MustParsePrefix("192.0.0.0/24"),     // protocol assignments
		netip.MustParsePrefix("198.18.0.0/15"),    // benchmarks, and VPNs' stand-in DNS
		netip.MustParsePrefix("240.0.0.0/4"),      // reserved
		netip.MustParsePrefix("::/3"),             // below global unicast: local NAT64, discard
		netip.MustParsePrefix("2001::/32"),        // Teredo tunnels
		netip.MustParsePrefix("2001:2::/48"),      // benchmarks
		netip.MustParsePrefix("4000::/2"),         // above global unicast
		netip.MustParsePrefix("8000::/1"),         // likewise, with site-local
	}
})

// EmbeddedIPv4 returns the IPv4 address to which a mapped, NAT64 or 6to4
// address leads.
func EmbeddedIPv4(a netip.Addr) (netip.Addr, bool) {
	if !a.Is6() {
		return netip.Addr{}, false
	}
	b := a.As16()
	switch {
	case a.Is4In6(), [12]byte(b[:12]) == [12]byte{0x00, 0x64, 0xff, 0x9b}:
		return netip.AddrFrom4([4]byte(b[12:])), true
	case b[0] == 0x20 && b[1] == 0x02:
		return netip.AddrFrom4([4]byte(b[2:6])), true
	}
	return netip.Addr{}, false
}

func within(a netip.Addr, ranges []netip.Prefix) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(a) })
}
