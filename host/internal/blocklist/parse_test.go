package blocklist

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/belay/belay/host/internal/weburl"
)

var formats = []struct {
	name, text       string
	subdomains       bool
	entries, skipped int
	listed, unlisted string
}{
	{
		name: "hosts",
		text: `# Title: sample
127.0.0.1 localhost
127.0.0.1 localhost.localdomain
255.255.255.255 broadcasthost
fe80::1%lo0 localhost
0.0.0.0 0.0.0.0
192.0.2.7 nas.test
0.0.0.0 ads.test # a comment.test
127.0.0.1	One.test  two.test.#three.test
::1 bücher.test
stray.test
0.0.0.0 ads.test
`,
		entries: 5, skipped: 6,
		listed:   "ads.test http://ADS.test.:8080/x?y one.test two.test xn--bcher-kva.test stray.test",
		unlisted: "www.ads.test bads.test localhost 0.0.0.0 nas.test comment.test three.test",
	},
	{
		name: "domains",
		text: `# source, url, date
bad.test
*.wild.test # and all below
192.0.2.1 # an address
2001:db8::1
198.51.100.0/24
port.test:8080
1.5
a.test,b.test
not a domain.test
`,
		entries: 4, skipped: 5,
		listed:   "bad.test wild.test a.b.wild.test 192.0.2.1 http://0xc0000201/ [::ffff:192.0.2.1] [2001:db8:0::1]",
		unlisted: "www.bad.test notwild.test 198.51.100.0/24 port.test 1.0.0.5 a.test domain.test",
	},
	{
		name: "subdomains", text: "bad.test\nhttp://page.test/\n", subdomains: true, entries: 2,
		listed: "bad.test a.b.bad.test", unlisted: "notbad.test bad.test.example www.page.test page.test/x",
	},
	{
		name: "adblock",
		text: `[Adblock Plus 2.0]
! Title: sample
||ads.test^
@@||ok.ads.test^|
||worst.ok.ads.test^$important
||malware.test^$all
||cdn.test^$third-party
||news.test/ads/
||prefix.test
||*.star.test^
@@||ads.test^$script
shop.test##.banner
banner.gif
/ad[0-9]+/
`,
		entries: 4, skipped: 8,
		listed:   "ads.test a.ads.test a.worst.ok.ads.test malware.test",
		unlisted: "ok.ads.test a.ok.ads.test cdn.test news.test/ads/ prefix.test a.star.test shop.test banner.gif",
	},
	{
		name: "adblock without a header", text: "||ads.test^\nshop.test##.banner\nshop.test#@#.ad\n||zip^\n", entries: 2, skipped: 2,
		listed: "ads.test a.zip", unlisted: "shop.test",
	},
	{
		name: "urls",
		text: `http://shared.test/~evil/login.php
https://root.test
https://files.test/get?id=1#top
http://192.0.2.9:8080/bin.sh
short.test/AbC
http://space.test/a b.exe
ftp://old.test/x
`,
		entries: 6, skipped: 1,
		listed: `https://shared.test/~evil/login.php https://me@shared.test/~evil/login.php shared.test//%7Eevil/login.php/?x=1#y root.test files.test/get?id=%31
			files.test/get?id=1&more=2 192.0.2.9:8080/bin.sh short.test/AbC space.test/a%20b.exe`,
		unlisted: `shared.test shared.test/~evil/ shared.test/~evil/login.php/x www.root.test root.test/page files.test/get
			files.test/get?id=12 192.0.2.9/bin.sh short.test/abc space.test/a old.test/x`,
	},
	{
		name: "URLhaus",
		text: `################################################################
# abuse.ch URLhaus Database Dump (CSV - recent URLs only)      #
#
# id,dateadded,url,url_status,last_online,threat,tags,urlhaus_link,reporter
"3","2026-01-02 03:04:05","http://bad.test/a,b.exe","online","2026-01-02 03:04:05","malware_download","32-bit,elf","https://feed.test/url/3/","r"
"2","2026-01-02 03:04:05","http://broken.test/
"1","2026-01-02 03:04:05","http://bad.test/old","offline","","malware_download","None","https://feed.test/url/1/","r"
`,
		entries: 2, skipped: 1, listed: "bad.test/a,b.exe bad.test/old", unlisted: "bad.test bad.test/a feed.test/url/3/ broken.test",
	},
	{
		name: "PhishTank",
		text: `phish_id,url,phish_detail_url,submission_time,verified,verification_time,online,target
2,https://evil.pages.test/,http://feed.test/phish_detail.php?phish_id=2,2026-01-02T03:04:05+00:00,yes,2026-01-02T03:04:05+00:00,yes,Other
1,"https://forms.test/?a=1,2",http://feed.test/phish_detail.php?phish_id=1,2026-01-02T03:04:05+00:00,yes,2026-01-02T03:04:05+00:00,yes,"Bank, Inc."
`,
		entries: 2, listed: "evil.pages.test forms.test/?a=1,2", unlisted: "pages.test forms.test feed.test/phish_detail.php?phish_id=2",
	},
	{name: "note of two lines", text: "url,note\nbad.test/x,\"one\ntwo\"\nbad.test/y,\n", entries: 2, skipped: 1, listed: "bad.test/x bad.test/y"},
	{name: "spreadsheet", text: "Note;URL\n;http://bad.test/x\n", entries: 1, listed: "bad.test/x", unlisted: "bad.test"},
}

// savedAs has the ways in which one list reaches the disk.
var savedAs = map[string]func(string) string{
	"clean":       func(s string) string { return s },
	"CRLF, BOM":   func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	"CR":          func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	"spaces":      func(s string) string { return "\n " + strings.ReplaceAll(s, "\n", " \t\n\n  ") },
	"no last end": strings.TrimSpace,
	"gzip":        gzipped,
	"zip":         func(s string) string { return zipped(s, "feed/", "feed/csv.txt", "__MACOSX/._csv.txt") },
	"UTF-16": func(s string) string {
		s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return s
	},
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	w.Close()
	return b.String()
}

func zipped(text string, names ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range names {
		file, _ := w.Create(name)
		_, _ = file.Write([]byte(text))
	}
	w.Close()
	return b.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// local returns a set of one list, in a file that holds text.
func local(t testing.TB, text string) Set {
	path := filepath.Join(t.TempDir(), "list.txt")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return New(filepath.Join(t.TempDir(), "lists"), []Spec{{Name: "test", Source: path}})
}

func match(t testing.TB, s Set, raw string) (string, error) {
	t.Helper()
	u, err := weburl.Parse(raw)
	must(t, err)
	return s.Match(u)
}

// want checks each of the space-separated URLs against the name of a list, or "".
func want(t testing.TB, s Set, list, urls string) {
	t.Helper()
	for raw := range strings.FieldsSeq(urls) {
		if got, err := match(t, s, raw); got != list || err != nil {
			t.Errorf("Match(%s) = %q, %v; want %q", raw, got, err, list)
		}
	}
}

func TestFormats(t *testing.T) {
	for _, format := range formats {
		for way, save := range savedAs {
			t.Run(format.name+"/"+way, func(t *testing.T) {
				s := local(t, save(format.text))
				s[0].Subdomains = format.subdomains
				want(t, s, "test", format.listed)
				want(t, s, "", format.unlisted)
				if got := s[0].Status(); got.Entries != format.entries || got.Skipped != format.skipped || got.Error != "" {
					t.Errorf("Status = %+v, want %d entries and %d skipped", got, format.entries, format.skipped)
				}
			})
		}
	}
}

func TestBzip2(t *testing.T) {
	packed, err := os.ReadFile("testdata/phishtank.csv.bz2")
	must(t, err)
	want(t, local(t, string(packed)), "test", "bad.test/login")
}

func FuzzParse(f *testing.F) {
	for _, format := range formats {
		f.Add(format.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := parse(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, e := range got.entries {
			if e&meanings == 0 {
				t.Fatalf("entry %x means nothing", e)
			}
			if e.hash() == hash("unlisted.example") && !strings.Contains(strings.ToLower(text), "unlisted") {
				t.Fatal("a host is listed that the text does not name")
			}
		}
		if (got.skipped == 0) != (got.firstSkipped == 0) {
			t.Fatalf("%d lines skipped, the first at %d", got.skipped, got.firstSkipped)
		}
	})
}

// Whatever a URL looks like, listing it blocks it, and never its host.
func FuzzURLEntry(f *testing.F) {
	f.Add("login.php?a=1&b=%2f#x")
	f.Add("a/../%2e%2E/,url;")
	f.Add(",url")
	f.Fuzz(func(t *testing.T, rest string) {
		u, err := weburl.Parse("http://shared.test/" + rest)
		if err != nil {
			return
		}
		got, err := parse(strings.NewReader(u.String()))
		if err != nil || len(got.entries) != 1 {
			t.Fatalf("parse(%s) = %+v, %v", u, got, err)
		}
		probes := probesFor(u)
		if e := got.entries[0]; e != probes[len(probes)-1].hash|exact || e.hash() == hash(u.Host) {
			t.Fatalf("%s is listed as something else", u)
		}
	})
}
