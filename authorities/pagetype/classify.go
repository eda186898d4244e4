package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// classify judges a URL by the built-in rules. The query, the fragment and the
// path each have their say, since a server may ignore the first two.
func classify(t *abi.Target) matches {
	found := byQuery(t.Query)
	segments := splitPath(make([]string, 0, 16), t.Path)
	// A single-page application has its own path in the fragment.
	if route := strings.TrimPrefix(t.Fragment, "!"); strings.HasPrefix(route, "/") {
		route, _, _ = strings.Cut(route, "?")
		found = found.add(byPlace(t, splitPath(slices.Clone(segments), route))...)
	}
	found = found.add(byPlace(t, segments)...)
	if len(found) == 0 {
		return nil
	}
	// A host's name counts beside a page's, unless it only says where such pages are.
	found = found.add(byHost(strings.TrimSuffix(t.Host, t.Site)))
	return append(found[:1], slices.DeleteFunc(found[1:], func(m match) bool {
		return m.part == "host" && (m.pageType == account || m.pageType == login)
	})...)
}

// byPlace judges a URL by its host and path.
func byPlace(t *abi.Target, segments []string) (found matches) {
	if m, decided := byPlatform(t, segments); decided {
		return found.add(m)
	}
	subdomain := strings.TrimSuffix(t.Host, t.Site)
	found, reading := byPath(segments, hostSetting(subdomain, t.Site, len(segments)))
	if len(found) == 0 {
		found = found.add(byWayBack(t.Query, segments))
	}
	if reading || len(found) > 0 {
		return found
	}
	return found.add(bySection(segments, subdomain, t.Fragment))
}

// bySection judges a path that names no page, by its first segment and its host.
func bySection(segments []string, subdomain, fragment string) match {
	if len(segments) > 1 && isLanguage(segments[0]) {
		segments = segments[1:]
	}
	if len(segments) == 0 || len(segments) == 1 && isLanding(segments[0]) {
		return cmp.Or(byHost(subdomain), byHomePage(subdomain, fragment))
	}
	m := cmp.Or(byTop(segments), byHost(subdomain))
	// A signup's section, or an account's host, also holds pages that explain it.
	if (m.pageType == signup || m.pageType == account && m.part == "host") && explains(segments[len(segments)-1]) {
		return match{}
	}
	return m
}

// explains reports whether a last segment names an article or a notice.
func explains(segment string) bool {
	stem, _ := cutExtension(segment)
	name, _ := squeeze(stem)
	return isHeadline(stem) || isNotice(name)
}

func byTop(segments []string) match {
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
	return stem == "home" || stem == "index" || stem == "default" || stem == "app" || stem == "portal" || stem == "main" || isLanguage(segment)
}

// A setting is what the URL so far says about the names that follow.
type setting int

const (
	application setting = iota // names are pages
	catalogue                  // names are goods or stories, but one can sign up for them
	prose                      // names are subjects, but a script is still a page
	source                     // names are files and packages
)

// byPath returns the pages that the segments name, the last first, and whether
// they are in a part of the site that is for reading.
func byPath(segments []string, in setting) (all matches, reading bool) {
	var found match
	last := len(segments) - 1
	for last > 0 && isFiller(segments[last]) {
		last--
	}
	before := in // the setting of the previous segment: /questions/ask is a page
	for i, segment := range segments {
		stem, kind := cutExtension(segment)
		if in == source || kind == asset && i == len(segments)-1 && found.pageType != admin {
			return nil, true
		}
		pageType := segmentType(stem, kind, in, i >= last)
		if pageType == "" && i > 0 && before == application {
			pageType = pairType(segments[i-1], stem)
		}
		// Account pages hold the others: /login/account is still a login.
		if pageType != "" && (pageType != account || found.pageType == "") {
			all = slices.DeleteFunc(all, func(m match) bool { return m.pageType == account })
			found = match{pageType, "path", segment}
			all = matches{found}.add(all...)
		}
		before = in
		if next := settingBelow(stem, segments[i+1:]); next > in && (found.pageType == "" || found.pageType == account && stem == "help") {
			in, found, all = next, match{}, nil
		}
	}
	return all, in != application
}

func settingBelow(stem string, below []string) setting {
	switch {
	case len(below) == 0:
	case stem == "api" && below[0] == "auth": // where many frameworks keep their login
		return application
	case isDate(stem, below[0]):
		return prose
	}
	return settingAfter(stem)
}

func segmentType(stem string, kind fileKind, in setting, last bool) string {
	if pageType := specialPage(stem); pageType != "" {
		return pageType
	}
	switch {
	case in == application, stem == "wp-admin", in == catalogue && stem == "login":
		return nameType(stem, kind, last)
	case kind == script && !strings.Contains(stem, "."): // but PHP's manual has function.ftp-login.php
		return nameType(stem, page, true)
	case in == catalogue && nameType(stem, kind, last) == signup:
		return signup
	}
	return ""
}

// isFiller reports whether a segment at the end adds nothing to the one before it.
func isFiller(segment string) bool {
	stem, _ := cutExtension(segment)
	switch strings.TrimRight(stem, "0123456789-_") {
	case "", "index", "default", "new", "start", "form", "view", "show", "edit", "add", "step", "email", "confirm", "main", "free",
		"request", "user", "member", "customer", "personal", "individual", "basic", "input", "entry":
		return true
	}
	return isLanguage(segment)
}

// specialPage knows MediaWiki's pages, which lie among its articles.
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
	if suffix == "readthedocs.io" || suffix == "gitbook.io" || suffix == "github.io" || suffix == "gitlab.io" {
		return source // they serve only files
	}
	for label := range strings.SplitSeq(subdomain, ".") {
		switch label {
		case "docs", "doc", "documentation", "man", "manpages", "manual", "reference", "dictionary", "raw", "cdn", "registry",
			"devdocs", "apidocs", "apidoc":
			return prose
		case "api":
			if depth > 1 {
				return prose
			}
		case "developer", "developers", "learn", "help", "support", "kb", "blog", "wiki", "guides":
			if depth > 2 { // such sites have a login of their own, near the top
				return prose
			}
		}
	}
	return application
}

func byHost(subdomain string) match {
	for label := range strings.SplitSeq(subdomain, ".") {
		if pageType := labelType(strings.TrimRight(label, "0123456789")); pageType != "" {
			return match{pageType, "host", label}
		}
	}
	return match{}
}

// byHomePage knows the home pages that are a form, or that open one.
func byHomePage(subdomain, fragment string) match {
	for label := range strings.SplitSeq(subdomain, ".") {
		if isApplication(strings.TrimRight(label, "0123456789")) {
			return match{login, "host", label}
		}
	}
	if pageType := nameType(strings.ToLower(fragment), page, false); pageType == login || pageType == signup {
		return match{pageType, "fragment", fragment}
	}
	return match{}
}
