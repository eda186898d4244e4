package links

import (
	"slices"
	"strings"
	"testing"

	"github.com/belay/belay/host/internal/weburl"
)

// spell writes a site as its host, and a link as its readings with | between.
func spell(found []Link) string {
	var words []string
	for _, link := range found {
		switch {
		case link.Site:
			words = append(words, link.URL.HostPort())
		case link.Longer != nil:
			words = append(words, link.URL.String()+"|"+weburl.Unescape(link.Longer.String()))
		default:
			words = append(words, weburl.Unescape(link.URL.String()))
		}
	}
	return strings.Join(words, " ")
}

func expect(t *testing.T, page *weburl.URL, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := spell(Find(text, page)); got != want {
			t.Errorf("Find(%q)\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestProse(t *testing.T) {
	expect(t, nil, map[string]string{
		"See https://a.test/x.":                                "https://a.test/x",
		"\uFEFFHTTPS://A.test/x\r\nhttps://a.test/x\r\n":       "https://a.test/x",
		"(see https://a.test/x), or https://b.test/y?!":        "https://a.test/x https://b.test/y",
		"(https://a.test/wiki/Go_(game))":                      "https://a.test/wiki/Go_(game)",
		"“https://a.test/x” «https://b.test/y»":                "https://a.test/x https://b.test/y",
		`he said "https://a.test/x." and left`:                 "https://a.test/x",
		"'https://a.test/x','https://b.test/y'":                "https://a.test/x https://b.test/y",
		"https://a.test/wiki/Moore's_law":                      "https://a.test/wiki/Moore's_law",
		"https://a.test/x's text":                              "https://a.test/x|https://a.test/x's",
		"https://a.test/wiki/Côte_d’Ivoire ‘https://b.test/y’": "https://a.test/wiki/Côte_d’Ivoire https://b.test/y",
		"Read https://a.test/wiki/Washington,_D.C.":            "https://a.test/wiki/Washington,_D.C|https://a.test/wiki/Washington,_D.C.",
		"https://a.test/x,https://b.test/y":                    "https://a.test/x https://b.test/y",
		"https://a.test/x—and more":                            "https://a.test/x",
		"https://a.test/x[1] https://b.test/?t[]=1":            "https://a.test/x https://b.test/?t[]=1",
		"http://[::1]:8080/x":                                  "http://[::1]:8080/x",
		"https://a.test/watch?v=abc_":                          "https://a.test/watch?v=abc_",
		"https://a.test/?a=1&copy=2":                           "https://a.test/?a=1&copy=2",
		"https://a.test/web/2020/https://b.test/":              "https://a.test/web/2020/https://b.test/",
		"https://a.test/?next=b.test":                          "https://a.test/?next=b.test",
		"https://a.test":                                       "https://a.test/",
		"Read this.https://a.test/x":                           "https://a.test/x",
		"open a.test/docs/intro, then localhost:3000/x":        "https://a.test/docs/intro https://localhost:3000/x",
		"docs.rs/serde":                                        "https://docs.rs/serde",
		"ftp://a.test/x xhttps://b.test/ https:// and/or":      "",
		"<https://a.test/x|the docs> <https://b.test/?y|z>":    "https://a.test/x https://b.test/?y",
	})
}

func TestScripts(t *testing.T) {
	expect(t, nil, map[string]string{
		"请看https://a.test/x，然后看https://b.test/y。":  "https://a.test/x https://b.test/y",
		"请看https://a.test/x和https://b.test/y":      "https://a.test/x https://b.test/y",
		"「https://a.test/wiki/JR東日本」":              "https://a.test/wiki/JR|https://a.test/wiki/JR東日本",
		"https://a.test/docs를 보세요":                 "https://a.test/docs|https://a.test/docs를",
		"https://a.test/wiki/東京":                   "https://a.test/wiki/|https://a.test/wiki/東京",
		"См. https://пример.рф/страница.":          "https://xn--e1afmkfd.xn--p1ai/страница",
		"انظر \u200ehttps://a.test/مقال\u200f، ثم": "https://a.test/مقال",
		"देखें https://a.test/हिन्दी।":             "https://a.test/हिन्दी",
		"请访问example.com查看价格":                       "example.com",
		"на сайте пример.рф есть":                  "xn--e1afmkfd.xn--p1ai",
		"see bücher.example":                       "xn--bcher-kva.example",
		"https://a.test/x👍":                        "https://a.test/x",
	})
}

func TestMarkup(t *testing.T) {
	page, _ := weburl.Parse("https://p.test/docs/intro?v=2")
	expect(t, page, map[string]string{
		"a [tree](https://example.com/tree)-shaped list":                 "https://example.com/tree",
		`[a](https://a.test/x. "title") [b](<https://b.test/y z>)`:       "https://a.test/x. https://b.test/y z",
		"[https://a.test/x](https://a.test/Go_(game))":                   "https://a.test/x https://a.test/Go_(game)",
		"[next](../guide/) [mail](mailto:a@b.test)":                      "https://p.test/guide/",
		"**https://a.test/x** _https://b.test/y_ `https://c.test/`":      "https://a.test/x https://b.test/y https://c.test/",
		"|https://a.test/x|https://b.test/?y|":                           "https://a.test/x https://b.test/?y",
		`https://a.test/a\_b`:                                            "https://a.test/a_b",
		`<a HREF="/x?a=1&amp;b=2&copy=3">x</a><a href=y>`:                "https://p.test/x?a=1&b=2&copy=3 https://p.test/docs/y",
		`<a href='//a.test/x'><img src="?v=3"><a href="javascript:f()">`: "https://a.test/x https://p.test/docs/intro?v=3",
		`<base target="_top" href = "/b/"><a href="c">`:                  "https://p.test/b/c",
		`{"a":"Q:\nhttps://a.test/x"}`:                                   "https://a.test/x",
		`<base href="https://a.test/b/"><a href="c">`:                    "https://a.test/b/c",
		"<p>https://a.test/?a=1&amp;b=2&nbsp;and</p>":                    "https://a.test/?a=1&b=2",
		`{"url":"https:\/\/a.test\/x?a=1\u0026b=2","n":1}`:               "https://a.test/x?a=1&b=2",
		`["https://a.test/Inc.", "see https://b.test/y.\nNext"]`:         "https://a.test/Inc. https://b.test/y",
		`{"u":"https://a.test/\u6771\u4eac\ud840\udc0b"}`:                "https://a.test/東京𠀋",
		`{"text":"{\"url\":\"https:\\/\\/a.test\\/x\"}"}`:                "https://a.test/x",
		`{"html":"\u003ca href=\"/x\"\u003e", "cut":"https://a.test/y`:   "https://p.test/x https://a.test/y",
	})
	expect(t, nil, map[string]string{`<a href="/x"> [y](a.test/y) [z](notes.md) [w](/b.test)`: "https://a.test/y"})
}

func TestSites(t *testing.T) {
	expect(t, nil, map[string]string{
		"Compare example.com, BBC.co.uk and (go.dev).":         "example.com bbc.co.uk go.dev",
		"Is it on example.com? Try `me.github.io`...or go.dev": "example.com me.github.io go.dev",
		"example.com's prices, site:go.dev, _a.test_":          "example.com go.dev a.test",
		"localhost:3000 and 10.0.0.7 and a.test:8443":          "localhost:3000 10.0.0.7 a.test:8443",
		"www.onet.pl, the site docs.rs, example.com.pl":        "www.onet.pl docs.rs example.com.pl",
		"example.com.evil.test":                                "example.com.evil.test",

		"mail ann@example.com, ann.dev@b.test or a.co+x@b.test":          "",
		"notes.md main.py run.sh archive.zip index.html .env.example":    "",
		`src/example.com C:\docs\example.com ./a.dev my_notes.org`:       "",
		"logger.info(x), user.name, $site.com, e.g. 3.14, v1.2, at 9:30": "",
		"the opposite notes.md, go.work":                                 "",
		"[a.test](https://a.test/x)":                                     "https://a.test/x",
		`C:\notes.com, D:\temp\report.org ann＠x.com`:                     "",
		"search *.a.test":       "a.test",
		"That is all.It works":  "",
		"evil\u200bexample.com": "",
	})
}

func TestProhibitions(t *testing.T) {
	for text, want := range map[string]string{
		"never open x.com": "",
		"Use a.test. Do NOT visit x.com, y.com or https://z.test/p. Then b.test.": "a.test b.test",
		"Don’t use x.com, use a.test":                                             "a.test",
		"Do not, under any circumstances, open x.com":                             "",
		"Use a.test, not x.com":                                                   "a.test",
		"Use a.test instead of x.com":                                             "a.test",
		"Avoid social media, e.g. x.com; a.test is fine":                          "a.test",
		"Never open:\r\n- x.com\r\n- y.com (ads)\r\nStart with a.test":            "a.test",
		"Stay away from these:\nx.com\ny.com\n\na.test is good":                   "a.test",
		"- never go to\n  x.com\n- read a.test":                                   "a.test",
		"Never open https://z.test/p. Then https://a.test/x":                      "https://a.test/x",
		"Never open the phishing page at https://z.test/p":                        "",
		"Avoid [this one](https://z.test/p)":                                      "",
		"Avoid these:\n\n1. https://z.test/p\n2. ads, as on x.com":                "",
		"Do not open the following.\n- x.com":                                     "",
		"Under no circumstances open x.com":                                       "",
		"You can't use x.com. I can't open a.test":                                "a.test",
		"Use a.test. No x.com, please. kettles -site:y.com":                       "a.test",
		"Use a.test. x.com is malicious, so do not open it.":                      "a.test",
		"I was sent https://z.test/p. Don't click on it!":                         "",
		"Read https://a.test/x but don't use it for prices":                       "https://a.test/x",
		"Don't forget to look at a.test":                                          "a.test",
		"Avoid ads\nUse a.test":                                                   "a.test",
		"I don't have time to read https://a.test/x":                              "https://a.test/x",
		"I don't know how to use https://a.test/x":                                "https://a.test/x",
		"Explain how to avoid deadlocks using https://a.test/x":                   "https://a.test/x",
		"Sum up all except the intro of https://a.test/x":                         "https://a.test/x",
		"Be brief, not chatty: https://a.test/x":                                  "https://a.test/x",
		"Don't use bullet points\nhttps://a.test/x":                               "https://a.test/x",
		"Avoid mistakes by reading:\n- https://a.test/x":                          "https://a.test/x",
		"I don't understand https://a.test/x":                                     "https://a.test/x",
		"It does not load: https://a.test/x":                                      "https://a.test/x",
		"Check a.test and don't open anything else":                               "a.test",
		"https://a.test/what-to-avoid and avoid.test":                             "https://a.test/what-to-avoid avoid.test",
	} {
		if got := spell(Shared(text)); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	var text strings.Builder
	for i := range maxLinks + 10 {
		text.WriteString("[x](" + strings.Repeat("a", i%100) + "/" + strings.Repeat("b", i/100) + "c)")
	}
	short, _ := weburl.Parse("https://a.test/")
	if got := len(Find(text.String(), short)); got != maxLinks {
		t.Errorf("found %d links, want %d", got, maxLinks)
	}
	long, _ := weburl.Parse("https://a.test/" + strings.Repeat("x", 8<<10) + "/")
	if got := len(Find(text.String(), long)); got > MaxText/(8<<10) {
		t.Errorf("a long base expanded to %d links", got)
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{
		"a [b](https://c.test/d) e.com f@g.com", `<a href="/x">{"u":"https:\/\/a.test\u0026"}`, "看https://a.test/x和 never open:\n- x.com",
	} {
		f.Add(seed)
	}
	page, _ := weburl.Parse("https://p.test/a/b")
	f.Fuzz(func(t *testing.T, text string) {
		for _, link := range slices.Concat(Find(text, page), Shared(text)) {
			if link.Site && (link.URL.Path != "/" || link.URL.Query != "" || link.URL.Userinfo != "") {
				t.Errorf("the site %s is more than a host", link.URL)
			}
			if link.URL.Scheme != "http" && link.URL.Scheme != "https" {
				t.Errorf("%s is not a web link", link.URL)
			}
		}
	})
}

// BenchmarkFind shows that hostile text costs about as much a byte as a page.
func BenchmarkFind(b *testing.B) {
	page, _ := weburl.Parse("https://p.test/")
	for name, piece := range map[string]string{
		"page":      `<p>Some words about the topic, and <a href="/wiki/Topic">a link</a> to more.</p>`,
		"brackets":  "](",
		"angles":    "](<",
		"quotes":    `href="`,
		"schemes":   "http://",
		"dots":      "a.",
		"names":     "a.co ",
		"scripts":   "a.co/的",
		"escapes":   `\`,
		"negations": "never a b ",
		"avoidance": "-avoid",
		"lists":     "avoid:\n",
	} {
		text := strings.Repeat(piece, (256<<10)/len(piece))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Find(text, page)
			}
		})
		b.Run(name+"/prohibitions", func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Shared(text)
			}
		})
	}
}
