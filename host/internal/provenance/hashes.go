package provenance

import (
	"strings"

	"github.com/belay/belay/host/internal/links"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/state"
	"github.com/belay/belay/host/internal/weburl"
)

// A link or a site is remembered by its hash. A URL has provenance if a hash for
// it equals a hash of something that the run has seen.
//
// Every liberty that an agent may take with a link is a way to spell data in
// it, so there are only three: dropping the fragment, a final slash, and https
// for http.

// hashesOf returns what to remember of u, which is one reading of link.
func hashesOf(link links.Link, u *weburl.URL) []string {
	if link.Site {
		return []string{siteHash(u.Host, u.Port)}
	}
	scheme := u.Scheme
	if link.Bare {
		scheme = "http" // which opens both
	}
	hashes := []string{linkHash(scheme, u, "")}
	if u.Fragment != "" {
		hashes = append(hashes, linkHash(scheme, u, u.Fragment))
	}
	return hashes
}

// linkHashesFor returns the hashes of the links that open u. The fragment counts,
// because a page's scripts can read it.
func linkHashesFor(u *weburl.URL) []string {
	return []string{linkHash(u.Scheme, u, u.Fragment), linkHash("http", u, u.Fragment)}
}

// siteHashesFor returns the hashes of the names that open u: its host, and each
// parent as far as the registrable domain.
func siteHashesFor(u *weburl.URL) []string {
	host, site := u.Host, u.Site()
	hashes := []string{siteHash(host, u.Port)}
	for host != site {
		_, host, _ = strings.Cut(host, ".")
		hashes = append(hashes, siteHash(host, u.Port))
	}
	return hashes
}

func linkHash(scheme string, u *weburl.URL, fragment string) string {
	return record.Hash(scheme, pageHash(u), fragment)
}

// pageHash is the same for every spelling that one link opens.
func pageHash(u *weburl.URL) string {
	return record.Hash(u.Userinfo, u.HostPort(), strings.TrimSuffix(u.Path, "/"), u.Query)
}

func siteHash(host, port string) string { return record.Hash("site", host, port) }

// seenKey spreads a run's search results and page links over sixteen records
// each, so that a check reads little and a long page takes few writes. What the
// user said has a record to itself, where no page can push it out.
func seenKey(run string, from From, u *weburl.URL) string {
	key := state.SeenKey(run, string(from))
	if from == User {
		return key
	}
	return key + "/" + pageHash(u)[:1]
}

func openedKey(run string, page *weburl.URL) string {
	return state.SeenKey(run, "opened/"+pageHash(page))
}
