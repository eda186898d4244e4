package host

import (
	"iter"
	"strings"

	"github.com/belay/belay/host/internal/links"
	"github.com/belay/belay/host/internal/weburl"
)

// A Citation is a link in an agent's answer.
type Citation struct {
	// URL has its secrets masked.
	URL string `json:"url"`
	// Opened reports that the agent was allowed to open it.
	Opened bool `json:"opened"`
}

// Citations finds the links in an answer, and looks each up in the events of
// the run that wrote it. A fragment or a final slash makes no difference.
func Citations(answer string, events iter.Seq2[Event, error]) ([]Citation, error) {
	opened := map[string]bool{}
	for e, err := range events {
		if err != nil {
			return nil, err
		}
		if u, err := weburl.Parse(e.URL); err == nil && e.Kind == EventDecision && e.Outcome == Allow {
			opened[pageOf(u)] = true
		}
	}
	var citations []Citation
	for _, link := range links.Find(answer, nil) {
		if !link.Site {
			citations = append(citations, cite(link, opened))
		}
	}
	return citations, nil
}

// cite gives the reading of a link that was opened, or else the longest.
func cite(link links.Link, opened map[string]bool) (c Citation) {
	for _, u := range link.Readings() {
		if !c.Opened || opened[pageOf(u)] {
			c = Citation{URL: u.Masked(), Opened: opened[pageOf(u)]}
		}
	}
	return c
}

// pageOf names a page by what the log keeps of it, whatever the scheme.
func pageOf(u *weburl.URL) string {
	t := u.Target(weburl.SendURL, "", "")
	return u.HostPort() + weburl.NormalEscapes(strings.TrimSuffix(t.Path, "/")+"?"+t.Query)
}
