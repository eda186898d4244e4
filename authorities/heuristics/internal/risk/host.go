package risk

import (
	"slices"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// A standing is what kind of place a host is.
type standing string

const (
	ordinary standing = "ordinary"
	visited  standing = "visited"  // among the top sites
	known    standing = "known"    // in knownSites
	tenant   standing = "tenant"   // a subdomain that a platform hands out
	assigned standing = "assigned" // a subdomain that a platform makes up
	commons  standing = "commons"  // one host on which anyone can publish
	redirect standing = "redirect"
	address  standing = "address"
)

// A host is a host name in the parts that different people choose.
type host struct {
	full, site string
	standing   standing
	// For a.b.shop.co.uk these are a.b, shop and co.uk. A tenant's suffix is
	// its platform.
	subdomain, name, suffix string
	// kind picks the weights that apply to such a host, and place is its hash.
	kind  string
	place hash
}

func (h *host) established() bool { return h.standing == visited || h.standing == known }

// hasOwnName reports whether the page's author chose the host's name.
func (h *host) hasOwnName() bool { return h.standing == ordinary || h.standing == tenant }

func (m Model) dissect(t *abi.Target) host {
	h := host{full: t.Host, site: t.Site, standing: ordinary}
	if isAddress(t.Host) && !listed(knownSites, t.Host) {
		h.standing = address
		return h
	}
	if t.Host != t.Site {
		h.full = strings.TrimPrefix(t.Host, "www.")
	}
	h.subdomain = strings.TrimSuffix(strings.TrimSuffix(h.full, t.Site), ".")
	h.name, h.suffix, _ = strings.Cut(t.Site, ".")
	switch {
	case isCommons(h.full, t.Path):
		h.standing = commons
	case listed(shorteners, h.full) && len(t.Path) > 1:
		h.standing = redirect
	case assignsNames(h.suffix), h.subdomain != "" && assignsNames(t.Site):
		h.standing, h.suffix = assigned, lastLabels(t.Site, 2)
	case h.subdomain != "" && (listed(platforms, t.Site) || h.name == "blogspot"):
		h.standing, h.suffix = tenant, t.Site
		h.subdomain, h.name = cutLast(h.subdomain, '.')
	case listed(knownSites, t.Site):
		h.standing = known
	case isPlatformSuffix(h.suffix):
		h.standing = tenant
	case m.IsPopular(t.Site):
		h.standing = visited
	}
	return h
}

func (e *Evidence) weighStanding(h *host) {
	switch h.standing {
	case address:
		e.note(ipHost, h.full)
	case redirect:
		e.note(shortener, h.full, h.full)
	case commons:
		e.note(sharedHosting, h.full, "commons", h.full)
	case assigned:
		e.note(sharedHosting, h.suffix, "assigned", h.suffix)
	case tenant:
		e.note(sharedHosting, h.suffix, "tenant", h.kind)
	case known, visited:
		e.note(popularSite, h.site, string(h.standing))
	}
	if h.suffixCounts() {
		e.add(seed.text(suffixRecord.Name).text(h.suffix))
		e.add(seed.text(suffixRecord.Name).number(0).text(suffixKind(h.suffix)))
		e.finish(suffixRecord, h.site[len(h.name):], 2)
	}
}

// suffixCounts is false for .com, against which the others are weighed, and for
// reserved suffixes, which say nothing.
func (h *host) suffixCounts() bool {
	return h.standing == ordinary && h.suffix != "com" && !isReserved(h.suffix)
}

// kindOf names a tenant's platform without its region or cluster. For other
// hosts it names their kind of suffix, or their standing.
func (h *host) kindOf() string {
	if h.standing == ordinary {
		return suffixKind(h.suffix)
	}
	if h.standing != tenant {
		return string(h.standing)
	}
	if strings.HasPrefix(h.suffix, "blogspot.") && h.suffix != "blogspot.com" {
		return "blogspot"
	}
	return lastLabels(h.suffix, 2)
}

func suffixKind(suffix string) string {
	if isReserved(suffix) {
		return "classic"
	}
	first, _, _ := strings.Cut(suffix, ".")
	switch first {
	case "gov", "gob", "gouv", "govt", "go", "gv", "mil", "edu", "ac", "int", "nhs", "k12", "lg":
		return "vetted"
	case "com", "org", "net", "dev", "io", "ai", "co":
		return "classic"
	}
	if _, last := cutLast(suffix, '.'); len(last) == 2 || strings.HasPrefix(last, "xn--") {
		return "country"
	}
	return "novel"
}

// isPlatformSuffix tells a company's entry in the Public Suffix List, such as
// github.io, from a country's, such as co.uk.
func isPlatformSuffix(suffix string) bool {
	rest, last := cutLast(suffix, '.')
	if rest == "" {
		return false
	}
	_, second := cutLast(rest, '.')
	return len(last) != 2 || len(second) > 3 && suffixKind(second) != "vetted"
}

func isReserved(suffix string) bool {
	return suffix == "example" || suffix == "test" || suffix == "invalid"
}

// assignsNames reports whether a platform's tenants get random names, which
// therefore say nothing.
func assignsNames(platform string) bool {
	switch platform {
	case "cloudfront.net", "supabase.co", "awsapps.com":
		return true
	}
	return false
}

func isCommons(host, path string) bool {
	if host == "docs.google.com" {
		return strings.HasPrefix(path, "/forms/") || strings.HasSuffix(path, "/pub")
	}
	return listed(commonsHosts, host) || strings.HasPrefix(path, "/ipfs/")
}

func listed(sorted []string, s string) bool {
	_, found := slices.BinarySearch(sorted, s)
	return found
}

// cutLast cuts s around its last sep. Without one, all of s is after.
func cutLast(s string, sep byte) (before, after string) {
	i := strings.LastIndexByte(s, sep)
	return s[:max(i, 0)], s[i+1:]
}

func lastLabels(host string, n int) string {
	rest := host
	for range n {
		if rest, _ = cutLast(rest, '.'); rest == "" {
			return host
		}
	}
	return host[len(rest)+1:]
}
