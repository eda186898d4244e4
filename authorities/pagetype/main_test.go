package main

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/belay/belay/internal/urldata"
	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

// expect checks a request's page type, where - stands for a safe verdict.
func expect(t *testing.T, settings abi.JSON, method, url, want string) {
	t.Helper()
	target, err := urldata.Target(url)
	if err != nil {
		t.Fatal(err)
	}
	target.Method = method
	r, err := check(&sdk.Call{Target: target, Settings: settings})
	verdict := abi.Restricted
	if want == "-" {
		verdict, want = abi.Safe, ""
	}
	if err != nil || r.Verdict != verdict || r.PageType != want {
		t.Errorf("%s %s: got %s %q (%s), %v; want %q", method, url, r.Verdict, r.PageType, r.Reason, err, want)
	}
	if info, _ := describe(settings); want != "" && !slices.Contains(info.PageTypes, want) {
		t.Errorf("%s is not among the declared page types", want)
	}
}

func TestPages(t *testing.T) {
	text, err := os.ReadFile("testdata/pages.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(text), "\n") {
		if want, url, _ := strings.Cut(line, " "); line != "" && want != "#" {
			expect(t, "{}", "GET", url, want)
		}
	}
}

func TestMethods(t *testing.T) {
	for _, method := range []string{"POST", "PUT", "PATCH", "DELETE", "PROPPATCH"} {
		expect(t, "{}", method, "https://docs.example.dev/guide", write)
		expect(t, "{}", method, "https://shop.example/checkout", checkout)
	}
	for _, method := range []string{"GET", "HEAD", "OPTIONS"} {
		expect(t, "{}", method, "https://docs.example.dev/guide", "-")
	}
}

func TestNoPageTypeHidesAnother(t *testing.T) {
	for request, want := range map[string]string{
		"DELETE https://shop.example/v1/orders/7?action=login": "login write",
		"POST https://shop.example/checkout":                   "checkout write",
		"GET https://shop.example/checkout#/login":             "login checkout",
		"GET https://shop.example/checkout#/docs/guide/a.png":  "checkout",
		"GET https://shop.example/checkout?action=login":       "login checkout",
		"GET https://shop.example/checkout.php/login":          "login checkout",
		"GET https://shop.example/?add-to-cart=1&do=login":     "login cart",
		"GET https://admin.shop.example/login":                 "login admin",
		"GET https://shop.example/pay/upload":                  "payroll upload",
		// These only say where the page is.
		"GET https://shop.example/account/login":        "login",
		"GET https://accounts.shop.example/login":       "login",
		"GET https://login.shop.example/signup":         "signup",
		"GET https://login.shop.example/?action=signup": "signup",
	} {
		method, url, _ := strings.Cut(request, " ")
		target, err := urldata.Target(url)
		if err != nil {
			t.Fatal(err)
		}
		target.Method = method
		r, err := check(&sdk.Call{Target: target, Settings: `{"restrict":{"payroll":["/pay"]}}`})
		if got := cmp.Or(strings.Join(r.PageTypes, " "), r.PageType); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", request, got, err, want)
		}
	}
}

func TestSettings(t *testing.T) {
	const settings = `{
		"restrict": {"checkout": ["Shop.Example/Pay/"], "payroll": ["hr.example/staff/*/salary", "/payslips"]},
		"exempt": ["shop.example/pay/terms", "wiki.example/login", "api.example", " post api.example/search"]
	}`
	for _, c := range [][3]string{
		{"GET", "https://www.shop.example/pay/now", checkout},
		{"GET", "https://shop.example//P%61y", checkout},
		{"GET", "https://shop.example/payload", "-"},
		{"GET", "https://workshop.example/pay/now", "-"},
		{"GET", "https://hr.example/staff/7/salary", "payroll"},
		{"GET", "https://any.example/payslips/1", "payroll"},
		{"GET", "https://shop.example/pay/terms", "-"},
		{"GET", "https://shop.example/pay/terms/..%2Fnow", checkout},
		{"GET", "https://wiki.example/login", "-"},
		{"GET", "https://other.example/login", login},
		{"POST", "https://wiki.example/login", write},
		{"POST", "https://api.example/search", "-"},
		{"DELETE", "https://api.example/search", write},
	} {
		expect(t, settings, c[0], c[1], c[2])
	}
	expect(t, "{}", "GET", "https://wiki.example/login", login)
}

func TestBadSettingsAreRejected(t *testing.T) {
	for settings, want := range map[abi.JSON]string{
		`{"exmpt":[]}`:                     `unknown setting "exmpt"`,
		`{"exempt":"a.example"}`:           "exempt must be a list",
		`{"exempt":[1]}`:                   "exempt must be a list",
		`{"exempt":[" "]}`:                 "empty",
		`{"exempt":["https://a.example"]}`: "no scheme",
		`{"exempt":["a.example/?b"]}`:      "no scheme, port, query",
		`{"exempt":["*.a.example"]}`:       "covers its subdomains",
		`{"exempt":["a.example/b*"]}`:      "whole segment",
		`{"exempt":["a.example /b"]}`:      "only a method",
		`{"restrict":["/a"]}`:              "restrict must be a table",
		`{"restrict":{"Pay Day":["/a"]}}`:  `page type "Pay Day"`,
		`{"restrict":{"login":"/a"}}`:      "restrict.login must be a list",
	} {
		if _, err := describe(settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", settings, err, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("github.com", "/a/b/-/%zz/../Special:Upload", "a=b&login/&next=1&title=%", "!/x?y", "POST a.example/*/b")
	f.Fuzz(func(t *testing.T, host, path, query, fragment, pattern string) {
		settings := abi.Object(map[string]abi.JSON{"restrict": abi.Object(map[string]abi.JSON{"mine": abi.Array(abi.Quote(pattern))})})
		if _, err := describe(settings); err != nil {
			settings = "{}"
		}
		target := abi.Target{Host: host, Site: host, Path: path, Query: query, Fragment: fragment, Method: "POST"}
		if r, err := check(&sdk.Call{Target: target, Settings: settings}); err != nil || r.Verdict != abi.Restricted {
			t.Errorf("a POST got %+v, %v", r, err)
		}
	})
}
