package risk

import (
	"strconv"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// findTricks looks at the parts of a URL around its host.
func (e *Evidence) findTricks(h *host, t *abi.Target) {
	// The clue has no text, because userinfo can be a real secret.
	if posesAsHost(strings.ToLower(t.Userinfo), h) {
		e.note(userinfoTrick, "")
	} else if t.Userinfo != "" {
		e.note(credentials, "")
	}
	if t.Port != "" {
		e.note(unusualPort, t.Port)
	}
	_, file := cutLast(t.Path, '/')
	stem, extension := cutLast(file, '.')
	if extension = strings.ToLower(unescape(extension)); stem == "" || !listed(programExtensions, extension) {
		return
	}
	if name, inner := cutLast(stem, '.'); name != "" && listed(documentExtensions, strings.ToLower(strings.TrimSpace(unescape(inner)))) {
		e.note(disguisedFile, extension)
	} else if !h.established() {
		e.note(executable, extension)
	}
}

// posesAsHost tells paypal.com@evil.test from a real name and password.
func posesAsHost(userinfo string, h *host) bool {
	user, _, hasPassword := strings.Cut(unescape(userinfo), ":")
	if user == "" {
		return false
	}
	before, last := cutLast(user, '.')
	isDomain := before != "" && (!hasPassword || len(last) == 2 || listed(commonEndings, last)) && !strings.Contains(user, "@")
	hasPath := strings.ContainsAny(user, "/\\\u2215\u2044\uff0f")
	return isDomain || hasPath || strings.HasPrefix(user, "www.") || !h.established() && findWord(&brands, user) != ""
}

// carriedURL returns the first URL of another site that is a value in t's query.
func carriedURL(t *abi.Target) (abi.Target, bool) {
	for pair := range strings.SplitSeq(t.Query, "&") {
		_, value, _ := strings.Cut(pair, "=")
		if !strings.Contains(value, "//") && !strings.Contains(value, "%2") {
			continue
		}
		if inner, ok := roughTarget(unescape(value)); ok && inner.Site != t.Site && !IsLocal(inner.Host) {
			return inner, true
		}
	}
	return abi.Target{}, false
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

// unescape decodes percent-escapes, and leaves broken ones as they are.
func unescape(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '%' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}
