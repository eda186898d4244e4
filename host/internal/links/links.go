// Package links finds the links and the named sites in a text, as a person
// would read them. One pass serves prose, Markdown, HTML and JSON, because tool
// output mixes them freely and is often cut short.
package links

import (
	"strings"
	"unicode/utf8"

	"github.com/belay/belay/host/internal/weburl"
)

// What lies beyond these limits is not read.
const (
	// MaxText bounds a text, and also the links that it can expand to.
	MaxText = 8 << 20
	// MaxLinks bounds the links taken from one text.
	MaxLinks = 20_000
)

// A Link is one mention of a page or a site.
type Link struct {
	URL *weburl.URL
	// Longer is a second reading, or nil. Where a script has no spaces, the
	// text alone cannot say whether the next word belongs to the link.
	Longer *weburl.URL
	// Bare says that the link was written without a scheme. URL has https.
	Bare bool
	// Site says that only a host was written, as in "look on example.com".
	Site bool
}

// Readings returns URL, and Longer if there is one.
func (l Link) Readings() []*weburl.URL {
	if l.Longer == nil {
		return []*weburl.URL{l.URL}
	}
	return []*weburl.URL{l.URL, l.Longer}
}

// Find returns each link in text once, in order. Relative links in HTML and
// Markdown count if page, where the text came from, is not nil.
func Find(text string, page *weburl.URL) []Link {
	f := finder{text: unescapeBackslashes(text[:min(len(text), MaxText)]), base: page, seen: map[mention]bool{}}
	for at := 0; at < len(f.text) && len(f.links) < MaxLinks && f.spent < MaxText; {
		at = f.step(at)
	}
	return f.links
}

// A finder never reads a stretch of text more than a few times: each step
// returns a position past what it looked at.
type finder struct {
	text  string
	base  *weburl.URL
	links []Link
	seen  map[mention]bool
	spent int // bytes of links parsed
}

type mention struct {
	url, longer string
	bare, site  bool
}

// step reads whatever starts at a position, and returns the next one.
func (f *finder) step(at int) int {
	rest := f.text[at:]
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case strings.HasPrefix(rest, "]("):
		return f.markdownTarget(at + len("]("))
	case !isWordRune(r):
		return at + size
	case schemeLength(rest) > 0:
		return f.proseLink(at, false)
	case hasPrefixFold(rest, "href="), hasPrefixFold(rest, "src="):
		return f.attribute(at)
	}
	return f.word(at)
}

// addTarget adds a link whose ends the markup has made plain.
func (f *finder) addTarget(target string) {
	if u := f.resolve(target); u != nil {
		f.add(Link{URL: u})
	}
}

func (f *finder) resolve(target string) *weburl.URL {
	target = strings.TrimSpace(unescapeEntities(target))
	if schemeLength(target) > 0 {
		return f.parse(target)
	}
	if f.base == nil {
		return nil
	}
	f.spent += len(f.base.String()) + len(target)
	u, _ := f.base.Resolve(target) // what does not parse is no link
	return u
}

func (f *finder) parse(link string) *weburl.URL {
	f.spent += len(link)
	u, _ := weburl.Parse(link) // what does not parse is no link
	return u
}

func (f *finder) add(link Link) {
	m := mention{url: link.URL.String(), bare: link.Bare, site: link.Site}
	if link.Longer != nil {
		m.longer = link.Longer.String()
	}
	if !f.seen[m] {
		f.seen[m] = true
		f.links = append(f.links, link)
	}
}

// schemeLength returns the length of the http:// or https:// that s begins with.
func schemeLength(s string) int {
	for _, scheme := range [...]string{"https://", "http://"} {
		if hasPrefixFold(s, scheme) {
			return len(scheme)
		}
	}
	return 0
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}
