package pattern

import (
	"net/netip"
	"path"
	"strings"

	"github.com/belay/belay/host/internal/weburl"
)

// A List is the patterns of one allow or deny list.
//
// Servers disagree on what an odd URL means. So a list is read narrowly to
// allow and widely to deny, and a doubt never opens a page.
type List []Pattern

// Allows returns the first pattern that certainly covers u.
func (l List) Allows(u *weburl.URL) (Pattern, bool) {
	for i := range l {
		p := &l[i]
		if (p.namesHost(u.Host) || p.addresses.Contains(u.Addr.Unmap())) &&
			(p.scheme == "" || p.scheme == u.Scheme) &&
			(p.port == "" || p.port == u.EffectivePort()) &&
			p.allowsPath(u.Path) {
			return *p, true
		}
	}
	return Pattern{}, false
}

// Denies returns the first pattern that may cover u, under either scheme and
// however a server reads the path.
func (l List) Denies(u *weburl.URL) (Pattern, bool) {
	var paths []string
	for i := range l {
		p := &l[i]
		if !p.namesHost(u.Host) && !p.reaches(u.Addr) || !p.deniesPort(u.EffectivePort()) {
			continue
		}
		if p.loosePath == "" {
			return *p, true
		}
		if paths == nil {
			paths = readings(u.Path)
		}
		for _, path := range paths {
			if isBelow(path, p.loosePath) {
				return *p, true
			}
		}
	}
	return Pattern{}, false
}

// Covers returns the first address or range that denies a resolved address.
// Patterns with a path cover only part of a server, so they do not count.
func (l List) Covers(a netip.Addr, port string) (Pattern, bool) {
	for i := range l {
		p := &l[i]
		if p.reaches(a.WithZone("")) && p.path == "" && p.deniesPort(port) {
			return *p, true
		}
	}
	return Pattern{}, false
}

func (p *Pattern) namesHost(host string) bool {
	before, ok := strings.CutSuffix(host, p.host)
	if !ok || p.host == "" {
		return false
	}
	return strings.HasSuffix(before, ".") || before == "" && !p.subdomainsOnly
}

// reaches reports whether a connection to a may end at one of p's addresses.
func (p *Pattern) reaches(a netip.Addr) bool {
	if !p.addresses.IsValid() || !a.IsValid() {
		return false
	}
	if p.addresses.Contains(a) {
		return true
	}
	if inner, ok := weburl.EmbeddedIPv4(a); ok {
		return p.reaches(inner)
	}
	if a == netip.IPv4Unspecified() {
		return p.addresses.Contains(netip.AddrFrom4([4]byte{127, 0, 0, 1}))
	}
	return a.IsUnspecified() && p.addresses.Contains(netip.IPv6Loopback())
}

// deniesPort lets https://example.com deny the site on every port, since the
// same pages are usually served over http as well.
func (p *Pattern) deniesPort(port string) bool {
	return p.port == "" || p.port == port || p.port == weburl.DefaultPort(p.scheme)
}

func (p *Pattern) allowsPath(urlPath string) bool {
	if p.path == "" {
		return true
	}
	// Some servers take /docs/..%2Fadmin and /docs/..;/admin for /admin.
	return isBelow(weburl.NormalEscapes(urlPath), p.path) && !strings.Contains(weburl.LoosePath(urlPath)+"/", "/../")
}

// isBelow compares whole segments, so that /docs does not cover /docs-private.
func isBelow(path, prefix string) bool {
	rest, ok := strings.CutPrefix(path, prefix)
	return ok && (rest == "" || rest[0] == '/')
}

// readings returns what a server might take a path for.
func readings(urlPath string) []string {
	loose := weburl.LoosePath(urlPath)
	return []string{loose, path.Clean(loose)}
}
