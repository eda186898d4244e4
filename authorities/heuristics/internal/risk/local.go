package risk

import (
	"strconv"
	"strings"
)

// isAddress reports whether a parsed host is an IP address. No name ends in a number.
func isAddress(host string) bool {
	_, last := cutLast(host, '.')
	return last != "" && strings.Trim(last, "0123456789") == "" || strings.Contains(host, ":")
}

// IsLocal reports whether a parsed host is plainly off the public internet.
// The model has learnt nothing about such hosts.
func IsLocal(host string) bool {
	if strings.Contains(host, ":") {
		return host[0] != '2' && host[0] != '3' // the rest of IPv6 is not routed globally
	}
	if isAddress(host) {
		return isLocalIPv4(host)
	}
	rest, last := cutLast(host, '.')
	switch last {
	case "localhost", "localdomain", "localdomain6", "local", "internal", "intranet", "lan", "home", "corp", "private", "svc":
		return true
	}
	return rest == "" || lastLabels(host, 2) == "home.arpa"
}

func isLocalIPv4(host string) bool {
	first, rest, _ := strings.Cut(host, ".")
	second, _, _ := strings.Cut(rest, ".")
	a, _ := strconv.Atoi(first)
	b, _ := strconv.Atoi(second)
	switch a {
	case 0, 10, 127:
		return true
	case 100:
		return 64 <= b && b < 128
	case 169:
		return b == 254
	case 172:
		return 16 <= b && b < 32
	case 192:
		return b == 168
	case 198:
		return b == 18 || b == 19
	}
	return a >= 224
}
