package risk

import (
	"encoding/base64"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// maxCarried is how many URLs inside one are scored, which bounds a check's cost.
const maxCarried = 8

// carriedURLs returns the URLs of other sites that t has in its path or as
// values in its query: plain, escaped up to twice, or in Base64.
func carriedURLs(t *abi.Target) (carried []abi.Target) {
	carry := func(raw string) {
		if inner, ok := roughTarget(raw); ok && inner.Site != t.Site && !IsLocal(inner.Host) && len(carried) < maxCarried {
			carried = append(carried, inner)
		}
	}
	if i := strings.IndexByte(t.Path, ':'); i > 0 { // as in a proxy's or an archive's
		carry(t.Path[strings.LastIndexByte(t.Path[:i], '/')+1:])
	} else if rest, ok := strings.CutPrefix(t.Path, "/amp/s/"); ok {
		carry("//" + rest)
	}
	for query := t.Query; query != ""; {
		var value string
		value, query, _ = strings.Cut(query, "&")
		if key, rest, ok := strings.Cut(value, "="); ok && strings.IndexByte(key, ':') < 0 {
			value = rest
		}
		switch {
		case len(value) < len("//a.bc"):
		case strings.HasPrefix(value, "aHR0c"): // "http"
			// What precedes a bad byte is decoded, and is enough to judge.
			text, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(unescape(value), "="))
			carry(string(text))
		case value[0] == 'h', value[0] == 'H', value[0] == '/', value[0] == '%':
			carry(unescape(unescape(value)))
		}
	}
	return carried
}

// roughTarget splits a URL well enough to score it. A module has neither the
// host's parser nor the Public Suffix List, so it guesses the site.
func roughTarget(raw string) (t abi.Target, ok bool) {
	scheme, rest, ok := strings.Cut(raw, "//")
	if scheme = strings.ToLower(scheme); !ok || scheme != "https:" && scheme != "http:" && scheme != "" {
		return t, false
	}
	rest, _, _ = strings.Cut(rest, "#")
	rest, t.Query, _ = strings.Cut(rest, "?")
	authority, _, _ := strings.Cut(rest, "/")
	t.Path = rest[len(authority):]
	t.Userinfo, authority = cutLast(authority, '@')
	t.Host, t.Port, _ = strings.Cut(strings.ToLower(authority), ":")
	t.Host = strings.TrimSuffix(t.Host, ".")
	t.Site = lastLabels(t.Host, 2)
	second, last := cutLast(t.Site, '.')
	if len(last) == 2 && listed(countryLevels, second) || listed(platforms, t.Site) {
		t.Site = lastLabels(t.Host, 3)
	}
	return t, len(t.Host) <= 253 && !strings.ContainsAny(t.Host, " +%\"[")
}
