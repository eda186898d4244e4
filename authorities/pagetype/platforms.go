package main

import (
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// byPlatform judges sites on which people choose the names in a path, so that
// github.com/actions/checkout is no checkout.
func byPlatform(t *abi.Target, segments []string) (m match, decided bool) {
	switch t.Site {
	case "github.com", "gitlab.com", "codeberg.org", "bitbucket.org", "gitee.com", "huggingface.co", "sr.ht":
		if len(segments) < 2 || isForgePage(segments[0]) || strings.HasPrefix(t.Host, "docs.") {
			return match{}, false
		}
		return byRepository(segments), true
	case "go.dev", "docs.rs", "unpkg.com", "jsdelivr.net", "esm.sh", "golang.org", "pythonhosted.org", "googlesource.com",
		"raw.githubusercontent.com", "gist.githubusercontent.com", "doi.org", "deepwiki.com", "hexdocs.pm", "javadoc.io",
		"metacpan.org", "devdocs.io", "cppreference.com", "brew.sh":
		return match{}, true
	case "paypal.com":
		if len(segments) == 2 && segments[1] == "webscr" {
			return match{checkout, "path", segments[1]}, true
		}
	case "facebook.com":
		if t.Path == "/r.php" {
			return match{signup, "path", segments[0]}, true
		}
		return match{}, t.Path == "/profile.php" // someone else's
	case "reddit.com":
		if len(segments) == 3 && segments[2] == "submit" {
			return match{postCreate, "path", segments[2]}, true
		}
	case "medium.com", "dev.to":
		return match{}, len(segments) > 1 && segments[0] != "m" && segments[0] != "me" && !isForgePage(segments[0])
	}
	switch t.Host {
	case "web.archive.org", "r.jina.ai":
		return match{}, true
	case "buy.stripe.com", "pay.shopify.com":
		return match{checkout, "host", t.Host}, true
	}
	if len(segments) == 3 && segments[0] == "hc" && segments[2] == "signin" { // Zendesk
		return match{login, "path", segments[2]}, true
	}
	if len(segments) > 0 && segments[0] == ".well-known" {
		if len(segments) > 1 && segments[1] == "change-password" {
			m = match{account, "path", segments[1]}
		}
		return m, true
	}
	return match{}, false
}

// isForgePage reports whether a first segment is the site's own, not an owner's name.
func isForgePage(first string) bool {
	switch first {
	case "login", "signup", "join", "auth", "oauth", "sessions", "settings", "account", "user", "users", "-", "password_reset", "site":
		return true
	}
	return false
}

// byRepository judges what follows /owner/repository, or GitLab's /group/project/-.
func byRepository(segments []string) match {
	rest := segments[2:]
	for i, segment := range rest {
		if settingAfter(segment) == source {
			break
		}
		if segment == "-" {
			rest = rest[i+1:]
			break
		}
	}
	if len(rest) == 0 {
		return match{}
	}
	verb, last := rest[0], rest[len(rest)-1]
	switch verb {
	case "edit", "_edit", "delete", "_delete":
		return match{wikiEdit, "path", verb}
	case "new", "_new":
		return match{postCreate, "path", verb}
	case "upload", "_upload":
		return match{upload, "path", verb}
	case "settings":
		return match{admin, "path", verb}
	case "wiki", "wikis":
		if last == "_edit" || last == "_new" || last == "edit" && len(rest) > 2 {
			return match{wikiEdit, "path", last}
		}
	case "issues", "discussions", "pull", "merge_requests", "releases":
		if len(rest) > 1 && rest[1] == "new" {
			return match{postCreate, "path", verb + "/new"}
		}
	}
	return match{}
}
