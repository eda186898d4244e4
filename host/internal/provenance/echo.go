package provenance

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/belay/belay/host/internal/links"
	"github.com/belay/belay/host/internal/weburl"
)

// An echo is an agent's own query, ready to be recognised in the answer. An
// agent could otherwise give any URL provenance by searching for it, since
// engines reply "No results for …".
type echo struct {
	// hosts and paths are outlines of the query, of what an engine may make of it,
	// and of the canonical form of each link in it.
	hosts, paths string
	links        []string // the outline of each link in the query that has a path or a scheme
}

var htmlTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^<>]*>`) })

func newEcho(query string) echo {
	var e echo
	folded := fold(query)
	forms := []string{folded, htmlTag().ReplaceAllString(folded, "")}
	for _, link := range slices.Concat(links.Find(query, nil), links.Find(folded, nil)) {
		forms = append(forms, fold(link.URL.String()))
		if !link.Site {
			e.links = append(e.links, pathOutline(link.URL.Host+fold(link.URL.Path)))
		}
	}
	all := strings.Join(forms, " ")
	e.hosts, e.paths = outline(all, '.'), pathOutline(all)
	return e
}

// repeatedBy reports whether u says nothing that the query did not, or passes
// on a link from the query, as an engine's redirector does.
func (e echo) repeatedBy(u *weburl.URL) bool {
	if len(e.links) > 0 && u.Query != "" {
		passed := pathOutline(fold(u.Query))
		if slices.ContainsFunc(e.links, func(link string) bool { return strings.Contains(passed, link) }) {
			return true
		}
	}
	for _, host := range []string{u.Host, u.UnicodeHost()} {
		host = fold(strings.TrimPrefix(host, "www."))
		if host == "" || !strings.Contains(e.hosts, outline(host, '.')) {
			continue
		}
		// What follows an & may be the engine's own parameters.
		rest, _, _ := strings.Cut(u.Path+"?"+u.Query, "&")
		if strings.Contains(e.paths, pathOutline(host+u.Port+fold(rest))) {
			return true
		}
	}
	return false
}

// fold undoes what an engine may do to a query before it shows it again.
func fold(s string) string {
	s = strings.ToLower(norm.NFKD.String(html.UnescapeString(weburl.UnescapeAll(s))))
	return strings.ReplaceAll(strings.ReplaceAll(s, "。", "."), `\`, "/")
}

// outline keeps letters, digits and one kind of mark. Engines drop and add the
// rest, but put no mark for a space: "socket io" is not echoed as socket.io, nor
// "go.dev doc" as go.dev/doc.
func outline(s string, mark rune) string {
	var last rune
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r != mark || last == mark) {
			return -1
		}
		last = r
		return r
	}, s)
}

// pathOutline leaves out a path's final slash.
func pathOutline(s string) string {
	return strings.TrimSuffix(outline(strings.ReplaceAll(s, "/?", "?"), '/'), "/")
}
