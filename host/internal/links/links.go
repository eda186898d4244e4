// Package links finds the links and the named sites in a text, as a person
// would read them. One pass serves prose, Markdown, HTML and JSON, because tool
// output mixes them freely and is often cut short.
//
// A pattern such as mvdan.cc/xurls would find too little and too much. It reads
// no relative link and no escape, takes notes.md and the tail of a path for
// hosts, and runs on into the next word of a script without spaces. Each of
// those needs the text around the match, which is all that this package reads.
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
	// maxLinks bounds the links read in one text, repeats included.
	maxLinks = 20_000
)

// A Link is one mention of a page or a site.
type Link struct {
	URL *weburl.URL
	// Longer is a second reading, or nil. The text alone cannot always say where
	// a link ends, above all in a script without spaces.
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
func Find(text string, page *weburl.URL) []Link { return distinct(mentions(text, page)) }

// A mention is a link, and the words that part it from its neighbours.
type mention struct {
	Link
	before, after string
}

func mentions(text string, page *weburl.URL) []mention {
	f := finder{text: unescapeBackslashes(text[:min(len(text), MaxText)]), base: page}
	for f.at < len(f.text) && len(f.found) < maxLinks && f.spent < MaxText {
		count := len(f.found)
		if f.at = f.step(f.at); len(f.found) > count {
			f.lastEnd = f.at
		}
	}
	after := f.text[f.lastEnd:]
	for i := len(f.found) - 1; i >= 0; i-- {
		f.found[i].after, after = after, f.found[i].before
	}
	return f.found
}

func distinct(all []mention) (links []Link) {
	type spelling struct {
		url, longer string
		bare, site  bool
	}
	seen := map[spelling]bool{}
	for _, m := range all {
		s := spelling{url: m.URL.String(), bare: m.Bare, site: m.Site}
		if m.Longer != nil {
			s.longer = m.Longer.String()
		}
		if !seen[s] {
			seen[s] = true
			links = append(links, m.Link)
		}
	}
	return links
}

// A finder never reads a stretch of text more than a few times: each step
// returns a position past what it looked at.
type finder struct {
	text    string
	base    *weburl.URL
	found   []mention
	at      int // where the current step began
	lastEnd int // where the latest mention ended
	spent   int // bytes of links parsed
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
	case attributeLength(rest) > 0:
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
	f.found = append(f.found, mention{Link: link, before: f.text[f.lastEnd:f.at]})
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
