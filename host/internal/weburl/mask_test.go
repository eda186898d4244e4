package weburl

import (
	"math/rand/v2"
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
	hex    = "9f86d081884c7d659a2feaa0c55ad015"
	uuid   = "3f2b8c1e-9a4d-4e7b-b6c5-0d1e2f3a4b5c"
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

		"https://api.telegram.org/«bot123456789:AAxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx»/getUpdates",
		"https://proxy.test/file/«bot123456789%3AAA" + random + "»/a.pdf",
		"https://hooks.slack.com/services/T00000000/B00000000/«XXXXXXXXXXXXXXXXXXXXXXXX»",
		"https://hooks.zapier.com/hooks/catch/123456/«3bq9xk2»/", "https://hook.eu1.make.test/«" + hex + "»",
		"https://discord.com/api/webhooks/123456789012345678/«" + random + "-_" + random + "»/github",
		"https://a.webhook.office.com/webhookb2/«" + uuid + "»/IncomingWebhook/«" + hex + "»",
		"/webhook/«" + uuid + "»", "/trigger/door/with/key/«" + random + "»", "https://mainnet.infura.io/v3/«" + hex + "»",
		"https://api.rates.test/v6/«" + hex + "»/latest/USD", "/api_key/«" + random + "»/x", "/x/«" + github + ".json»", "/a/token=«x»/b",
		"/password/reset/«" + hex + "»", "/reset/MQ/«c3k9zp-" + hex + "»/", "/resetPassword/«" + uuid + "»", "/re%73et/«" + random + "»",
		"https://github.com/password_reset/«" + random + "»", "/users/confirm-email/«" + random + "»?lang=en",
		"/invite/«hTKzmak»", "https://discord.gg/«x7Kq2Lp»", "/invitations/«" + uuid + "»/accept", "/t/«" + random + "»/accept",
		"/magic-link/«" + random + "»", "/sign-in/«" + random + "»", "/auth/email/«" + hex + "»", "/unsubscribe/«" + hex + "»",
		"/calendar/ical/ann%40b.test/«private-" + hex + "»/basic.ics", "/feeds/«" + random + "».xml", "/u/«" + hex + "»/rss", "/«" + random + "».ics",
		"/reset-password?id=«" + uuid + "»&lang=en-GB", "/verify.php?t=«x7Kq2Lp»&u=12", "?invitation=«x7Kq2Lp»", "/passwort/«" + hex + "»",
		"https://t.me/«+AbCdEfGh12345678»", "/«key-" + random + "»/send", "/t/acme/shared_invite/«zt-1a2b3c4d5-" + random + "»",
		"https://r.jina.ai/https://«ann:pw»@b.test/a", "/web/2026/https://hooks.slack.com/services/T0/B0/«" + random + "»",
		"/fetch/«https%3A%2F%2Fb.test%2Fa%3Faccess_token%3Dx»/raw", "https://gitlab.com/-/invites/«" + random + "»",
		"https://github.com/account_verifications/confirm/«" + uuid + "»/1", "/docs/invite/«" + random + "»", "/verify/«482917»",
		"/reset/step2?id=«" + uuid + "»", "/verify?h=«ab/cd+EF12gh==»",
		`?input=«{"password":"ab&cd"}»&page=2`, `?f=«[["password","x"]]»`, `?f=«{"value":"x","name":"password"}»`,
		"#/reset/«x7Kq2Lp»", "?next=%2Finvite%2F«x7Kq2Lp»", "?url=https://hooks.slack.com/services/«" + random + "»",

		`?input=«{"password":"hunter2"}»&batch=1`, `?input=«{"a":1,"b":{"apiKey":"x;y"}}»`, `?«{"token":"a=b"}»`,
		"?v=«%7B%22user%22%3A%7B%22access_token%22%3A+%22x%22%7D%7D»", "?v=«%257B%2522secret%2522%253A%2522x%2522%257D»",
		`?s=«{"body":"{\"password\":\"x\"}"}»`, `?query=«mutation{login(name:"a",password:"x"){id}}»`, "?xml=«<a><Password>x</Password></a>»",
		`?f=«{"code":493021}»`, `?f=«{"t":"` + random + `"}»`, `?f=«{"to":"https:\/\/b.test\/reset\/` + hex + `"}»`,
		"?h=«Authorization:+Basic+YTpi»", "?filter=«name:a,password:x»", `?p=«[{"name":"password","value":"x"}]»`, "/users/«login(password='x')»",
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
		if got := mustParse(t, want).Masked(); got != want {
			t.Errorf("%s\nis masked again as %s", want, got)
		}
		if got, want := mustParse(t, raw).Target(SendURL, "", "").URL, mustParse(t, want).Target(SendURL, "", "").URL; got != want {
			t.Errorf("a vendor gets %s, want %s", got, want)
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

		"a/b/commit/" + hex + "a3bf4f1b", "https://github.com/ann/webhook/archive/" + hex + "a3bf4f1b.zip",
		"https://raw.githubusercontent.com/ann/auth/" + hex + "a3bf4f1b/login.go", "https://github.com/ann/hooks/releases/tag/v1beta2rc1",
		"blog/how-to-reset-a-password/" + hex, "password/how-to-choose-a-good-one-in-2026", "reset/step2", "hooks/useEffect",
		"hooks/useSyncExternalStore", "webhooks/12345678/deliveries", "v1/customers/cus_NffrFeUfNV2Hib", "v1/orders/" + uuid,
		"v2/" + uuid + "/servers", "items/" + hex, "urn:publicid:a.test:" + hex, "v2/app/blobs/sha256:" + hex + hex, "auth/static/main." + hex + ".js", "feed/2026/12/a-year-of-oauth2", "login/oauth2/authorize",
		"feed/my-great-article-5f4dcc3b5aa7", "private/Roadmap-" + hex, "token/0x" + hex + "a3bf4f1b", "Password-Book/dp/B07N8Z7ZTQ",
		"repos/ann/auth/git/trees/" + hex + "a3bf4f1b", "v1/webhook_endpoints/we_1Mr5jULkdIwHu7ix",
		"https://api.github.com/repos/ann/webhook/statuses/" + hex + "a3bf4f1b", "https://gist.github.com/hook/" + hex,
		"https://magic.a.test/news/mtg30th", "https://r.jina.ai/https://b.test/a", "fetch/https%3A%2F%2Fb.test%2Fa",
		`?input={"id":"` + random + `","page":2,"password":null}`, `?query=query($token:$t){a}`, "?q=error:+invalid+token:+expired", "?q=site:a.test",
	} {
		raw := tail
		if !strings.HasPrefix(tail, "https") {
			raw = "https://a.test/" + tail
		}
		if u := mustParse(t, raw); u.Masked() != u.String() || u.Target(SendURL, "", "").URL != u.WithoutFragment() {
			t.Errorf("%s became %s", raw, u.Masked())
		}
	}
}

func TestRandomTokensInResetLinksAreMasked(t *testing.T) {
	const digits, upperCase, tries = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", 10_000
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{digits + "abcdef", digits + lowerCase, lowerCase + upperCase, digits + lowerCase + upperCase + "-_"} {
		missed := 0
		for range tries {
			token := make([]byte, 24)
			for i := range token {
				token[i] = alphabet[random.IntN(len(alphabet))]
			}
			if u := mustParse(t, "https://a.test/reset/"+string(token)); u.Masked() == u.String() {
				missed++
			}
		}
		if missed > tries/1000 {
			t.Errorf("%d of %d tokens from %s are left", missed, tries, alphabet)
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

func FuzzMaskingIsStable(f *testing.F) {
	for _, seed := range []string{"reset/" + hex + ".ics", `?a={"password":"x"}`, "#/a;b=c/é.", "?next=//u:p@b.test/%25/.x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		MaskText(rest)
		u, err := Parse("https://a.test/" + rest)
		if err != nil {
			return
		}
		if masked := u.Masked(); !strings.HasPrefix(masked, "https://a.test/") || masked != u.String() && !strings.Contains(masked, redacted) {
			t.Errorf("%s became %s", u, masked)
		}
	})
}

func BenchmarkMasked(b *testing.B) {
	for name, rest := range map[string]string{
		"ordinary":       "guide/getting-started/install?lang=en&page=2",
		"longest path":   strings.Repeat("resetX/", MaxLength/8),
		"longest chain":  strings.Repeat("a://b/", MaxLength/7),
		"longest value":  "?a=" + strings.Repeat("[a:/", MaxLength/5),
		"longest nested": "?a=" + strings.Repeat("(/?a=", MaxLength/6),
	} {
		u, err := Parse("https://docs.example.com/" + rest)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				u.Masked()
			}
		})
	}
}
