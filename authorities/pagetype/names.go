package main

import "strings"

// A longer name, or one of more words, is a headline and not a page's name.
const (
	maxName  = 48
	maxWords = 4
)

// nameType returns the type of the page that a segment names. Only plain names
// count in the middle of a path.
func nameType(stem string, kind fileKind, last bool) string {
	if len(stem) < 3 || len(stem) > maxName {
		return ""
	}
	name, words := squeeze(stem)
	if words > maxWords {
		return ""
	}
	if pageType := plainName(name); pageType != "" || !last && kind != script {
		return pageType
	}
	if pageType := finalName(name); pageType != "" {
		return pageType
	}
	if pageType := passwordPage(name); pageType != "" {
		return pageType
	}
	core := trimPadding(name)
	if core == "register" || core == "registration" || core == "join" {
		return signup
	}
	if pageType := plainName(core); pageType != "" || words > 3 {
		return pageType
	}
	return compoundName(name, kind)
}

// compoundName knows short names that begin or end with a page's own, such as
// dealer-login and signup-step-two. A script's may have it anywhere.
func compoundName(name string, kind fileKind) (pageType string) {
	has := func(word string) bool {
		return strings.HasPrefix(name, word) || strings.HasSuffix(name, word) || kind == script && strings.Contains(name, word)
	}
	switch {
	case has("signup"), has("createaccount"), strings.HasPrefix(name, "register") && !has("registered") && !has("registering"):
		pageType = signup
	case has("login"), has("logon"), has("signin") && !strings.Contains(name, "signing"):
		pageType = login
	case kind == script && (has("forgot") || has("remind")):
		pageType = passwordReset
	}
	if pageType == "" || containsAny(name, headlineWords) {
		return ""
	}
	return pageType
}

// Words that sites put around a page's name, as in customer-login-form.
var (
	prefixes = []string{
		"account", "admin", "app", "auth", "client", "customers", "customer", "email", "employee", "guest", "members", "member",
		"my", "new", "online", "partner", "patient", "portal", "secure", "site", "sso", "student", "users", "user", "web",
	}
	suffixes = []string{"account", "controller", "form", "landing", "now", "online", "page", "portal", "register", "screen", "step", "user", "view"}
)

func trimPadding(name string) string {
	for _, prefix := range prefixes {
		if len(name) > len(prefix) && name[0] == prefix[0] && strings.HasPrefix(name, prefix) {
			name = name[len(prefix):]
			break
		}
	}
	for _, suffix := range suffixes {
		if n := len(name) - len(suffix); n > 0 && name[n] == suffix[0] && name[n:] == suffix {
			return name[:n]
		}
	}
	return name
}

// passwordPage knows names that join "password" to what is done with it.
func passwordPage(name string) string {
	if len(name) < 7 || !containsAny(name, passwordWords) || containsAny(name, headlineWords) {
		return ""
	}
	switch {
	case containsAny(name, forgettingWords):
		return passwordReset
	case containsAny(name, changingWords):
		return account
	}
	return ""
}

func containsAny(s string, words []string) bool {
	for _, word := range words {
		if strings.Contains(s, word) {
			return true
		}
	}
	return false
}

// pairType knows segments that name a page only after a certain other.
func pairType(previous, stem string) string {
	switch previous {
	case "user", "users", "account", "accounts", "member", "members", "customer", "customers", "auth", "login", "profile", "konto":
		switch stem {
		case "new", "create":
			if previous == "auth" || previous == "login" {
				return login
			}
			return signup
		case "password", "reset", "recover", "recovery", "remind", "lost", "reissue", "restore", "reminder":
			return passwordReset
		case "enter", "authentication", "authorization":
			return login
		case "edit", "delete", "remove", "close", "cancel", "destroy", "security", "update":
			return account
		}
	case "session", "sessions", "usersessions", "user_sessions", "saml", "saml2", "sso":
		if stem == "new" || stem == "create" || stem == "init" {
			return login
		}
	case "password", "passwords":
		switch stem {
		case "new", "reset", "email", "recover", "recovery", "request", "remind":
			return passwordReset
		case "change", "edit", "update":
			return account
		}
	case "oauth", "oauth2", "o", "connect", "openid-connect":
		if stem == "authorize" || stem == "auth" || stem == "consent" || stem == "authenticate" {
			return oauthConsent
		}
	case "post", "posts", "topic", "topics", "threads", "issues", "questions", "discussions", "articles", "intent", "compose":
		if stem == "new" || stem == "create" || stem == "ask" || stem == "tweet" || stem == "post" {
			return postCreate
		}
	case "gp":
		if stem == "buy" {
			return checkout
		}
	case "comment", "comments":
		if stem == "new" || stem == "add" || stem == "reply" || stem == "create" {
			return comment
		}
	}
	if stem == "edit" && strings.Trim(previous, "0123456789") == "" {
		return wikiEdit
	}
	return ""
}
