package main

import (
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// classify judges a URL by the built-in rules, the most telling part first.
func classify(t *abi.Target) match {
	segments := splitPath(make([]string, 0, 16), t.Path)
	if route := strings.TrimPrefix(t.Fragment, "!"); strings.HasPrefix(route, "/") {
		route, _, _ = strings.Cut(route, "?")
		segments = splitPath(segments, route) // a single-page application's own path
	}
	if m := byQuery(t.Query); m.pageType != "" {
		return m
	}
	if m, decided := byPlatform(t, segments); decided {
		return m
	}
	subdomain := strings.TrimSuffix(t.Host, t.Site)
	m, reading := byPath(segments, hostSetting(subdomain, t.Site, len(segments)))
	if m.pageType == "" {
		m = byWayBack(t.Query, segments)
	}
	if reading || m.pageType != "" {
		return m
	}
	if len(segments) > 1 && isLanguage(segments[0]) {
		segments = segments[1:]
	}
	if m := byTop(segments); m.pageType != "" {
		return m
	}
	return byHost(subdomain, len(segments) == 0 || len(segments) == 1 && isLanding(segments[0]))
}

func byTop(segments []string) match {
	if len(segments) == 0 {
		return match{}
	}
	stem, _ := cutExtension(segments[0])
	if pageType, below := topName(stem); pageType != "" && (below || len(segments) == 1) {
		return match{pageType, "path", segments[0]}
	}
	return match{}
}

// isLanguage reports whether a segment looks like en or pt-br.
func isLanguage(segment string) bool {
	return (len(segment) == 2 || len(segment) == 5 && isSeparator(segment[2])) && !isDigit(segment[1])
}

func isLanding(segment string) bool {
	stem, _ := cutExtension(segment)
	return stem == "home" || stem == "index" || stem == "default" || stem == "app" || isLanguage(segment)
}

// A setting is what the URL so far says about the names that follow.
type setting int

const (
	application setting = iota // names are pages
	catalogue                  // names are goods or stories, but one can sign up for them
	prose                      // names are subjects, but a script is still a page
	source                     // names are files and packages
)

// byPath returns the last page that the segments name, and whether they are in
// a part of the site that is for reading.
func byPath(segments []string, in setting) (found match, reading bool) {
	before := in // the setting of the previous segment: /questions/ask is a page
	for i, segment := range segments {
		stem, kind := cutExtension(segment)
		last := i == len(segments)-1
		if in == source || kind == asset && last && found.pageType != admin {
			return match{}, true
		}
		pageType := segmentType(stem, kind, in, last || i == len(segments)-2 && isFiller(segments[i+1]))
		if pageType == "" && i > 0 && before == application {
			pageType = pairType(segments[i-1], stem)
		}
		// Account pages hold the others: /login/account is still a login.
		if pageType != "" && (pageType != account || found.pageType == "") {
			found = match{pageType, "path", segment}
		}
		before = in
		if stem == "api" && !last && segments[i+1] == "auth" {
			continue // where many frameworks keep their login
		}
		if next := settingAfter(stem); next > in && (found.pageType == "" || found.pageType == account && stem == "help") {
			in, found = next, match{}
		}
	}
	return found, in != application
}

func segmentType(stem string, kind fileKind, in setting, last bool) string {
	if pageType := specialPage(stem); pageType != "" {
		return pageType
	}
	if in == prose && kind != script && stem != "wp-admin" {
		return ""
	}
	pageType := nameType(stem, kind, last)
	if in == catalogue && kind != script && pageType != signup {
		return ""
	}
	return pageType
}

// isFiller reports whether a last segment adds nothing to the one before it.
func isFiller(segment string) bool {
	switch stem, _ := cutExtension(segment); stem {
	case "index", "default", "new", "start", "form", "view", "show", "edit", "add", "step1", "email", "confirm":
		return true
	}
	return isLanguage(segment)
}

// specialPage knows MediaWiki's pages, which lie among its articles.
//
//nolint:misspell // not all English
func specialPage(title string) string {
	space, name, _ := strings.Cut(title, ":")
	switch space {
	case "special", "spezial", "spécial", "especial", "speciale", "speciaal", "specjalna", "служебная", "特別", "特殊":
		name, _, _ = strings.Cut(name, "/")
		return nameType(name, page, true)
	}
	return ""
}

func hostSetting(subdomain, site string, depth int) setting {
	_, suffix, _ := strings.Cut(site, ".")
	if suffix == "readthedocs.io" || suffix == "gitbook.io" || suffix == "github.io" {
		return source // they serve only files
	}
	for label := range strings.SplitSeq(subdomain, ".") {
		switch label {
		case "docs", "doc", "documentation", "api", "man", "manpages", "manual", "reference", "dictionary", "raw", "cdn", "registry":
			return prose
		case "developer", "developers", "learn", "help", "support", "kb", "blog", "wiki", "guides":
			if depth > 2 { // such sites have a login of their own, near the top
				return prose
			}
		}
	}
	return application
}

func byHost(subdomain string, frontDoor bool) match {
	for label := range strings.SplitSeq(subdomain, ".") {
		if pageType := labelType(strings.TrimRight(label, "0123456789"), frontDoor); pageType != "" {
			return match{pageType, "host", label}
		}
	}
	return match{}
}
