package main

import (
	"crypto/sha256"
	"slices"
	"strings"
	"testing"

	"github.com/belay/belay/internal/fakevendor"
	"github.com/belay/belay/sdk/abi"
	"github.com/belay/belay/sdk/cases"
	"github.com/belay/belay/sdk/sdktest"
)

func TestCases(t *testing.T) { sdktest.Cases(t, authority, "cases.json") }

func expressionsOf(t *testing.T, url string) []string {
	t.Helper()
	target, err := cases.Target(abi.Target{URL: url})
	if err != nil {
		t.Fatal(err)
	}
	return expressions(target)
}

// Most of these are the examples in Google's specification.
func TestCanonicalForm(t *testing.T) {
	for url, want := range map[string]string{
		"http://host/%25%32%35":               "host/%25",
		"http://host/%2525252525252525":       "host/%25",
		"http://host/%%%25%32%35asd%%":        "host/%25%25%25asd%25%25",
		"http://host/%257Ea%2523d%25f":        "host/~a%23d%25f",
		"http://host/%20%c3%a9%7f%+1":         "host/%20%C3%A9%7F%25+1",
		"http://host/blah/..":                 "host/",
		"http://host/a/%252e%252e/b/.":        "host/b/",
		"http://host//two///slashes?a//b/../": "host/two/slashes?a//b/../",
		"http://host/q?":                      "host/q?",
		"http://host/q?r?":                    "host/q?r?",
		"http://u:p@www..GOOgle.com...:8080":  "www.google.com/",
		"http://3279880203/blah":              "195.127.0.11/blah",
		"http://0xc3.0177..11/":               "195.127.0.11/",
		"http://0b1.2/":                       "0b1.2/",
		"http://[2001:0db8:0000::1]/":         "[2001:db8::1]/",
		"http://[::ffff:102:304]/":            "1.2.3.4/",
		"http://[64:ff9b::102:304]/":          "1.2.3.4/",
	} {
		if got := expressionsOf(t, url)[0]; got != want {
			t.Errorf("%s is %s, want %s", url, got, want)
		}
	}
}

func TestExpressions(t *testing.T) {
	for url, want := range map[string]string{
		"http://a.b.com/1/2.html?p=1": "a.b.com/1/2.html?p=1 a.b.com/1/2.html a.b.com/ a.b.com/1/ b.com/1/2.html?p=1 b.com/1/2.html b.com/ b.com/1/",
		"http://a.b.c.d.e.f.com/":     "a.b.c.d.e.f.com/ c.d.e.f.com/ d.e.f.com/ e.f.com/ f.com/",
		"http://1.2.3.4/1/":           "1.2.3.4/1/ 1.2.3.4/",
		"http://b.com/1/2/3/4/5/6":    "b.com/1/2/3/4/5/6 b.com/ b.com/1/ b.com/1/2/ b.com/1/2/3/",
	} {
		if got := strings.Join(expressionsOf(t, url), " "); got != want {
			t.Errorf("%s gives\n%s, want\n%s", url, got, want)
		}
	}
}

func TestHostsFollowTheICANNList(t *testing.T) {
	for _, test := range []struct{ host, site, want string }{
		{"x.github.io", "x.github.io", "x.github.io github.io"},
		{"example.co.uk", "example.co.uk", "example.co.uk"},
		{"a.b.c.d.e.example.co.uk", "example.co.uk", "a.b.c.d.e.example.co.uk c.d.e.example.co.uk d.e.example.co.uk e.example.co.uk example.co.uk"},
	} {
		if got := hostSuffixes(test.host, test.site); !slices.Equal(got, strings.Fields(test.want)) {
			t.Errorf("%s gives %v, want %s", test.host, got, test.want)
		}
	}
}

func TestAgainstTheFake(t *testing.T) {
	vendor := fakevendor.NewSafeBrowsing(sdktest.Key)
	vendor.List("bad.test/kit/", fakevendor.SocialEngineering)
	vendor.List("frames.test/", fakevendor.Malware, fakevendor.FrameOnly)
	vendor.List("later.test/", 99)
	vendor.List("later.test/", fakevendor.Malware, 99)
	vendor.List("both.test/", fakevendor.Malware)
	vendor.List("both.test/", fakevendor.Malware, fakevendor.Canary)
	neighbour := sha256.Sum256([]byte("near.test/"))
	neighbour[31]++
	vendor.ListHash(neighbour, fakevendor.Malware)

	for url, want := range map[string]abi.Verdict{
		"https://www.bad.test/kit/login?x=1": abi.Unsafe,
		"https://both.test/":                 abi.Unsafe,
		"https://bad.test/":                  abi.Safe,
		"https://frames.test/":               abi.Safe,
		"https://later.test/":                abi.Safe,
		"https://near.test/":                 abi.Safe,
	} {
		if r, err := sdktest.Check(authority, url, vendor); err != nil || r.Verdict != want {
			t.Errorf("%s: got %+v, %v; want %s", url, r, err, want)
		}
	}
	for _, request := range vendor.Requests() {
		if query := request.URL.Query(); len(query) != 1 || strings.Contains(request.URL.RawQuery, ".test") || request.Body != "" {
			t.Errorf("Google was sent more than hash prefixes: %+v", request)
		}
	}
}

func FuzzProtobufSearch(f *testing.F) {
	f.Add([]byte("\x0a\x28\x0a\x20" + strings.Repeat("h", 32) + "\x12\x04\x08\x01\x10\x02\x12\x03\x08\xac\x02"))
	f.Fuzz(func(t *testing.T, body []byte) {
		found, err := protobufSearch(body)
		for _, e := range found.entries {
			if err != nil || len(e.hash) != sha256.Size {
				t.Errorf("entry %+v came with error %v", e, err)
			}
		}
	})
}

func FuzzCanonicalFormIsStable(f *testing.F) {
	f.Add("/a/%252e%2e//b?c%3F")
	f.Fuzz(func(t *testing.T, resource string) {
		once := escape(pathPrefixes(resource)[0])
		if twice := escape(pathPrefixes(once)[0]); twice != once {
			t.Errorf("%q became %q, then %q", resource, once, twice)
		}
	})
}
