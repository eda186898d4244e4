// Agentallowlist asks AI Agent Allowlist which pages are meant for people only.
package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

// The page types whose side the vendor documents. It has more.
var (
	deniedTypes  = []string{"cart", "checkout", "comment", "login", "password_reset", "post_create", "signup", "subscribe", "upload", "wiki_edit"}
	allowedTypes = []string{"about", "blog", "careers", "contact", "documentation", "help_center", "pricing", "product", "status"}
)

var authority = sdk.Authority{
	Describe: sdk.NoSettings(abi.Info{
		Name:    "agentallowlist",
		Version: "1.0.0",
		Methodology: "Sends the URL and method to AI Agent Allowlist, which decides by the first of four layers that matches: " +
			"high-value hosts, each site's recorded pages, URL rules, and a default that passes reads and denies writes. " +
			"Only allow is safe; deny and flag are restricted. It knows kinds of page, not threats.",
		PageTypes: deniedTypes,
		Remote: &abi.Remote{
			Endpoint:          "https://www.aiagentallowlist.com",
			KeyHeader:         "X-API-Key",
			KeyEnv:            "AGENTALLOWLIST_API_KEY",
			RequestsPerMinute: 120, // the vendor publishes no limit
		},
	}),
	Check:   check,
	Plan:    plan,
	Explain: explain,
}

func init() { sdk.Register(authority) }

func main() {}

func lookUp(call *sdk.Call, url, method string) (abi.JSON, error) {
	path := "/api/check?url=" + sdk.Escape(url)
	if method = strings.ToUpper(method); method != "" && method != "GET" {
		path += "&method=" + sdk.Escape(method)
	}
	response, err := call.Do(abi.Request{Path: path, Headers: map[string]string{"Accept": "application/json"}})
	if err != nil {
		return "", err
	}
	body := response.JSON()
	if problem := body.Get("error").TextOr(""); problem != "" {
		return "", errors.New(problem)
	}
	if body.Get("verdict") == "" && body.Get("found") == "" {
		return "", errors.New("the answer from AI Agent Allowlist is not a look-up")
	}
	return body, nil
}

func check(call *sdk.Call) (abi.Result, error) {
	body, err := lookUp(call, call.Target.URL, call.Target.Method)
	if err != nil {
		return abi.Result{}, err
	}
	said, matched := body.Get("verdict").TextOr("nothing"), body.Get("matched")
	id := matched.Get("id").TextOr("")
	r := abi.Result{Verdict: verdict(said), Reason: "AI Agent Allowlist says " + said}
	if id != "" {
		r.Reason += " for " + id
	}
	if layer := matched.Get("layer").TextOr(""); layer != "" {
		r.Reason += ", by its " + layer + " layer"
		r.Signals = append(r.Signals, abi.Signal{Name: "layer", Value: abi.Quote(layer), Detail: matched.Get("note").TextOr("")})
	}
	if r.Verdict == abi.Restricted && isWord(id) {
		r.PageType = id
	}
	for _, name := range []string{"found", "iab_category", "filtering_categories", "global_rank", "open_page_rank"} {
		if value := body.Get(name); value != "" {
			r.Signals = append(r.Signals, abi.Signal{Name: name, Value: value})
		}
	}
	return r, nil
}

func verdict(said string) abi.Verdict {
	switch said {
	case "allow":
		return abi.Safe
	case "deny", "flag":
		return abi.Restricted
	}
	return abi.Unknown
}

// isWord keeps the vendor's free text out of fields that a model gets to see.
func isWord(id string) bool {
	return id != "" && len(id) <= 32 && strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

// plan asks about the bare host, which returns the site's catalogue.
func plan(call *sdk.Call) (abi.Plan, error) {
	body, err := lookUp(call, call.Target.Host, "")
	if err != nil {
		return abi.Plan{}, err
	}
	var p abi.Plan
	// The host would reject the whole plan for a language that is not one tag.
	if language := body.Get("language").TextOr(""); isWord(strings.ReplaceAll(strings.ToLower(language), "-", "")) {
		p.Language = language
	}
	p.Found, _ = body.Get("found").Bool()
	for pageType, page := range body.Get("page_types").Members() {
		if url := page.TextOr(""); url != "" && isWord(pageType) {
			p.Pages = append(p.Pages, abi.Page{Type: pageType, URL: url, Verdict: expected(pageType)})
		}
	}
	return p, nil
}

func expected(pageType string) abi.Verdict {
	switch {
	case slices.Contains(deniedTypes, pageType):
		return abi.Restricted
	case slices.Contains(allowedTypes, pageType):
		return abi.Safe
	}
	return abi.Unknown
}

func explain(failure abi.Response) abi.Error {
	body := failure.JSON()
	err := abi.Error{Message: body.Get("error").TextOr(body.Get("message").TextOr(""))}
	switch failure.Status {
	case 400, 414:
		err.URLOnly = true
	case 429:
		err.RetryAfterSeconds = cmp.Or(failure.RetryAfter(), 3) // the longest wait of the vendor's own client
	}
	return err
}
