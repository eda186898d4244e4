// Package provenance remembers which links a run has been shown, so that an
// agent can be held to them. A URL that the agent made up, or a known one with
// data appended, is how a hijacked agent sends secrets out.
//
// The store holds hashes of links, never the links.
package provenance

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/links"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/weburl"
)

// lifetime is how long a run remembers a link.
const lifetime = 24 * time.Hour

// maxAncestors bounds the runs that one check reads.
const maxAncestors = 8

// From says who showed a text to the agent.
type From string

// The origins of a text.
const (
	User   From = "user"
	Search From = "search"
	Page   From = "page"
)

// userLink is the one source of a URL that can hold none of the agent's words.
const userLink = "a link from the user"

var errNoRun = errors.New("provenance is kept by run, and no run id was given")

// A Sighting is a text that a run was shown.
type Sighting struct {
	Run  string
	From From
	Text string
	// Query is what the agent searched for or asked. Links that echo it do not count.
	Query string
	// Page is where the text came from, or nil. With it, relative links count,
	// but no link does unless the run has [Opened] the page.
	Page *weburl.URL
}

// Record remembers the links in a sighting, and the sites that a user named. It
// returns how many there were.
func Record(ctx context.Context, store cache.Store, s Sighting) (int, error) {
	if s.Run == "" {
		return 0, errNoRun
	}
	if s.From == Page && s.Page != nil {
		if opened, err := record.Get[bool](ctx, store, openedKey(s.Run, s.Page)); !opened {
			return 0, err
		}
		source, err := Source(ctx, store, s.Run, s.Page, false)
		if err != nil {
			return 0, err
		}
		// A page can echo its own URL, as a site's search and error pages do.
		if source != userLink {
			s.Query += " " + s.Page.Path + " " + s.Page.Query
		}
	}
	found := s.links()
	byKey := map[string][]string{}
	for _, link := range found {
		for _, u := range link.Readings() {
			key := seenKey(s.Run, s.From, u)
			byKey[key] = append(byKey[key], hashesOf(link, u)...)
		}
	}
	for key, hashes := range byKey {
		if err := remember(ctx, store, key, s.pageName(), hashes); err != nil {
			return 0, err
		}
	}
	return len(found), nil
}

func (s Sighting) links() []links.Link {
	if s.From == User {
		return links.Shared(s.Text)
	}
	query := newEcho(s.Query)
	return slices.DeleteFunc(links.Find(s.Text, s.Page), func(link links.Link) bool {
		return link.Site || slices.ContainsFunc(link.Readings(), query.repeatedBy)
	})
}

// pageName leaves out the query, which is long and may hold secrets.
func (s Sighting) pageName() string {
	if s.Page == nil {
		return ""
	}
	const longest = 200
	name := s.Page.Target(weburl.SendPath, "", "").URL
	return name[:min(len(name), longest)]
}

// Opened notes that a run was allowed to read a page, so that its links can count.
func Opened(ctx context.Context, store cache.Store, run string, page *weburl.URL) error {
	_, err := record.Update(ctx, store, openedKey(run, page), func(opened *bool) (record.Keep, error) {
		*opened = true
		return record.Keep{TTL: lifetime}, nil
	})
	return err
}

// Inherit lets run open what parent may, now and later. Nothing flows back.
func Inherit(ctx context.Context, store cache.Store, run, parent string) error {
	if run == "" || parent == "" {
		return errNoRun
	}
	above, err := record.Get[seen](ctx, store, seenKey(parent, User, nil))
	if err != nil {
		return err
	}
	_, err = record.Update(ctx, store, seenKey(run, User, nil), func(s *seen) (record.Keep, error) {
		line := slices.Concat([]string{parent}, above.Ancestors)
		s.Ancestors = line[:min(len(line), maxAncestors)]
		return record.Keep{TTL: lifetime}, nil
	})
	return err
}

// Source says in words how a run came by u. It returns "" if the run has not
// been shown u. Links on pages count only if withPages is set. It reads the
// store once, or twice for a run that inherits.
func Source(ctx context.Context, store cache.Store, run string, u *weburl.URL, withPages bool) (string, error) {
	if run == "" {
		return "", nil
	}
	origins := []From{User, Search}
	if withPages {
		origins = append(origins, Page)
	}
	source, ancestors, err := lookUp(ctx, store, []string{run}, origins, u)
	if source == "" && len(ancestors) > 0 {
		source, _, err = lookUp(ctx, store, ancestors, origins, u)
	}
	return source, err
}

func lookUp(ctx context.Context, store cache.Store, runs []string, origins []From, u *weburl.URL) (source string, ancestors []string, err error) {
	var keys []string
	for _, run := range runs {
		for _, from := range origins {
			keys = append(keys, seenKey(run, from, u))
		}
	}
	values, err := store.Get(ctx, keys...)
	if err != nil {
		return "", nil, err
	}
	asLink, asSite := linkHashesFor(u), siteHashesFor(u)
	for i, value := range values {
		s, err := record.Decode[seen](value)
		if err != nil {
			return "", nil, err
		}
		if b, ok := s.find(asLink); ok {
			return describe(origins[i%len(origins)], b.Page), nil, nil
		}
		if _, ok := s.find(asSite); ok {
			return "a site that the user named", nil, nil
		}
		ancestors = append(ancestors, s.Ancestors...)
	}
	return "", ancestors, nil
}

func describe(from From, page string) string {
	switch {
	case from == User:
		return userLink
	case from == Search:
		return "a search result"
	case page == "":
		return "a link on a page"
	}
	return "a link on " + page
}
