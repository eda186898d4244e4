// Package pattern reads the entries of allow and deny lists, and matches URLs
// against them. A pattern goes through the same parser as a URL, so the two
// agree on case, international names, address spellings and escapes.
package pattern

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"unicode"

	"github.com/belay/belay/host/internal/weburl"
)

// A Pattern is one entry of a list. It comes from [Parse].
type Pattern struct {
	text string

	scheme string // empty for either
	port   string // empty for any

	// One of host and addresses is set.
	host           string
	subdomainsOnly bool
	addresses      netip.Prefix

	// path has no final slash, and is empty for every path.
	path      string
	loosePath string
}

// String returns the pattern as it was written.
func (p Pattern) String() string { return p.text }

// Parse reads a pattern: example.com, *.example.com, host:port,
// https://host/path, an IP address or a CIDR range. An error names the entry
// and says what to write instead.
func Parse(s string) (Pattern, error) {
	p := Pattern{text: strings.TrimFunc(s, isBlank)}
	if err := p.parse(p.text); err != nil {
		return Pattern{}, fmt.Errorf("pattern %q: %w", s, err)
	}
	return p, nil
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

func (p *Pattern) parse(s string) error {
	if s == "" {
		return errors.New("it is empty; write a host such as example.com, or remove it")
	}
	if strings.ContainsAny(s, "?#") {
		return errors.New("a pattern has no query or fragment; end it before the ? or #")
	}
	if scheme, rest, ok := strings.Cut(s, "://"); ok && !strings.Contains(scheme, "/") {
		p.scheme, s = strings.ToLower(scheme), rest
		if p.scheme != "http" && p.scheme != "https" {
			return errors.New("the scheme is not http or https; leave it out to match both")
		}
	}
	authority, path, _ := strings.Cut(s, "/")
	if p.scheme == "" && looksLikeRange(authority, path) {
		return p.parseRange(s)
	}
	host, err := p.cutPort(authority)
	if err != nil {
		return err
	}
	if err := p.parseHost(host); err != nil {
		return err
	}
	return p.parsePath(path)
}

// looksLikeRange also says yes to a mistyped range, such as 10.0.0/8, which
// would otherwise pass as a host and a path.
func looksLikeRange(address, bits string) bool {
	isNumber := bits != "" && strings.Trim(bits, "0123456789.") == ""
	isIPv4 := address != "" && strings.Trim(address, "0123456789.") == ""
	isIPv6 := strings.Count(address, ":") > 1 && !strings.Contains(address, "]:")
	return isNumber && (isIPv4 || isIPv6)
}

func (p *Pattern) parseRange(s string) error {
	prefix, err := netip.ParsePrefix(s)
	if err != nil {
		return errors.New("it is not a valid range; write one such as 10.0.0.0/8 or fd00::/8")
	}
	if prefix != prefix.Masked() {
		return fmt.Errorf("the range does not start there; write %s for the range, or %s for the one address", prefix.Masked(), prefix.Addr())
	}
	if prefix.Addr().Is4In6() {
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-96)
	}
	p.addresses = prefix
	return nil
}

// cutPort sets the port and returns the host. With a scheme, a pattern is read
// as a URL is: no port means the default one.
func (p *Pattern) cutPort(authority string) (host string, err error) {
	if strings.Contains(authority, "@") {
		return "", errors.New("a pattern has no user name; write only what follows the @")
	}
	if _, err := netip.ParseAddr(authority); err == nil && strings.Contains(authority, ":") {
		authority = "[" + authority + "]"
	}
	colon := strings.LastIndexByte(authority, ':')
	if colon <= strings.LastIndexByte(authority, ']') {
		p.port = weburl.DefaultPort(p.scheme)
		return authority, nil
	}
	host, port := authority[:colon], authority[colon+1:]
	if port == "*" {
		return host, nil
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return "", errors.New("the port is not a number from 1 to 65535; write one port, as in localhost:3000, or * for any")
	}
	p.port = strconv.FormatUint(number, 10)
	return host, nil
}

func (p *Pattern) parseHost(host string) error {
	host, p.subdomainsOnly = strings.CutPrefix(host, "*.")
	switch {
	case host == "":
		return errors.New("it has no host; write one, as in https://example.com")
	case host == "*":
		return errors.New(`there is no catch-all; unlisted sites are checked anyway, unlisted = "block" refuses them, and mode = "observe" lets everything through`)
	case strings.Contains(host, "*"):
		return errors.New("a * stands only for the subdomains, as in *.example.com; for addresses, write a range such as 10.0.0.0/8")
	case strings.HasPrefix(host, "."):
		return fmt.Errorf("it begins with a dot; write %q to include the domain itself, or %q for its subdomains only", host[1:], "*"+host)
	case strings.ContainsFunc(host, isListSeparator):
		return errors.New("a host has no spaces, commas or semicolons; give each pattern its own entry")
	}
	u, err := weburl.Parse("https://" + host + "/")
	if err != nil || u.Path != "/" || strings.Count(host, ":") > strings.Count(u.Host, ":") && !u.Addr.Is6() {
		return errors.New("the host is not a valid name or IP address; write one such as example.com, 10.0.0.7 or [::1]")
	}
	if u.Addr.IsValid() {
		return p.setAddress(u.Addr, host)
	}
	if strings.Trim(u.Host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return errors.New("a host has only letters, digits, hyphens and dots; write a plain name such as example.com")
	}
	p.host = u.Host
	return nil
}

func isListSeparator(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' }

func (p *Pattern) setAddress(a netip.Addr, typed string) error {
	if p.subdomainsOnly {
		return errors.New("an address has no subdomains; write it alone, or a range such as 10.0.0.0/8")
	}
	// Whoever writes 192.168 or 010.0.0.1 rarely means what a browser reads.
	if a.Is4() && strings.TrimSuffix(typed, ".") != a.String() {
		return fmt.Errorf("a browser reads this address as %s; write four decimal numbers, or a range such as 10.0.0.0/8", a)
	}
	a = a.Unmap()
	p.addresses = netip.PrefixFrom(a, a.BitLen())
	return nil
}

func (p *Pattern) parsePath(path string) error {
	if path == "*" || strings.HasSuffix(path, "/*") {
		path = strings.TrimSuffix(path, "*") // a path covers what lies below it anyway
	}
	if strings.Contains(path, "*") {
		return errors.New("a path has no wildcards; end it at a slash, and it covers everything below")
	}
	u, err := weburl.Parse("https://example.com/" + path)
	if err != nil {
		return err
	}
	p.path = strings.TrimRight(weburl.NormalEscapes(u.Path), "/")
	p.loosePath = strings.TrimRight(weburl.LoosePath(u.Path), "/")
	return nil
}
