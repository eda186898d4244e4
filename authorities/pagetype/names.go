package main

import (
	"cmp"
	"strings"
)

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
	if pageType := paddedName(name, maxWords-1); pageType != "" || words == maxWords && kind != script {
		return pageType
	}
	return compoundName(name, kind)
}

// paddedName knows a page's name amid at most so many words of padding, as in
// new-customer-registration-form.
func paddedName(name string, most int) string {
	if most == 0 || name == "" {
		return ""
	}
	for _, word := range padding {
		var core string
		switch n := len(name) - len(word); {
		case n < 3:
			continue
		case name[0] == word[0] && name[:len(word)] == word:
			core = name[len(word):]
		case name[n] == word[0] && name[n:] == word:
			core = name[:n]
		default:
			continue
		}
		// Not the other types: a student-account is a product, and a user-upload a file.
		switch pageType := cmp.Or(plainName(core), finalName(core), paddedName(core, most-1)); pageType {
		case login, signup, cart, checkout:
			return pageType
		}
	}
	return ""
}

// compoundName knows short names that begin or end with a page's own, such as
// dealer-login and signup-step-two. A script's may have it anywhere.
func compoundName(name string, kind fileKind) (pageType string) {
	has := func(word string) bool {
		return strings.HasPrefix(name, word) || strings.HasSuffix(name, word) || kind == script && strings.Contains(name, word)
	}
	switch {
	case has("signup"), has("createaccount"):
		pageType = signup
	case has("login"), has("logon"), has("signin"):
		pageType = login
	case kind != script:
	case has("forgot"), has("remind"), name == "password":
		pageType = passwordReset
	case has("register") && !has("registered"), has("registration"), has("newuser"), has("cadastr"), strings.HasPrefix(name, "join"):
		pageType = signup
	case has("checkout"):
		pageType = checkout
	}
	if pageType == "" || containsAny(name, headlineWords) {
		return ""
	}
	return pageType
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
	case "user", "users", "account", "accounts", "member", "members", "customer", "customers", "auth", "login", "profile",
		"konto", "usuario", "usuarios", "cliente", "clientes", "kunde", "kunden", "client", "clients", "compte", "cuenta",
		"conta", "membre", "membres", "uye", "membership", "identity", "my", "myaccount", "my-account":
		switch stem {
		case "new", "create", "add", "nuevo", "novo", "alta", "neu", "nouveau", "creation", "yeni", "join", "agreement",
			"register":
			if (previous == "auth" || previous == "login") && (stem == "new" || stem == "create") {
				return login
			}
			return signup
		case "password", "reset", "recover", "recovery", "remind", "lost", "reissue", "restore", "reminder", "pass", "passwd",
			"pwd", "retrieve", "resend", "sendpass", "recuperar", "senha", "passwort":
			return passwordReset
		case "enter", "authentication", "authorization", "session", "sessions", "access", "identify", "identification", "connect",
			"auth":
			return login
		case "edit", "delete", "remove", "close", "cancel", "destroy", "security", "update", "profile", "editar", "information",
			"details":
			return account
		}
	case "session", "sessions", "user_session", "user_sessions", "saml", "saml2", "sso":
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
	case "sign", "log":
		switch stem {
		case "up":
			return signup
		case "in":
			return login
		}
	case "edit", "change", "manage", "security":
		if stem == "password" {
			return account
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
	if stem == "edit" && isNumber(previous) {
		return wikiEdit
	}
	return ""
}
