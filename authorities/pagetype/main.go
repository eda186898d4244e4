// Command pagetype is the offline authority that restricts pages meant for
// people, such as a login or a checkout, judging by the URL's text alone.
package main

import (
	"slices"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

var authority = sdk.Authority{Describe: describe, Check: check}

func init() { sdk.Register(authority) }

func main() {}

// The page types.
const (
	login         = "login"
	signup        = "signup"
	passwordReset = "password_reset"
	account       = "account"
	cart          = "cart"
	checkout      = "checkout"
	upload        = "upload"
	postCreate    = "post_create"
	comment       = "comment"
	subscribe     = "subscribe"
	wikiEdit      = "wiki_edit"
	admin         = "admin"
	oauthConsent  = "oauth_consent"
	write         = "write"
)

const methodology = "Matches host labels, path segments and query parameters against the names that common platforms and " +
	"languages give to pages for people. Documentation, articles, help pages and source files pass. Any method that writes " +
	"is restricted. It never sees the page, so it misses a form whose URL does not name it."

func describe(raw abi.JSON) (abi.Info, error) {
	s, err := parseSettings(raw)
	types := []string{
		login, signup, passwordReset, account, cart, checkout, upload,
		postCreate, comment, subscribe, wikiEdit, admin, oauthConsent, write,
	}
	for _, p := range s.restrict {
		if !slices.Contains(types, p.pageType) {
			types = append(types, p.pageType)
		}
	}
	return abi.Info{Name: "pagetype", Version: "1.0.0", Methodology: methodology, PageTypes: types}, err
}

// A match is the part of a request that gave its page type away. The zero match
// is an ordinary page.
type match struct {
	pageType string
	part     string // the signal's name
	text     string
}

func check(call *sdk.Call) (abi.Result, error) {
	s, err := currentSettings(call.Settings)
	if err != nil {
		return abi.Result{}, err
	}
	t := &call.Target
	m := s.restricted(t)
	exemption, exempt := s.exemption(t)
	if exempt {
		m = match{}
	} else if m.pageType == "" {
		m = classify(t)
	}
	// Only an exemption that names the method lets a write pass.
	if m.pageType == "" && writes(t.Method) && exemption.method == "" {
		m = match{write, "method", t.Method}
	}
	switch {
	case m.pageType != "":
		return m.result(), nil
	case exempt:
		return abi.Result{Verdict: abi.Safe, Confidence: 1, Reason: "the settings exempt " + exemption.text}, nil
	}
	return abi.Result{Verdict: abi.Safe, Confidence: 0.9, Reason: "nothing in the URL marks a page for people"}, nil
}

func writes(method string) bool {
	return method != "" && method != "GET" && method != "HEAD" && method != "OPTIONS"
}

func (m match) result() abi.Result {
	text := abi.Quote(m.text)
	r := abi.Result{
		Verdict: abi.Restricted, PageType: m.pageType, Confidence: 0.9,
		Reason:  string(text) + " in the " + m.part + " marks the page as " + m.pageType,
		Signals: []abi.Signal{{Name: m.part, Score: 1, Weight: 1, Value: text}},
	}
	switch m.part {
	case "method":
		r.Confidence, r.Reason = 1, "the method "+m.text+" can change something on the site"
	case "settings":
		r.Confidence = 1
	case "host":
		r.Confidence = 0.7
	}
	return r
}
