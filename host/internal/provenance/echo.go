package provenance

import (
	"html"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/belay/belay/host/internal/links"
	"github.com/belay/belay/host/internal/weburl"
)

// An echo is an agent's own query, ready to be recognised in the answer. An
// agent could otherwise give any URL provenance by searching for it, since
// engines reply "No results for …".
type echo struct {
	folded  string   // the query, and the canonical form of each link in it
	letters string   // the same without punctuation and spaces
	links   []string // the letters of each link in the query that has a path or a scheme
}

func newEcho(query string) echo {
	e := echo{folded: fold(query)}
	var canonical strings.Builder
	for _, link := range slices.Concat(links.Find(query, nil), links.Find(e.folded, nil)) {
		canonical.WriteString(" " + fold(link.URL.String()))
		if !link.Site {
			e.links = append(e.links, letters(link.URL.Host+fold(link.URL.Path)))
		}
	}
	e.folded += canonical.String()
	e.letters = letters(e.folded)
	return e
}

// repeatedBy reports whether u says nothing that the query did not, or passes
// on a link from the query, as an engine's redirector does.
func (e echo) repeatedBy(u *weburl.URL) bool {
	if len(e.links) > 0 && u.Query != "" {
		passed := letters(fold(u.Query))
		if slices.ContainsFunc(e.links, func(link string) bool { return strings.Contains(passed, link) }) {
			return true
		}
	}
	for _, host := range []string{u.Host, u.UnicodeHost()} {
		host = strings.TrimPrefix(host, "www.")
		if host == "" || !strings.Contains(e.folded, host) {
			continue
		}
		// What follows an & may be the engine's own parameters.
		rest, _, _ := strings.Cut(u.Path+u.Query, "&")
		if strings.Contains(e.letters, letters(host+u.Port+fold(rest))) {
			return true
		}
	}
	return false
}

// fold undoes what an engine may do to a query before it shows it again.
func fold(s string) string {
	return strings.ToLower(norm.NFKC.String(html.UnescapeString(weburl.UnescapeAll(s))))
}

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, s)
}
