package links

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"

	"github.com/belay/belay/host/internal/weburl"
)

// word reads a word, which may be a host written without a scheme.
func (f *finder) word(start int) int {
	name := strings.TrimRight(f.text[start:start+nameLength(f.text[start:])], ".-_")
	end := start + len(name)
	end += portLength(f.text[end:])
	if end == start+len(name) && !strings.Contains(name, ".") {
		return end
	}
	before, after := f.text[:start], f.text[end:]
	if continuesSomething(before) || startsSomething(after) {
		return end
	}
	u := f.parse(f.text[start:end])
	hasPath := strings.HasPrefix(after, "/") || len(after) > 1 && after[0] == '?' && isWordRune(rune(after[1]))
	switch {
	case u == nil || !isHost(u, name):
		return end
	case hasPath:
		return f.proseLink(start, true)
	case strings.HasPrefix(after, "]("), hasPrefixFold(after, "</a>"):
		return end // the label of a pasted link
	case !isFileName(u) || introducesSite(before):
		f.add(Link{URL: u, Bare: true, Site: true})
	}
	return end
}

// nameLength returns the length of the dotted name that s begins with. The name
// ends where a script without spaces starts or stops in the middle of a label.
func nameLength(s string) int {
	previous := '.'
	for i, r := range s {
		if !isWordRune(r) && r != '.' && r != '-' && r != '_' {
			return i
		}
		if isWordRune(r) && isWordRune(previous) && isUnspaced(r) != isUnspaced(previous) {
			return i
		}
		if i > 0 && (previous == '.' && r == '.' || !isWordRune(previous) && schemeLength(s[i:]) > 0) {
			return i
		}
		previous = r
	}
	return len(s)
}

func portLength(s string) int {
	rest, ok := strings.CutPrefix(s, ":")
	digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
	if !ok || digits == 0 {
		return 0
	}
	return len(":") + digits
}

// continuesSomething reports whether the name after this text is the tail of an
// e-mail address, a path, a variable or a longer name.
func continuesSomething(before string) bool {
	last, size := utf8.DecodeLastRuneInString(before)
	if strings.HasSuffix(before, "...") || strings.HasSuffix(before, "*.") {
		return false
	}
	if last == '_' || last == '-' { // unless it is an emphasis or a bullet
		earlier, _ := utf8.DecodeLastRuneInString(before[:len(before)-size])
		return isWordRune(earlier)
	}
	return strings.ContainsRune(`@＠/\.$%=`, last) || isInvisible(last)
}

// startsSomething reports whether the name before this text is the head of an
// e-mail address, a call or a longer name.
func startsSomething(after string) bool {
	next, _ := utf8.DecodeRuneInString(after)
	return strings.ContainsRune(`@＠+(=\%`, next) || isInvisible(next)
}

// isInvisible is true of what can hide within a name. Marks of writing
// direction and the byte order mark stand around names instead.
func isInvisible(r rune) bool {
	return unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Bidi_Control, r) && r != '\uFEFF'
}

// isHost tells a host from a number, or from two words with a full stop between.
func isHost(u *weburl.URL, typed string) bool {
	if u.Addr.IsValid() || u.Host == "localhost" {
		return strings.EqualFold(typed, u.Host)
	}
	ending := typed[strings.LastIndexByte(typed, '.')+1:]
	if ending == typed || ending != strings.ToLower(ending) && ending != strings.ToUpper(ending) {
		return false
	}
	switch tld := topLevel(u); tld {
	case "test", "example", "localhost", "internal":
		return true
	default:
		_, listed := publicsuffix.PublicSuffix("a." + tld)
		return listed
	}
}

func topLevel(u *weburl.URL) string { return u.Host[strings.LastIndexByte(u.Host, '.')+1:] }

// isFileName reports whether a host reads more like a file or a field of an
// object, as notes.md and user.name do.
func isFileName(u *weburl.URL) bool {
	if suffix, listed := publicsuffix.PublicSuffix(u.Host); listed && strings.Contains(suffix, ".") {
		return false // example.com.pl
	}
	if strings.HasPrefix(u.Host, "www.") {
		return false
	}
	switch topLevel(u) {
	case "ac", "am", "as", "bz", "cab", "cc", "cl", "cr", "gd", "in", "inc", "java", "la", "md", "mk", "ml", "mm",
		"mo", "mobi", "mov", "ms", "pl", "pm", "prod", "prof", "properties", "ps", "pt", "pub", "py", "rs", "sc", "sh",
		"so", "st", "sv", "tf", "work", "zip",
		"build", "click", "data", "date", "email", "host", "id", "link", "map", "name", "new", "next", "now",
		"open", "read", "run", "save", "search", "show", "style", "target", "total":
		return true
	}
	return strings.Contains(u.Host, "_") || strings.HasSuffix(u.Host, ".env.example")
}

// introducesSite reports whether the text ends in a word that settles the doubt,
// as in "the site docs.rs".
func introducesSite(before string) bool {
	before = strings.TrimRight(strings.ToLower(before[max(0, len(before)-len(" website: `")):]), " :`\"'")
	word := before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
	return word == "site" || word == "website" || word == "domain" || word == "visit"
}
