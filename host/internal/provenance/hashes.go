package provenance

import (
	"strings"

	"github.com/belay/belay/host/internal/links"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/state"
	"github.com/belay/belay/host/internal/weburl"
)

// A mark is the hash by which a link or a site is remembered. A URL has
// provenance if a mark for it equals a mark of something that the run has seen.
//
// Every liberty that an agent may take with a link is a way to spell data in
// it, so there are only three: dropping the fragment, a final slash, and https
// for http.

// marksOf returns what to remember of u, which is one reading of link.
func marksOf(link links.Link, u *weburl.URL) []string {
	if link.Site {
		return []string{siteMark(u.Host, u.Port)}
	}
	scheme := u.Scheme
	if link.Bare {
		scheme = "http" // which opens both
	}
	marks := []string{linkMark(scheme, u, "")}
	if u.Fragment != "" {
		marks = append(marks, linkMark(scheme, u, u.Fragment))
	}
	return marks
}

// linkMarksFor returns the marks of the links that open u. The fragment counts,
// because a page's scripts can read it.
func linkMarksFor(u *weburl.URL) []string {
	return []string{linkMark(u.Scheme, u, u.Fragment), linkMark("http", u, u.Fragment)}
}

// siteMarksFor returns the marks of the names that open u: its host, and each
// parent as far as the registrable domain.
func siteMarksFor(u *weburl.URL) []string {
	host, site := u.Host, u.Site()
	marks := []string{siteMark(host, u.Port)}
	for host != site {
		_, host, _ = strings.Cut(host, ".")
		marks = append(marks, siteMark(host, u.Port))
	}
	return marks
}

func linkMark(scheme string, u *weburl.URL, fragment string) string {
	return record.Hash(scheme, pageMark(u), fragment)
}

// pageMark is the same for every spelling that one link opens.
func pageMark(u *weburl.URL) string {
	return record.Hash(u.Userinfo, u.HostPort(), strings.TrimSuffix(u.Path, "/"), u.Query)
}

func siteMark(host, port string) string { return record.Hash("site", host, port) }

// shelfKey spreads a run's search results and page links over sixteen records
// each, so that a check reads little and a long page takes few writes. What the
// user said has a record to itself, where no page can push it out.
func shelfKey(run string, from From, u *weburl.URL) string {
	key := state.SeenKey(run, string(from))
	if from == User {
		return key
	}
	return key + "/" + pageMark(u)[:1]
}

func openedKey(run string, page *weburl.URL) string {
	return state.SeenKey(run, "opened/"+pageMark(page))
}
