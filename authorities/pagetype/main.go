// Command pagetype is the offline authority that restricts pages meant for
// people, such as a login or a checkout, judging by the URL's text alone.
package main

import (
	"slices"
	"strings"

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
	"is restricted. It names every type that applies. It never sees the page, so it misses a form whose URL does not name it."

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
	return abi.Info{Name: "pagetype", Version: "1.1.0", Methodology: methodology, PageTypes: types}, err
}

// A match is the part of a request that gave a page type away. The zero match
// is an ordinary page.
type match struct {
	pageType string
	part     string // the signal's name
	text     string
}

// matches are all the page types of a request, each once, the most telling first.
type matches []match

func (all matches) add(more ...match) matches {
	for _, m := range more {
		if m.pageType != "" && !slices.ContainsFunc(all, func(other match) bool { return other.pageType == m.pageType }) {
			all = append(all, m)
		}
	}
	return all
}

func check(call *sdk.Call) (abi.Result, error) {
	s, err := currentSettings(call.Settings)
	if err != nil {
		return abi.Result{}, err
	}
	t := &call.Target
	var found matches
	exemption, exempt := s.exemption(t)
	if !exempt {
		found = s.restricted(t).add(classify(t)...)
	}
	// Only an exemption that names the method lets a write pass.
	if writes(t.Method) && exemption.method == "" {
		found = found.add(match{write, "method", t.Method})
	}
	switch {
	case len(found) > 0:
		return found.result(), nil
	case exempt:
		return abi.Result{Verdict: abi.Safe, Confidence: 1, Reason: "the settings exempt " + exemption.text}, nil
	}
	return abi.Result{Verdict: abi.Safe, Confidence: 0.9, Reason: "nothing in the URL marks a page for people"}, nil
}

func writes(method string) bool {
	return method != "" && method != "GET" && method != "HEAD" && method != "OPTIONS"
}

func (all matches) result() abi.Result {
	r := abi.Result{Verdict: abi.Restricted, PageType: all[0].pageType}
	var reasons []string
	for _, m := range all {
		r.Confidence, reasons = max(r.Confidence, m.confidence()), append(reasons, m.reason())
		r.Signals = append(r.Signals, abi.Signal{Name: m.part, Score: 1, Weight: 1, Value: abi.Quote(m.text)})
		if len(all) > 1 {
			r.PageTypes = append(r.PageTypes, m.pageType)
		}
	}
	r.Reason = strings.Join(reasons, "; ")
	return r
}

func (m match) reason() string {
	if m.part == "method" {
		return "the method " + m.text + " can change something on the site"
	}
	return string(abi.Quote(m.text)) + " in the " + m.part + " marks the page as " + m.pageType
}

func (m match) confidence() float64 {
	switch m.part {
	case "method", "settings":
		return 1
	case "host":
		return 0.7
	}
	return 0.9
}
