package weburl

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/belay/belay/sdk/abi"
)

func TestParts(t *testing.T) {
	for raw, want := range map[string]string{
		"https://docs.example.com:x@other.test/": "other.test other.test https://docs.example.com:x@other.test/",
		"https://u@www.bbc.co.uk.:8443/a?#b":     "www.bbc.co.uk:8443 bbc.co.uk https://u@www.bbc.co.uk:8443/a?",
		"https://a.me.github.io/#x":              "a.me.github.io me.github.io https://a.me.github.io/",
		"https://github.io":                      "github.io github.io https://github.io/",
		"http://[::FFFF:10.0.0.1]:81/":           "[::ffff:a00:1]:81 ::ffff:a00:1 http://[::ffff:a00:1]:81/",
		"http://10.1.2.3./":                      "10.1.2.3 10.1.2.3 http://10.1.2.3/",
	} {
		u := mustParse(t, raw)
		if got := u.HostPort() + " " + u.Site() + " " + u.WithoutFragment(); got != want {
			t.Errorf("%s\n got %s\nwant %s", raw, got, want)
		}
	}
}

func TestTarget(t *testing.T) {
	u := mustParse(t, "https://ann:pw@www.bücher.example.:8443/a?q=1&token=abc#top")
	for exposure, want := range map[Exposure]abi.Target{
		Whole:      {URL: u.String(), Path: "/a", Query: "q=1&token=abc", Fragment: "top", Userinfo: "ann:pw"},
		SendURL:    {URL: "https://www.xn--bcher-kva.example:8443/a?q=1&token=REDACTED", Path: "/a", Query: "q=1&token=REDACTED"},
		SendPath:   {URL: "https://www.xn--bcher-kva.example:8443/a", Path: "/a"},
		SendOrigin: {URL: "https://www.xn--bcher-kva.example:8443/", Path: "/"},
	} {
		want.Scheme, want.Port, want.Method, want.Action = "https", "8443", "GET", "fetch"
		want.Host, want.UnicodeHost, want.Site = "www.xn--bcher-kva.example", "www.bücher.example", "xn--bcher-kva.example"
		if got := u.Target(exposure, "GET", "fetch"); got != want {
			t.Errorf("exposure %d\n got %+v\nwant %+v", exposure, got, want)
		}
	}
}

func TestPrivate(t *testing.T) {
	const private = `localhost LOCALHOST. app.localhost intranet printer.local db.internal nas.home.arpa router.lan ⓛocalhost
		127.0.0.1 127.1 2130706433 0x7f000001 0177.0.0.1 %31%32%37.0.0.1 １２７。0。0。1 127.0.0.1. 0 0.0.0.0 0.1.2.3
		10.0.0.1 172.31.0.1 192.168.0.1 169.254.0.1 100.64.0.1 198.18.0.7 224.0.0.1 255.255.255.255
		[::] [::1] [::ffff:10.0.0.1] [::10.0.0.1] [::ffff:0:10.0.0.1] [64:ff9b::10.0.0.1] [64:ff9b:1::1] [2002:a00:1::]
		[2001::1] [fd00::1] [fe80::1] [fec0::1] [ff02::1]`
	const public = `example.com a.test a.example local.example notlocalhost.com internal.example.dev
		203.0.113.1 172.32.0.1 100.128.0.1 [2001:db8::1] [::ffff:203.0.113.1] [64:ff9b::203.0.113.1] [2002:cb00:7101::]`
	for hosts, want := range map[string]bool{private: true, public: false} {
		for host := range strings.FieldsSeq(hosts) {
			if got := mustParse(t, "http://"+host+"/").Private(nil); got != want {
				t.Errorf("%s: private = %v", host, got)
			}
		}
	}
}

func TestPublicRanges(t *testing.T) {
	ranges := []netip.Prefix{netip.MustParsePrefix("198.18.0.0/15")}
	for addr, want := range map[string]bool{"198.18.0.7": false, "::ffff:198.18.0.7": false, "10.0.0.1": true, "fe80::1%eth0": true} {
		if got := PrivateAddr(netip.MustParseAddr(addr), ranges); got != want {
			t.Errorf("%s: private = %v", addr, got)
		}
	}
	if !PrivateAddr(netip.Addr{}, ranges) {
		t.Error("the zero address counts as public")
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"https://a.test/b/c?d=e#f", "http://a_b.c-d:8080/%2e/./x", "u:p@a.test", "http://0x7f.1:80\\x", "https://xn--a.é./?token=1",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		Mask(raw)
		u, err := Parse(raw)
		if err != nil {
			return
		}
		if full, err := parseInFull(raw); err != nil || *full != *u {
			t.Fatalf("the fast path gives %+v, and the parser %+v (%v)", u, full, err)
		}
		for _, derived := range []string{u.String(), u.WithoutFragment(), u.Masked(), u.Target(SendURL, "", "").URL} {
			again, err := Parse(derived)
			if len(derived) <= maxAuthority && (err != nil || again.HostPort() != u.HostPort()) {
				t.Fatalf("%s became %s, which reads as %v (%v)", u, derived, again, err)
			}
		}
	})
}

// BenchmarkCheckedURL does what every check does with its URL.
func BenchmarkCheckedURL(b *testing.B) {
	const long = MaxLength - 100
	for _, c := range []struct{ name, raw string }{
		{"plain", "https://go.dev/doc/effective_go"},
		{"origin", "https://go.dev"},
		{"query", "https://www.example.com/search/results?q=wasm+runtime&page=2&lang=en"},
		{"unicode", "https://bücher.example/straße"},
		{"long_path", "https://a.test/" + strings.Repeat("é/../", long/6)},
		{"long_query", "https://a.test/?" + strings.Repeat("u=%2F%3Fa%3Db&", long/14)},
		{"long_userinfo", "https://" + strings.Repeat("@", maxAuthority-10) + "a.test/"},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				u := mustParse(b, c.raw)
				u.Site()
				u.Masked()
				u.Target(SendURL, "GET", "fetch")
			}
		})
	}
}
