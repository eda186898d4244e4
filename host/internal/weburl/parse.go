package weburl

import (
	"errors"
	"net/netip"
	"strings"
	"sync"
	"unicode/utf8"

	whatwgerrors "github.com/nlnwa/whatwg-url/errors"
	whatwg "github.com/nlnwa/whatwg-url/url"
)

// MaxLength is the length in bytes of the longest URL that [Parse] accepts.
const MaxLength = 16 << 10

const (
	// maxAuthority bounds userinfo and host, whose parsing takes quadratic time.
	maxAuthority = 2 << 10
	// maxHost is the longest name that DNS can carry.
	maxHost = 253
)

// These reach the model, so none repeats its input.
var (
	errEmpty     = errors.New("the URL is empty")
	errTooLong   = errors.New("the URL is longer than 16 KiB")
	errEncoding  = errors.New("the URL is not valid UTF-8")
	errScheme    = errors.New("the URL's scheme is not http or https")
	errNoHost    = errors.New("the URL has no host")
	errHost      = errors.New("the URL's host is not a valid name or IP address")
	errLongHost  = errors.New("the URL's host or user name is too long")
	errPort      = errors.New("the URL's port is not a number from 0 to 65535")
	errAmbiguous = errors.New("the URL has an @ before its host but no scheme, so it may be an e-mail address")
)

// Parse reads an http or https URL by the WHATWG URL Standard. As in an address
// bar, a URL that begins with its host means https. An error names the cause
// and never repeats the input.
func Parse(raw string) (*URL, error) {
	if len(raw) > MaxLength {
		return nil, errTooLong
	}
	if isCanonical(raw) {
		return split(raw), nil
	}
	if origin := raw + "/"; strings.Count(raw, "/") == 2 && isCanonical(origin) {
		return split(origin), nil
	}
	return parseInFull(raw)
}

// Resolve reads a link on the page at u, which may be relative.
func (u *URL) Resolve(link string) (*URL, error) {
	if len(link) > MaxLength {
		return nil, errTooLong
	}
	link = tidy(link)
	if scheme, rest, ok := cutScheme(link); ok {
		if !isWeb(scheme) {
			return nil, errScheme
		}
		if !strings.EqualFold(scheme, u.Scheme) {
			return Parse(link)
		}
		link = rest
	}
	origin := u.Scheme + "://" + suffixed(u.Userinfo, "@") + u.authority
	switch {
	case link == "" || link[0] == '#':
		page, _, _ := strings.Cut(u.href, "#")
		return Parse(page + link)
	case link[0] == '?':
		return Parse(origin + u.Path + link)
	case !isSlash(link[0]):
		return Parse(origin + u.Path[:strings.LastIndexByte(u.Path, '/')+1] + link)
	case len(link) > 1 && isSlash(link[1]):
		return Parse(u.Scheme + ":" + link)
	}
	return Parse(origin + link)
}

func parseInFull(raw string) (*URL, error) {
	if !utf8.ValidString(raw) {
		return nil, errEncoding
	}
	raw, err := withScheme(tidy(raw))
	if err != nil {
		return nil, err
	}
	_, rest, _ := cutScheme(raw)
	authority := authorityOf(strings.TrimLeft(rest, `/\`))
	if len(authority) > maxAuthority {
		return nil, errLongHost
	}
	parsed, err := parser().Parse(raw)
	if err != nil {
		return nil, cause(err)
	}
	if parsed.Hostname() == "" {
		return nil, errNoHost
	}
	u := split(parsed.Href(false))
	if err := checkHost(u, authority); err != nil {
		return nil, err
	}
	return u, nil
}

// parser follows two changes that the standard has made since the library's
// release: a ^ in a path is escaped, and a capital ẞ in a host is ß, not ss.
var parser = sync.OnceValue(func() whatwg.Parser {
	return whatwg.NewParser(
		whatwg.WithPathPercentEncodeSet(whatwg.PathPercentEncodeSet.Set('^')),
		whatwg.WithPreParseHostFunc(func(_ *whatwg.Url, host string) string {
			if decoded := Unescape(host); strings.Contains(decoded, "ẞ") && !strings.Contains(decoded, "%") {
				return strings.ReplaceAll(decoded, "ẞ", "ß")
			}
			return host
		}),
	)
})

// tidy drops what a browser ignores: spaces and control characters around a
// URL, and tabs and line breaks within it.
func tidy(raw string) string {
	raw = strings.TrimFunc(raw, func(r rune) bool { return r <= ' ' })
	for _, ignored := range []string{"\t", "\n", "\r"} {
		raw = strings.ReplaceAll(raw, ignored, "")
	}
	return raw
}

// withScheme puts https:// before a URL that begins with its host.
func withScheme(raw string) (string, error) {
	scheme, rest, hasScheme := cutScheme(raw)
	switch {
	case raw == "":
		return "", errEmpty
	case hasScheme && isWeb(scheme):
		return raw, nil
	case hasScheme && !isHostAndPort(scheme, authorityOf(rest)):
		return "", errScheme
	case raw[0] == '.' || authorityOf(raw) == "":
		return "", errNoHost
	case strings.Contains(authorityOf(raw), "@"):
		return "", errAmbiguous
	}
	return "https://" + raw, nil
}

// isHostAndPort tells localhost:3000 from tel:911, which has the same syntax.
func isHostAndPort(name, port string) bool {
	if !isDigits(port) {
		return false
	}
	switch strings.ToLower(name) {
	case "about", "blob", "data", "file", "ftp", "javascript", "mailto", "sms", "tel", "vbscript", "ws", "wss":
		return false
	}
	return true
}

func cutScheme(raw string) (scheme, rest string, ok bool) {
	for i := range len(raw) {
		c := raw[i]
		if c == ':' && i > 0 {
			return raw[:i], raw[i+1:], true
		}
		if !isLetter(c) && (i == 0 || !isDigit(c) && c != '+' && c != '-' && c != '.') {
			break
		}
	}
	return "", raw, false
}

// authorityOf returns what comes before the path, query or fragment.
func authorityOf(afterScheme string) string {
	if end := strings.IndexAny(afterScheme, `/\?#`); end >= 0 {
		return afterScheme[:end]
	}
	return afterScheme
}

func cause(err error) error {
	switch whatwgerrors.Type(err) {
	case whatwgerrors.HostMissing, whatwgerrors.InvalidCredentials:
		return errNoHost
	case whatwgerrors.PortInvalid, whatwgerrors.PortOutOfRange:
		return errPort
	}
	return errHost
}

// checkHost refuses hosts that the parser lets through although no resolver
// can look them up. Some clients repair such a host, and would then reach a
// site other than the one that was checked.
func checkHost(u *URL, typedAuthority string) error {
	if len(u.Host) > maxHost {
		return errLongHost
	}
	if strings.Contains("."+u.Host+".", "..") {
		return errHost
	}
	typed := typedAuthority[strings.LastIndexByte(typedAuthority, '@')+1:]
	if u.Addr.Is6() && (strings.Contains(typed, "[[") || strings.Contains(typed, "]]")) {
		return errHost
	}
	// The library takes a part with a sign for a number, as in 10.0.0.-1.
	if u.Addr.Is4() && strings.ContainsAny(Unescape(typed), "+-") {
		return errHost
	}
	return nil
}

// split takes apart a URL that is already in canonical form.
func split(href string) *URL {
	u := &URL{href: href}
	var rest string
	u.Scheme, rest, _ = strings.Cut(href, "://")
	rest, u.Fragment, _ = strings.Cut(rest, "#")
	rest, u.Query, _ = strings.Cut(rest, "?")
	slash := strings.IndexByte(rest, '/')
	u.authority, u.Path = rest[:slash], rest[slash:]
	if userinfo, authority, ok := strings.Cut(u.authority, "@"); ok {
		u.Userinfo, u.authority = userinfo, authority
	}

	u.Host = u.authority
	if colon := strings.LastIndexByte(u.Host, ':'); colon > strings.LastIndexByte(u.Host, ']') {
		u.Host, u.Port = u.Host[:colon], u.Host[colon+1:]
	}
	if last := u.Host[len(u.Host)-1]; last == ']' || isDigit(last) {
		u.Host = strings.Trim(u.Host, "[]")
		u.Addr, _ = netip.ParseAddr(u.Host) // a name may end in a digit too
	}
	u.Host, u.finalDot = strings.CutSuffix(u.Host, ".")
	u.site = u.findSite()
	return u
}
