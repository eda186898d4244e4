package weburl

import (
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"
)

// The made-up secrets are built from parts, so that no scanner takes them for real.
const (
	random = "q7Xk2Lp9Vw4Zr8Tn3Bm6Yc1Hd5Gf0Js"
	jwt    = "eyJhbGciOiJub25lIn0" + ".eyJzdWIiOiIxIn0." + "c2ln"
	github = "ghp" + "_" + random
)

func TestSecretsAreMasked(t *testing.T) {
	// In each case, «» stand around the secret.
	for _, c := range []string{
		"https://«ann:hunter2»@a.test/", "https://«key»@a.test/",
		"?token=«x»&page=2", "?access_token=«x»", "?authToken=«x»", "?APIKEY=«x»", "?api-key=«x»", "?%74oken=«x»",
		"?user[password]=«a;b»", "?client_secret=«x»", "?a=1;sig=«x»", "?PHPSESSID=«x»", "?session_id=«x»",
		"?X-Amz-Credential=«x»&X-Amz-Date=20260101T000000Z&X-Amz-Signature=«y»",
		"?code=«493021»&state=«af0ifjsldkj»", "?key=«" + random + "»",
		"?t=«" + random + "»", "?h=«9f86d081884c7d659a2feaa0c55ad015»", "?«" + random + "»", "?«" + random + "==»",
		"?id=«" + jwt + "»", "?id=«" + github + "»", "?h=«Bearer%20" + github + "»", "?x=«AKIA" + "IOSFODNN7EXAMPLE»",
		"#access_token=«x»&token_type=bearer", "#/reset?token=«x»", "#«" + random + "»",
		"?next=https://b.test/?token=«x»&page=2", "?next=https://«ann:pw»@b.test/", "?next=/home?password=«x»",
		"?next=https%3A%2F%2Fb.test%2F%3Ftoken%3D«x»%26page%3D2", "?next=https%253A%252F%252Fb.test%252F%253Ftoken%253D«x»",
		"?data=a%3D1%26secret%3D«x»", "?db=postgres://«ann:pw»@db/x",
		"/verify/«" + jwt + "»/done", "/cart;jsessionid=«x»?a=1",
	} {
		if !strings.HasPrefix(c, "https") {
			c = "https://a.test/" + strings.TrimPrefix(c, "/")
		}
		var raw, want string
		for i, part := range strings.FieldsFunc(c, func(r rune) bool { return r == '«' || r == '»' }) {
			if raw += part; i%2 == 1 {
				part = redacted
			}
			want += part
		}
		if got := mustParse(t, raw).Masked(); got != want {
			t.Errorf("%s\n got %s\nwant %s", raw, got, want)
		}
	}
}

func TestOrdinaryValuesStay(t *testing.T) {
	for _, tail := range []string{
		"?q=how+to+reset+a+password&page=2", "?author=ann&keyword=go&monkey=1&passenger=2&design=x", "?token=",
		"?code=US&state=open&key=name&sort_key=price", "?max_tokens=100&token_type=bearer",
		"?v=dQw4w9WgXcQ&list=PL" + random, "?id=" + random + "&export=download", "?docId=" + random,
		"?commit=9f86d081884c7d659a2feaa0c55ad015a3bf4f1b", "?title=Special:UserLogin&action=edit",
		"?utm_campaign=spring-sale-2026-newsletter-12", "?file=AnnualReport2025FinalVersion.pdf",
		"?email=ann@b.test", "?url=https%3A%2F%2Fb.test%2Fa%3Fpage%3D2", "?from=2026-01-01T00:00:00Z&n=123456789012345678901234567890",
		"#section-2", "#password", "@ann/sk-hynix-reports-record-profit", "d/" + random + "/edit",
	} {
		raw := "https://a.test/" + tail
		if u := mustParse(t, raw); u.Masked() != raw || u.Target(SendURL, "", "").URL != strings.Split(raw, "#")[0] {
			t.Errorf("%s became %s", raw, u.Masked())
		}
	}
}

func TestDeepNestingHidesEverything(t *testing.T) {
	raw := "https://a.test/?token=hunter2"
	for range 2 * maxNesting {
		raw = "https://a.test/?next=" + url.QueryEscape(raw)
		if got := mustParse(t, raw).Masked(); strings.Contains(got, "hunter2") {
			t.Errorf("the secret is left in %s", got)
		}
	}
}

func TestMask(t *testing.T) {
	for raw, want := range map[string]string{
		"ftp://ann:pw@a.test/?token=x": "ftp://REDACTED@a.test/?token=REDACTED",
		"https://ann:p/w#d@a.test/":    "https://REDACTED@a.test/",
		"ann:pw@a.test":                "REDACTED@a.test",
		"mailto:ann@a.test":            "mailto:ann@a.test",
		"not a url\xff":                "not a url\uFFFD",
	} {
		if got := Mask(raw); got != want {
			t.Errorf("Mask(%q) = %q, want %q", raw, got, want)
		}
	}
	if got := Mask("x" + strings.Repeat("é", MaxLength)); len(got) > maxShown+10 || !utf8.ValidString(got) {
		t.Errorf("a long text became %d bytes, valid = %v", len(got), utf8.ValidString(got))
	}
	if got := MaskText("why is\n" + github + " refused?"); got != "why is REDACTED refused?" {
		t.Errorf("MaskText gives %q", got)
	}
}
