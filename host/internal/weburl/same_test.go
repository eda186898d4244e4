package weburl

import "testing"

func TestSpellingsOfOnePage(t *testing.T) {
	page := func(raw string) string {
		u, err := Parse(raw)
		if err != nil {
			t.Fatal(err)
		}
		return u.Page()
	}
	for want, spellings := range map[string][]string{
		"https://shop.example/": {"shop.example", "http://shop.example:80//", "https://shop.example/?&"},
		"https://shop.example/checkout/a": {
			"https://shop.example/checkout/%61", "https://shop.example/checkout/%2561", "https://shop.example/checkout/a?",
			"https://ann:pw@shop.example/checkout/a", "https://shop.example./checkout/a#top", "http://shop.example/checkout/a",
			"https://shop.example//Checkout/A/", "https://shop.example/checkout%2Fa", "https://shop.example/checkout/a;v=1",
			"https://shop.example/x/..%2Fcheckout/a.",
		},
		"https://shop.example/p?a=b c&d": {"https://shop.example/p?d=&a=b+c", "https://shop.example/p?%61=b%20c&&d"},
	} {
		for _, spelling := range spellings {
			if got := page(spelling); got != want {
				t.Errorf("%s is the page %s, want %s", spelling, got, want)
			}
		}
	}
	for _, other := range []string{
		"https://shop.example:8443/p?v=a", "https://www.shop.example/p?v=a", "https://shop.example/p/q?v=a",
		"https://shop.example/p?v=A", "https://shop.example/p?v=a&w=1",
	} {
		if page(other) == page("https://shop.example/p?v=a") {
			t.Errorf("%s is taken for another page", other)
		}
	}
}

func FuzzPageShortcutChangesNothing(f *testing.F) {
	for _, rest := range []string{"", "a/b.html?a=1&b=2#c", "a/", "a//b", "a./b", "a?", "a?b=2&a=1", "a?a=", "a?a&&b", "a?a=?", "A", "a;b", "a?%61"} {
		f.Add(rest)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		for _, host := range []string{"a.example", "a.example.:8443"} {
			if u, err := Parse("https://" + host + "/" + rest); err == nil && u.Page() != PageOf(u.HostPort(), u.Path, u.Query) {
				t.Errorf("%s is %s, but in parts %s", u, u.Page(), PageOf(u.HostPort(), u.Path, u.Query))
			}
		}
	})
}
