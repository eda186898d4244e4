package main

import (
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// expressions returns the host and path combinations under which Google may
// list the target. They are specified at
// https://developers.google.com/safe-browsing/reference/URLs.and.Hashing.
func expressions(t abi.Target) []string {
	resource := t.Path
	if t.Query != "" || strings.HasSuffix(t.URL, "?") {
		resource += "?" + t.Query
	}
	var all []string
	paths := pathPrefixes(resource)
	for _, host := range hostSuffixes(t.Host, t.Site) {
		for _, p := range paths {
			all = append(all, escape(host+p))
		}
	}
	return all
}

func hostSuffixes(host, site string) []string {
	labels := strings.FieldsFunc(strings.ToLower(unescape(host)), func(r rune) bool { return r == '.' })
	host = strings.Join(labels, ".")
	if address, ok := canonicalAddress(host); ok {
		return []string{address}
	}
	// Google counts four names from the registrable domain by the ICANN part of
	// the suffix list alone, so that x.github.io also checks github.io. That lies
	// somewhere from two labels to the site, and this covers the whole range.
	shortest, longest := 2, max(strings.Count(site, ".")+1, 2)+3
	if strings.Count(site, ".") > 1 && isRegistrySuffix(labels[max(0, len(labels)-2):]) {
		shortest = 3
	}
	hosts := []string{host}
	for n := min(longest, len(labels)-1); n >= shortest; n-- {
		hosts = append(hosts, strings.Join(labels[len(labels)-n:], "."))
	}
	return hosts
}

// isRegistrySuffix knows the likes of co.uk. Missing one costs a few idle prefixes.
func isRegistrySuffix(labels []string) bool {
	return len(labels) == 2 && len(labels[1]) == 2 &&
		slices.Contains([]string{"ac", "co", "com", "edu", "gov", "ne", "net", "or", "org"}, labels[0])
}

func canonicalAddress(host string) (string, bool) {
	address, err := netip.ParseAddr(host)
	if err != nil {
		return looseIPv4(host)
	}
	bytes := address.As16()
	if address.Is4() || address.Is4In6() || netip.MustParsePrefix("64:ff9b::/96").Contains(address) {
		return netip.AddrFrom4([4]byte(bytes[12:])).String(), true
	}
	return "[" + address.String() + "]", true
}

// looseIPv4 reads octal, hexadecimal and short forms. The host has done so
// already, unless stray dots hid the address from it.
func looseIPv4(host string) (string, bool) {
	parts := strings.Split(host, ".")
	if len(parts) > 4 || strings.Trim(host, "0123456789abcdefx.") != "" || strings.Contains("."+host, ".0b") {
		return "", false
	}
	var address uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i // the last part fills the rest
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return "", false
		}
		address = address<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(address >> 24), byte(address >> 16), byte(address >> 8), byte(address)}).String(), true
}

// pathPrefixes returns the path with its query and without, then up to four
// folders from the root.
func pathPrefixes(resource string) []string {
	raw, query, hasQuery := strings.Cut(unescape(resource), "?")
	clean := path.Clean("/" + raw)
	if last := raw[strings.LastIndex(raw, "/")+1:]; clean != "/" && (last == "" || last == "." || last == "..") {
		clean += "/"
	}
	var paths []string
	if hasQuery {
		paths = append(paths, clean+"?"+query)
	}
	paths = append(paths, clean)
	for i, folders := 0, 0; i < len(clean)-1 && folders < 4; i++ {
		if clean[i] == '/' {
			paths = append(paths, clean[:i+1])
			folders++
		}
	}
	return paths
}

// unescape decodes until no escape is left. Decoding at the end of the output
// takes one pass, however deeply the escapes nest.
func unescape(s string) string {
	out := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		out = append(out, c)
		for n := len(out); n >= 3 && out[n-3] == '%'; n = len(out) {
			value, err := strconv.ParseUint(string(out[n-2:]), 16, 8)
			if err != nil {
				break
			}
			out = append(out[:n-3], byte(value))
		}
	}
	return string(out)
}

func escape(s string) string {
	const hex = "0123456789ABCDEF"
	out := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		if c <= ' ' || c >= 0x7f || c == '#' || c == '%' {
			out = append(out, '%', hex[c>>4], hex[c&15])
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}
