package blocklist

import (
	"crypto/sha256"
	"encoding/binary"
	"path"
	"strings"

	"github.com/belay/belay/host/internal/weburl"
)

// An entry is 60 bits of the hash of a host or page, and four that say what the
// list means by it. A million entries meet a given stranger once in 10^12.
type entry uint64

const (
	exact     entry = 1 << iota // blocks this host or page
	wide                        // blocks this host and its subdomains
	excepted                    // lifts the list's blocks from this host and its subdomains
	important                   // like wide, whatever the exceptions
	meanings  = exact | wide | excepted | important
)

func (e entry) hash() entry { return e &^ meanings }

func hash(name string) entry {
	sum := sha256.Sum256([]byte(name))
	return entry(binary.LittleEndian.Uint64(sum[:])).hash()
}

// hostName gives an IPv4 address one name, however IPv6 wraps it.
func hostName(u *weburl.URL) string {
	if inner, ok := weburl.EmbeddedIPv4(u.Addr); ok {
		return inner.String()
	}
	return u.Host
}

// pageName leaves out what does not make another page of it: the scheme, the
// user, the fragment, escapes and spare slashes. It has a slash, unlike a host.
func pageName(u *weburl.URL, query string) string {
	return hostName(u) + " " + u.Port + path.Clean(weburl.Unescape(u.Path)) + "\x00" + weburl.NormalEscapes(query)
}

// A probe is a name under which a URL may be listed.
type probe struct {
	hash   entry
	parent bool // of the URL's host
}

// maxParameters bounds the probes for a long query.
const maxParameters = 16

// probesFor returns the names of u's host, its parents, and its page with each
// beginning of its query: adding a parameter does not take a page off a list.
func probesFor(u *weburl.URL) []probe {
	probes := make([]probe, 0, 8)
	probes = append(probes, probe{hash: hash(hostName(u))})
	for rest := u.Host; !u.Addr.IsValid() && strings.Contains(rest, "."); {
		_, rest, _ = strings.Cut(rest, ".")
		probes = append(probes, probe{hash: hash(rest), parent: true})
	}
	probes = append(probes, probe{hash: hash(pageName(u, ""))})
	if u.Query == "" {
		return probes
	}
	for end, n := 0, 0; end < len(u.Query) && n < maxParameters; end++ {
		if u.Query[end] == '&' {
			probes = append(probes, probe{hash: hash(pageName(u, u.Query[:end]))})
			n++
		}
	}
	return append(probes, probe{hash: hash(pageName(u, u.Query))})
}

// holds reports whether the list blocks the URL that has these probes.
func (ix *index) holds(probes []probe, subdomains bool) (bool, error) {
	var all entry
	for _, p := range probes {
		meaning, err := ix.find(p.hash)
		if err != nil {
			return false, err
		}
		if p.parent && !subdomains {
			meaning &^= exact
		}
		all |= meaning
	}
	return all&important != 0 || all&(exact|wide) != 0 && all&excepted == 0, nil
}
