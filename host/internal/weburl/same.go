package weburl

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Servers disagree on which spellings are one page. So a URL has two names: a
// narrow one for a yes, and a wide one for a no.

// WithoutFragment is the narrow name: the URL as it is spelt, less its fragment
// and its host's final dot.
func (u *URL) WithoutFragment() string {
	exact, _, _ := strings.Cut(u.href, "#")
	if !u.finalDot {
		return exact
	}
	rest := exact[len(u.Scheme+"://"):]
	return u.Scheme + "://" + suffixed(u.Userinfo, "@") + u.HostPort() + rest[strings.IndexByte(rest, '/'):]
}

// Page is the wide name, which is equal for all spellings that some server takes
// for one page. It ignores the scheme, userinfo and fragment, what [LoosePath]
// ignores, and the order and escapes of the query. It is not a URL to open.
func (u *URL) Page() string {
	// Most URLs are their own wide name. To see that without building it saves a
	// tenth of a cached check, in BenchmarkCheck.
	if u.Scheme == "https" && u.Userinfo == "" && isLoosePath(u.Path) && isLooseQuery(u.Query) {
		return strings.TrimSuffix(u.WithoutFragment(), "?")
	}
	return PageOf(u.HostPort(), u.Path, u.Query)
}

func isLoosePath(urlPath string) bool {
	for i := 1; i <= len(urlPath); i++ {
		before := urlPath[i-1]
		if i == len(urlPath) || urlPath[i] == '/' {
			if before == '.' || before == '/' {
				return urlPath == "/"
			}
		} else if c := urlPath[i]; !isLower(c) && !isDigit(c) && c != '-' && c != '_' && c != '.' {
			return false
		}
	}
	return true
}

func isLooseQuery(query string) bool {
	previous := ""
	for pair := range strings.SplitSeq(query, "&") {
		if pair < previous || pair == "" || pair[len(pair)-1] == '=' || strings.ContainsAny(pair, "%+?") {
			return query == ""
		}
		previous = pair
	}
	return true
}

// PageOf is [URL.Page] for a URL in parts.
func PageOf(hostPort, urlPath, query string) string {
	return "https://" + hostPort + path.Clean("/"+LoosePath(urlPath)) + prefixed("?", looseQuery(query))
}

// Origin returns the scheme, host and port.
func (u *URL) Origin() string { return u.Scheme + "://" + u.HostPort() }

// Site returns the registrable domain by the Public Suffix List, so that each
// tenant of a platform is its own site. It is Host where there is none.
func (u *URL) Site() string { return u.site }

func (u *URL) findSite() string {
	if u.Addr.IsValid() || strings.Count(u.Host, ".") < 2 {
		return u.Host
	}
	site, err := publicsuffix.EffectiveTLDPlusOne(u.Host)
	if err != nil {
		return u.Host
	}
	return site
}

// LoosePath removes every difference that some server ignores: case, escapes,
// backslashes, doubled and final slashes, path parameters, and dots and spaces at
// the end of a segment. It keeps the ".." segments that this brings to light.
func LoosePath(urlPath string) string {
	decoded := strings.ToLower(UnescapeAll(urlPath))
	var out strings.Builder
	out.Grow(len(decoded))
	for segment := range strings.SplitSeq(strings.ReplaceAll(decoded, `\`, "/"), "/") {
		if end := strings.IndexAny(segment, ";\x00"); end >= 0 {
			segment = segment[:end]
		}
		if segment = strings.TrimSpace(segment); segment != ".." {
			segment = strings.TrimRight(segment, ". ")
		}
		if segment != "" {
			out.WriteByte('/')
			out.WriteString(segment)
		}
	}
	return out.String()
}

func looseQuery(query string) string {
	var pairs []string
	for pair := range strings.SplitSeq(query, "&") {
		if pair = strings.TrimSuffix(Unescape(strings.ReplaceAll(pair, "+", " ")), "="); pair != "" {
			pairs = append(pairs, pair)
		}
	}
	slices.Sort(pairs)
	return strings.Join(pairs, "&")
}
