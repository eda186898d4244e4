package weburl

import (
	"errors"
	"strings"
	"testing"
)

func mustParse(t testing.TB, raw string) *URL {
	u, err := Parse(raw)
	if err != nil {
		t.Fatalf("Parse(%q): %v", raw, err)
	}
	return u
}

func TestParse(t *testing.T) {
	for raw, want := range map[string]string{
		"https://go.dev/doc/":                    "https://go.dev/doc/",
		"example.com/x":                          "https://example.com/x",
		"example.com":                            "https://example.com/",
		"example.com:8443":                       "https://example.com:8443/",
		"example.com/@me?to=a@b.example":         "https://example.com/@me?to=a@b.example",
		"example.com/?next=https://other.test/":  "https://example.com/?next=https://other.test/",
		"localhost:3000/x":                       "https://localhost:3000/x",
		"127.0.0.1:8080":                         "https://127.0.0.1:8080/",
		"[::1]:8080/x":                           "https://[::1]:8080/x",
		" HTTP://Example.COM:80/a/../b\r\n":      "http://example.com/b",
		"ht\ttps://exam\nple.com/":               "https://example.com/",
		`https:\\example.com\a`:                  "https://example.com/a",
		"http:example.com":                       "http://example.com/",
		"https://Bücher.example/ä?ö#ü":           "https://xn--bcher-kva.example/%C3%A4?%C3%B6#%C3%BC",
		"https://STRA%E1%BA%9EE.example":         "https://xn--strae-oqa.example/",
		"https://go.dev":                         "https://go.dev/",
		"http://0x7f.1/":                         "http://127.0.0.1/",
		"https://docs.example.com:x@other.test/": "https://docs.example.com:x@other.test/",
		`https://a.test\@b.test/`:                "https://a.test/@b.test/",
	} {
		if got := mustParse(t, raw).String(); got != want {
			t.Errorf("Parse(%q) = %s, want %s", raw, got, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for want, inputs := range map[error][]string{
		errEmpty:     {"", " \r\n"},
		errTooLong:   {"https://example.com/" + strings.Repeat("a", MaxLength)},
		errEncoding:  {"https://example.com/\xff"},
		errAmbiguous: {"alice@example.com"},
		errNoHost:    {"https://", "https://user@/", "/etc/passwd", "//example.com/", "../x", "?q", `\\server\share`},
		errPort:      {"https://example.com:65536/", "https://example.com:x/"},
		errLongHost:  {"https://" + strings.Repeat("a.", 130) + "test/", "https://" + strings.Repeat("@", 3000) + "a.test/"},
		errScheme: {
			"mailto:a@b.example", "javascript:alert(1)", "java\nscript:1", "JavaScript:1/alert(1)", "file:///etc/passwd",
			"data:text/html,hi", "ftp://example.com/", "tel:911", `C:\notes.txt`, "view-source:https://example.com/",
			"user:pass@example.com", "localhost:80@example.com",
		},
		errHost: {
			"not a url", "https://exa mple.com/", "https://example.com../", "https://a..example/", "https://./",
			"http://1.2.3.4.5/", "http://10.0.0.-1/", "http://10.0.0.+1/", "http://[[::1]]/", "http://[::1%25eth0]/",
		},
	} {
		for _, raw := range inputs {
			if _, err := Parse(raw); !errors.Is(err, want) {
				t.Errorf("Parse(%.60q): %v, want: %v", raw, err, want)
			}
		}
	}
}
