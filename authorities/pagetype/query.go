package main

import (
	"slices"
	"strings"
)

// byQuery puts the last parameter's type first.
func byQuery(query string) (found matches) {
	if query == "" {
		return nil
	}
	var client, grant bool
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		key = strings.ToLower(unescape(key))
		client = client || key == "client_id"
		grant = grant || key == "response_type" || key == "redirect_uri" || key == "scope"
		if pageType := parameterType(key, value); pageType != "" {
			// The value of any other parameter may be a secret.
			m := match{pageType, "query", key}
			if isRouter(key) {
				m.text = pair
			}
			found = matches{m}.add(found...)
		}
	}
	if client && grant {
		return matches{{oauthConsent, "query", "client_id"}}.add(found...)
	}
	return found
}

// byWayBack judges a URL that says where to go afterwards. That is no article,
// so a hint in its path is enough.
func byWayBack(query string, segments []string) match {
	for pair := range strings.SplitSeq(query, "&") {
		if key, value, _ := strings.Cut(pair, "="); value == "" || !isWayBack(strings.ToLower(key)) {
			continue
		}
		for _, segment := range slices.Backward(segments) {
			if pageType := gateType(segment); pageType != "" {
				return match{pageType, "path", segment}
			}
		}
		break
	}
	return match{}
}

// isWayBack reports whether a parameter says where to go after logging in.
func isWayBack(key string) bool {
	name, _ := squeeze(key)
	switch name {
	case "next", "continue", "destination", "service", "goto", "camefrom", "backurl", "callbackurl", "relaystate", "redir",
		"redirto", "rurl", "returl", "retpath", "backto", "back", "target", "referer", "referrer":
		return true
	}
	return strings.HasPrefix(name, "return") || strings.Contains(name, "redirect")
}

// gateType looks for a hint among the words of a segment.
func gateType(segment string) (pageType string) {
	for word := range strings.FieldsFuncSeq(segment, func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch {
		case strings.HasPrefix(word, "forgot"):
			return passwordReset
		case containsAny(word, []string{"signup", "register", "registration"}), word == "join":
			return signup
		case containsAny(word, []string{"login", "logon", "signin", "signon", "authenticat"}),
			slices.Contains([]string{"auth", "sso", "saml", "session", "sign", "enter"}, word), segment == "user":
			pageType = login
		}
	}
	return pageType
}

func parameterType(key, value string) string {
	switch key {
	case "samlrequest", "openid.mode", "memberful_endpoint", "showlogin", "login_challenge", "wtrealm", "show_login":
		return login
	case "create_account", "register", "signup", "createaccount", "registration", "sign_up":
		return signup
	case "forgot_password", "forgotpassword", "lostpassword", "lostpass", "forgot", "reset_password":
		return passwordReset
	case "add-to-cart", "add_to_cart":
		return cart
	case "replytocom":
		return comment
	}
	if key == "login" || key == "signin" {
		if value == "" || value == "1" || value == "true" || value == "yes" {
			return login
		}
	}
	if value == "" && strings.Contains(key, "/") { // XenForo: index.php?login/
		return pathType(key)
	}
	if key == "q" && strings.HasPrefix(value, "user/") || isRouter(key) { // Drupal's router is others' search
		return routeType(key, strings.ToLower(unescape(value)))
	}
	return ""
}

// routeType returns the type of the page that a router's value chooses.
func routeType(key, value string) string {
	value, _, _ = strings.Cut(value, ";")
	switch key {
	case "title":
		return specialPage(value)
	case "action", "veaction", "do":
		if value == "edit" || value == "editsource" || value == "submit" {
			return wikiEdit
		}
	}
	// PrestaShop, Miva, Joomla and Simple Machines have names of their own.
	switch key + "=" + value {
	case "controller=authentication", "screen=logn":
		return login
	case "screen=acnt", "screen=acad":
		return signup
	case "controller=password", "view=reset", "action=reminder":
		return passwordReset
	case "controller=order":
		return checkout
	}
	if value == "profile" {
		return "" // on a forum it is someone else's, and public
	}
	return pathType(value)
}

func pathType(path string) string {
	if found, _ := byPath(splitPath(nil, path), application); len(found) > 0 {
		return found[0].pageType
	}
	return ""
}

// isRouter reports whether a parameter's value chooses the page.
func isRouter(key string) bool {
	switch key {
	case "action", "veaction", "act", "do", "mode", "op", "cmd", "task", "view", "route", "controller", "page", "main_page",
		"module", "mod", "section", "screen", "dispatch", "flow", "title", "pagename", "p", "content", "subtab", "show", "a", "m",
		"go", "fuseaction", "modal", "form", "option", "tab", "step", "rt", "ubb", "pg", "pid", "func", "function", "fn", "cl",
		"r", "_a", "target", "area", "sub", "sec", "seite", "pagina", "sayfa", "accion", "acao", "type", "layout", "template",
		"c", "ac":
		return true
	}
	return false
}
