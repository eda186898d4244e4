package weburl

import (
	"net/url"
	"strings"
)

const (
	// redacted stands in for a secret. It is valid in every part of a URL.
	redacted = "REDACTED"
	// maxNesting is how many URLs deep a secret is looked for.
	maxNesting = 4
	// maxShown bounds what is kept of text that is not a URL.
	maxShown = 2 << 10
)

// Masked returns the URL with its secrets replaced, for logs and approvals.
func (u *URL) Masked() string { return maskURL(u.href, 0) }

// Mask is [URL.Masked] for text that [Parse] refused. The result is valid UTF-8
// of a bounded length.
func Mask(raw string) string {
	masked := maskURL(tidy(raw[:min(len(raw), MaxLength)]), 0)
	// A slash or # in a password is a common reason for a URL not to parse.
	if start := strings.Index(masked, "://"); start >= 0 {
		start += len("://")
		if at := strings.LastIndexByte(masked, '@'); at > start && strings.Contains(masked[start:at], ":") {
			masked = masked[:start] + redacted + masked[at:]
		}
	}
	return bounded(masked)
}

// MaskText masks the URLs and credentials among the words of a short text.
func MaskText(text string) string {
	words := strings.Fields(text[:min(len(text), MaxLength)])
	for i, word := range words {
		words[i] = maskURL(word, 0)
	}
	return bounded(strings.Join(words, " "))
}

func bounded(text string) string {
	if len(text) > maxShown {
		text = text[:maxShown] + "…"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// maskURL masks a URL, a relative link or any other text. Like the functions
// below, it returns its input without allocating if there is no secret.
func maskURL(s string, depth int) string {
	head, fragment, hasFragment := strings.Cut(s, "#")
	head, query, hasQuery := strings.Cut(head, "?")
	newHead := maskHead(maskUserinfo(head), depth)
	newQuery := maskQuery(head, query, depth)
	newFragment := maskPairs(fragment, depth)
	if newHead == head && newQuery == query && newFragment == fragment {
		return s
	}
	if hasQuery {
		newHead += "?" + newQuery
	}
	if hasFragment {
		newHead += "#" + newFragment
	}
	return newHead
}

// maskHead masks the path in a URL that has neither query nor fragment.
func maskHead(head string, depth int) string {
	if isPlainWords(strings.TrimPrefix(head, "https:")) {
		return head
	}
	var host string
	path := head
	if scheme, rest, ok := strings.Cut(head, "//"); ok && !strings.Contains(scheme, "/") {
		host, _, _ = strings.Cut(rest, "/")
		path = rest[len(host):]
	} else if first, _, ok := strings.Cut(head, "/"); ok && strings.Contains(first, ".") {
		host = first // it may be one, as in a URL that was typed without its scheme
	}
	host, _, _ = strings.Cut(host[strings.LastIndexByte(host, '@')+1:], ":")
	if masked := maskPath(strings.ToLower(strings.TrimSuffix(host, ".")), path, depth); masked != path {
		return head[:len(head)-len(path)] + masked
	}
	return head
}

// maskUserinfo hides the user name too, since many APIs put their key there.
func maskUserinfo(head string) string {
	if !strings.Contains(head, "@") {
		return head
	}
	scheme, rest, hasSlashes := strings.Cut(head, "//")
	if !hasSlashes {
		scheme, rest = "", head
	}
	at := strings.LastIndexByte(authorityOf(rest), '@')
	switch {
	case at >= 0 && hasSlashes:
		return scheme + "//" + redacted + rest[at:]
	case at >= 0 && strings.Contains(rest[:at], ":") && !strings.HasPrefix(rest, "mailto:"):
		return redacted + rest[at:]
	}
	return head
}

func maskNamed(pair string) string {
	name, value, _ := strings.Cut(pair, "=")
	if value != "" && kindOf(name) == secretName {
		return name + "=" + redacted
	}
	return pair
}

// maskPairs masks a query, or a fragment that is used like one.
func maskPairs(pairs string, depth int) string {
	if pairs == "" {
		return ""
	}
	// JSON that was typed without escapes may hold an ampersand.
	if start, end := strings.IndexByte(pairs, '{'), strings.LastIndexByte(pairs, '}'); 0 <= start && start < end {
		if object := pairs[start : end+1]; strings.Contains(object, "&") && holdsNamedSecret(Unescape(object)) {
			pairs = pairs[:start] + redacted + pairs[end+1:]
		}
	}
	return replaceEach(pairs, '&', func(pair string) string {
		if masked := maskNamed(pair); masked != pair {
			return masked // all of it: a password may contain a semicolon
		}
		if name, value, _ := strings.Cut(pair, "="); strings.Contains(value, ";") && holdsNamedSecret(Unescape(value)) {
			return name + "=" + redacted
		}
		return replaceEach(pair, ';', func(pair string) string { return maskPair(pair, depth) })
	})
}

func maskPair(pair string, depth int) string {
	name, value, _ := strings.Cut(pair, "=")
	// In ?TOKEN and #/route?token=TOKEN, what comes first is not a name.
	if strings.Trim(value, "=") == "" || strings.Contains(name, "?") || strings.HasPrefix(name, "{") || strings.HasPrefix(name, "%7B") {
		name, value = "", pair
	}
	masked := maskValue(kindOf(name), value, depth)
	if masked == value {
		return pair
	}
	return pair[:len(pair)-len(value)] + masked
}

func maskValue(kind nameKind, value string, depth int) string {
	if kind == plainName && (len(value) < 4 || isPlainWords(value)) {
		return value
	}
	plain := Unescape(value)
	if isSecret(kind, plain) || holdsNamedSecret(strings.ReplaceAll(plain, "+", " ")) || depth < maxNesting && holdsSecretLink(plain, depth+1) {
		return redacted
	}
	if plain == value && !strings.ContainsAny(strings.TrimRight(plain, "="), "/?#=@") {
		return value
	}
	if depth == maxNesting {
		return redacted
	}
	masked := maskNested(plain, depth+1)
	switch {
	case masked == plain:
		return value
	case plain == value:
		return masked
	}
	return url.QueryEscape(masked)
}

// maskNested masks a value that may be a link, a query of its own, or either
// of them encoded once more.
func maskNested(value string, depth int) string {
	if name, _, _ := strings.Cut(value, "="); !strings.ContainsAny(name, "/?#@") {
		return maskPairs(value, depth)
	}
	return maskURL(value, depth)
}

// replaceEach passes each piece of s between separators through replace.
func replaceEach(s string, separator byte, replace func(string) string) string {
	var out strings.Builder
	copied := 0
	for start := 0; start < len(s); {
		piece := s[start:]
		if end := strings.IndexByte(piece, separator); end >= 0 {
			piece = piece[:end]
		}
		if replaced := replace(piece); replaced != piece {
			out.WriteString(s[copied:start])
			out.WriteString(replaced)
			copied = start + len(piece)
		}
		start += len(piece) + 1
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}
