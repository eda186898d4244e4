// Command pagetype is the offline authority that restricts pages meant for
// people, such as a login or a checkout, judging by the URL's text alone.
package main

import (
	"strings"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

func init() { sdk.Register(sdk.Authority{Describe: describe, Check: check}) }

func main() {}

func describe(abi.JSON) (abi.Info, error) {
	return abi.Info{
		Name:        "pagetype",
		Version:     "0.1.0",
		Methodology: "Matches path segments against English names of pages, and restricts methods that write.",
		PageTypes:   []string{"login", "signup", "cart", "checkout", "upload", "wiki_edit", "write"},
	}, nil
}

func check(call *sdk.Call) (abi.Result, error) {
	pageType := classify(&call.Target)
	if pageType == "" {
		return abi.Result{Verdict: abi.Safe, Reason: "nothing in the URL marks a page for people"}, nil
	}
	return abi.Result{Verdict: abi.Restricted, PageType: pageType, Confidence: 0.9, Reason: "the URL marks a " + pageType + " page"}, nil
}

func classify(t *abi.Target) string {
	for segment := range strings.SplitSeq(strings.ToLower(t.Path), "/") {
		switch segment {
		case "login", "signin", "sign-in":
			return "login"
		case "signup", "sign-up", "register":
			return "signup"
		case "cart", "checkout", "upload":
			return segment
		}
	}
	if strings.Contains("&"+t.Query+"&", "&action=edit&") {
		return "wiki_edit"
	}
	switch t.Method {
	case "", "GET", "HEAD", "OPTIONS":
		return ""
	}
	return "write"
}
