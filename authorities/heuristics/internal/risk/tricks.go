package risk

import (
	"strconv"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// findTricks looks at the parts of a URL around its host.
func (e *Evidence) findTricks(h *host, t *abi.Target) {
	// The clue has no text, because userinfo can be a real secret.
	switch {
	case t.Userinfo == "":
	case posesAsHost(strings.ToLower(t.Userinfo), h):
		e.note(userinfoTrick, "")
	default:
		e.note(credentials, "")
	}
	if t.Port != "" {
		e.note(unusualPort, t.Port)
	}
	_, file := cutLast(t.Path, '/')
	stem, extension := cutLast(file, '.')
	if stem == "" {
		return
	}
	if extension = strings.ToLower(unescape(extension)); !listed(programExtensions, extension) {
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

// unescape decodes percent-escapes, and leaves broken ones as they are.
func unescape(s string) string {
	if strings.IndexByte(s, '%') < 0 {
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
