package weburl

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"golang.org/x/net/idna"
)

type wptCase struct {
	Input, Base, Href, Output string
	Failure                   bool
}

func readWPT(t *testing.T, name string) []wptCase {
	data, err := os.ReadFile("../../../../shared/data/" + name)
	if err != nil {
		t.Skipf("the web-platform-tests file %s is absent", name)
	}
	var items []json.RawMessage
	if err := json.Unmarshal(data, &items); err != nil {
		t.Fatal(err)
	}
	var cases []wptCase
	for _, item := range items {
		var c wptCase
		if json.Unmarshal(item, &c) == nil { // the strings are comments
			cases = append(cases, c)
		}
	}
	return cases
}

// tally holds results against a browser's, which is "" for a failure. It lets
// only the differences of docs/urls.md pass.
type tally struct{ same, refused int }

func (n *tally) compare(t *testing.T, input, want string, got *URL, err error) {
	t.Helper()
	switch {
	case err != nil && want == "", err == nil && got.String() == want:
		n.same++
	case err != nil && refusedOnPurpose(input, want):
		n.refused++
	default:
		t.Errorf("%+q: got %v (%v), want %q", input, got, err, want)
	}
}

func refusedOnPurpose(input, href string) bool {
	host := split(href).Host
	_, errIDNA := idna.Lookup.ToASCII(host)
	return strings.Contains("."+host+".", "..") || len(host) > maxHost ||
		strings.Contains(host, "xn--") && errIDNA != nil ||
		strings.ContainsAny(input, "\u0338\u180e\u206b\u04c0\u2183\U0002f868") // allowed only by newer IDNA tables
}

func TestWPTURLs(t *testing.T) {
	var n tally
	for _, c := range readWPT(t, "wpt-urltestdata.json") {
		scheme, _, hasScheme := cutScheme(tidy(c.Input))
		base, err := Parse(c.Base)
		var got *URL
		switch {
		case hasScheme && !isWeb(scheme):
			if u, err := Parse(c.Input); err == nil {
				t.Errorf("%+q was taken for %s", c.Input, u)
			}
			continue
		case err == nil:
			got, err = base.Resolve(c.Input)
		case hasScheme:
			got, err = Parse(c.Input)
		default:
			continue
		}
		n.compare(t, c.Input, c.Href, got, err)
	}
	t.Logf("%d cases agree, and %d are refused on purpose", n.same, n.refused)
}

func TestWPTHosts(t *testing.T) {
	var n tally
	for _, c := range readWPT(t, "wpt-toascii.json") {
		want := ""
		if c.Output != "" {
			want = "https://" + c.Output + "/x"
		}
		got, err := Parse("https://" + c.Input + "/x")
		n.compare(t, c.Input, want, got, err)
	}
	t.Logf("%d cases agree, and %d are refused on purpose", n.same, n.refused)
}
