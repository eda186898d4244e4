package weburl

import (
	"strconv"
	"strings"
)

// isCanonical reports whether the WHATWG parser would give raw back unchanged.
// Most URLs are like that, and this is thirty times cheaper than finding out.
// It may say no when in doubt; FuzzParse holds each yes against the parser.
func isCanonical(raw string) bool {
	scheme, rest, _ := strings.Cut(raw, "://")
	slash := strings.IndexByte(rest, '/')
	if scheme != "https" && scheme != "http" || slash < 0 {
		return false
	}
	host, port, hasPort := strings.Cut(rest[:slash], ":")
	if hasPort && !isCanonicalPort(port, scheme) {
		return false
	}
	return isCanonicalName(host) && isCanonicalTail(rest[slash:])
}

func isCanonicalPort(port, scheme string) bool {
	_, err := strconv.ParseUint(port, 10, 16)
	return err == nil && port[0] != '0' && port != DefaultPort(scheme)
}

func isCanonicalName(host string) bool {
	label := 0 // where the current label starts
	for i := range len(host) {
		switch c := host[i]; {
		case c == '.' && i > label:
			label = i + 1
		case !isLower(c) && !isDigit(c) && c != '-' && c != '_':
			return false
		}
	}
	// A last label that starts with a digit may be part of an IPv4 address.
	return label < len(host) && isLower(host[label]) && len(host) <= maxHost && !strings.Contains(host, "xn--")
}

// isCanonicalTail looks at the path, query and fragment together.
func isCanonicalTail(tail string) bool {
	for i := range len(tail) {
		switch c := tail[i]; c {
		case '"', '\'', '<', '>', '\\', '^', '`', '{', '}':
			return false
		case '/':
			if startsDotSegment(tail[i+1:]) {
				return false
			}
		default:
			if c <= ' ' || c > '~' {
				return false
			}
		}
	}
	return true
}

func startsDotSegment(s string) bool {
	return strings.HasPrefix(s, ".") || strings.HasPrefix(s, "%2e") || strings.HasPrefix(s, "%2E")
}
