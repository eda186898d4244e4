package plugins

import (
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/belay/belay/sdk/abi"
)

var (
	goodPaths = []string{"/", "/v1/a.b/..c/c..", "/a//b", "/a%2Fb/100%25", "/q?u=https://x.test/../a&b=%zz", "/v5/hashes:search"}
	badPaths  = []string{
		"", "v1", "?q", "https://other.test/", "//other.test", "@other.test/", ".other.test/", ":8080/", `/\other.test`,
		"/..", "/a/../../b", "/%2e%2E/", "/.%2e?q", "/a%2f..%2f..", "/a%5c..%5c", "/%252e%252e/", "/%%32%65%%32%65/", "/..;x/", "/..%20/", "/..%00",
		"/a b", "/a\r\nHost: x", "/?q=\n", "/.\t./", "/é", "/#x", "/%", "/" + strings.Repeat("a", maxPathBytes),
	}
)

func TestPaths(t *testing.T) {
	for _, path := range goodPaths {
		if err := validatePath(path); err != nil {
			t.Errorf("%q %v", path, err)
		}
	}
	for _, path := range badPaths {
		if validatePath(path) == nil {
			t.Errorf("%.80q was accepted", path)
		}
	}
}

func FuzzPath(f *testing.F) {
	for _, path := range append(goodPaths, badPaths[:len(badPaths)-1]...) {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, target string) {
		if validatePath(target) != nil {
			return
		}
		for _, base := range []string{"", "/base"} {
			u, err := url.Parse("https://vendor.test" + base + target)
			if err != nil || u.Host != "vendor.test" || u.User != nil || !strings.HasPrefix(path.Clean(u.Path)+"/", base+"/") {
				t.Errorf("%q leads to %v, %v", target, u, err)
			}
		}
	})
}

func TestRequests(t *testing.T) {
	with := func(name, value string) abi.Request {
		return abi.Request{Method: "POST", Path: "/", Headers: map[string]string{name: value}}
	}
	must(t, validateRequest(new(with("Content-Type", "application/json; charset=utf-8")), "Authorization"))
	for _, request := range []abi.Request{
		{Path: "/"}, {Method: "TRACE", Path: "/"}, {Method: "CONNECT", Path: "/"}, {Method: "GET /x", Path: "/"},
		{Method: "POST", Path: "/", Body: "a", Binary: []byte("b")},
		with("HOST", "x"), with("Host ", "x"), with(":authority", "x"), with("", "x"), with("authorization", "x"),
		with("Transfer_Encoding", "chunked"), with("Content-Length", "0"), with("Connection", "Authorization"),
		with("Proxy-Authorization", "x"), with("X-Forwarded-Host", "x"), with("Accept-Encoding", "br"),
		with("A\r\nB", "x"), with("A", "x\r\nHost: y"), with("A", "\x00"),
	} {
		if validateRequest(&request, "Authorization") == nil {
			t.Errorf("%+v was accepted", request)
		}
	}
}
