package pattern

import (
	"net/netip"
	"strconv"
	"strings"
	"testing"

	"github.com/belay/belay/host/internal/weburl"
)

func listOf(t *testing.T, text string) List {
	t.Helper()
	p, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return List{p}
}

func TestMatching(t *testing.T) {
	// A pattern matches the URLs under both on either list, those under denied
	// only on a deny list, and those under neither on none.
	for _, c := range []struct{ pattern, both, denied, neither string }{
		{"docs.example.com", "docs.example.com http://a.b.docs.example.com:81/x DOCS.example.com.", "",
			"example.com mydocs.example.com docs.example.com.evil.test https://docs.example.com:x@other.test/ other.test/docs.example.com"},
		{"\uFEFF Example.COM.\r", "www.example.com", "", "example.co"},
		{"*.example.com", "a.example.com a.b.example.com", "", "example.com"},
		{"Bücher.example", "xn--bcher-kva.example BÜCHER.example", "", "bucher.example"},
		{"api.example.com:443", "https://api.example.com/", "", "https://api.example.com:8443/ http://api.example.com/"},
		{"localhost:4321", "http://localhost:4321/ localhost:4321/x", "", "http://localhost:4322/ http://localhost/"},
		{"http://app.test:*", "http://app.test:5173/ http://app.test/", "https://app.test/", "http://other.test/"},
		{"HTTPS://a.test", "https://a.test:443/x www.a.test", "http://a.test/ https://a.test:8443/", ""},
		{"http://a.test:8080", "http://a.test:8080/", "https://a.test:8080/", "http://a.test/"},
		{"a.test/docs/*", "a.test/docs a.test/docs/ a.test/docs/x?y a.test/%64ocs a.test/x/../docs a.test/docs/a%2Fb",
			"a.test/DOCS a.test//docs a.test/%2Fdocs a.test/%2564ocs a.test/docs;x a.test/docs%2Fx a.test/docs. a.test/x/..%2Fdocs " +
				"a.test/docs/..%2Fadmin a.test/docs/..;/admin a.test/docs/%252e%252e/admin a.test/docs/..%5Cadmin a.test/docs%20",
			"a.test/ a.test/docs-private a.test/x/docs a.test/docs/../admin a.test/?/docs"},
		{"https://a.test/my files/é", "a.test/my%20files/%c3%a9/x", "a.test/my%20files/É", "a.test/my%20files"},
		{"a.test/2024", "a.test/2024/x", "", "a.test/"},
		{"10.0.0.7", "http://10.0.0.7:81/ http://167772167/ http://[::ffff:10.0.0.7]/",
			"http://[64:ff9b::10.0.0.7]/ http://[2002:a00:7::]/", "10.0.0.70 10.0.0.7.evil.test"},
		{"127.0.0.0/8", "127.1", "0.0.0.0", "128.0.0.1 localhost"},
		{"::1", "[::1]:81 [0:0::1]", "[::]", "[::2]"},
		{"[::1]:3000", "[::1]:3000", "", "[::1]:3001"},
		{"fd00::/8", "[fd12::1]", "", "[fe80::1] 10.0.0.1"},
		{"::ffff:10.0.0.0/104", "10.1.2.3", "", "11.0.0.1"},
	} {
		list := listOf(t, c.pattern)
		expect := func(urls string, wantAllows, wantDenies bool) {
			for raw := range strings.FieldsSeq(urls) {
				u, err := weburl.Parse(raw)
				if err != nil {
					t.Fatalf("%s: %v", raw, err)
				}
				_, allows := list.Allows(u)
				_, denies := list.Denies(u)
				if allows != wantAllows || denies != wantDenies {
					t.Errorf("%q on %s: allows = %v, denies = %v", c.pattern, raw, allows, denies)
				}
			}
		}
		expect(c.both, true, true)
		expect(c.denied, false, true)
		expect(c.neither, false, false)
	}
}

func TestCovers(t *testing.T) {
	for pattern, want := range map[string]bool{
		"10.0.0.0/8": true, "10.0.0.7:80": true, "https://10.0.0.7": true,
		"10.0.0.7:443": false, "10.0.0.7/admin": false, "10.0.0.8": false, "a.test": false,
	} {
		if _, got := listOf(t, pattern).Covers(netip.MustParseAddr("::ffff:10.0.0.7"), "80"); got != want {
			t.Errorf("%s: covers = %v", pattern, got)
		}
	}
}

func TestMistakesNameTheEntryAndTheWayOut(t *testing.T) {
	for pattern, wayOut := range map[string]string{
		" ": "remove it", "*": `unlisted = "block"`, "https://*": "no catch-all", "https://": "https://example.com",
		"https:": "the port", "ftp://a.test": "leave it out", ".a.test": `"*.a.test"`, "a.*": "*.example.com",
		"*a.test": "*.example.com", "192.168.*": "10.0.0.0/8", "*.10.0.0.1": "no subdomains", "a.test b.test": "its own entry",
		"a.test,b.test": "its own entry", "a.test:0": "1 to 65535", "a.test:80-90": "one port", "a.test:80:80": "not a valid name",
		"ann@a.test": "follows the @", "a.test/?q=1": "before the ?", "a.test/*.pdf": "end it at a slash", "||a.test": "not a valid name",
		"(a).test": "plain name", `a.test\docs`: "not a valid name", "10.0.0.1/8": "10.0.0.0/8 for the range", "10.0.0/8": "not a valid range",
		"10.0.0.0/33": "not a valid range", "10.0.0.0/255.0.0.0": "not a valid range", "192.168": "192.0.0.168", "010.0.0.1": "8.0.0.1",
	} {
		_, err := Parse(pattern)
		if err == nil || !strings.Contains(err.Error(), strconv.Quote(pattern)) || !strings.Contains(err.Error(), wayOut) {
			t.Errorf("Parse(%q): %v; want the entry and %q", pattern, err, wayOut)
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("https://*.a.test:8/b", "https://x.a.test:8/b/..%2f")
	f.Add("10.0.0.0/8", "http://[::ffff:10.0.0.1]/")
	f.Add("a.test/b%2e;c", "a.test/b.;c/d")
	f.Fuzz(func(t *testing.T, text, raw string) {
		p, err := Parse(text)
		u, errURL := weburl.Parse(raw)
		if err != nil || errURL != nil {
			return
		}
		_, allows := List{p}.Allows(u)
		if _, denies := (List{p}).Denies(u); allows && !denies {
			t.Errorf("%q allows %s, yet would not deny it", text, u)
		}
	})
}
