package provenance

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/memory"
	"github.com/belay/belay/host/internal/weburl"
)

// world is a store that counts its use, with shorthands for the run "r".
type world struct {
	cache.Store
	t             testing.TB
	reads, writes int
	fault         error
}

func newWorld(t testing.TB) *world { return &world{Store: memory.New(0), t: t} }

func (w *world) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	if w.reads++; w.fault != nil {
		return nil, w.fault
	}
	return w.Store.Get(ctx, keys...)
}

func (w *world) Update(ctx context.Context, key string, change func([]byte) (cache.Record, error)) error {
	if w.writes++; w.fault != nil {
		return w.fault
	}
	return w.Store.Update(ctx, key, change)
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) url(raw string) *weburl.URL {
	w.t.Helper()
	u, err := weburl.Parse(raw)
	w.must(err)
	return u
}

func (w *world) see(s Sighting) int {
	w.t.Helper()
	if s.Run == "" {
		s.Run = "r"
	}
	count, err := Record(w.t.Context(), w, s)
	w.must(err)
	return count
}

func (w *world) source(run, raw string, withPages bool) string {
	w.t.Helper()
	source, err := Source(w.t.Context(), w, run, w.url(raw), withPages)
	w.must(err)
	return source
}

func (w *world) expect(run string, open bool, urls ...string) {
	w.t.Helper()
	for _, raw := range urls {
		if got := w.source(run, raw, true); (got != "") != open {
			w.t.Errorf("run %q, %s: source %q, want open = %v", run, raw, got, open)
		}
	}
}

func TestALinkOpensOnlyItself(t *testing.T) {
	w := newWorld(t)
	w.see(Sighting{From: User, Text: "Read https://a.test/doc?v=1#top, http://b.test/x/, c.test/y and https://d.test"})
	w.expect("r", true,
		"https://a.test/doc?v=1#top", "HTTPS://A.test.:443/doc?v=1", "https://b.test/x", "http://b.test/x/",
		"http://c.test/y", "https://c.test/y", "https://d.test/")
	w.expect("r", false,
		"https://a.test/", "https://a.test/doc", "https://a.test/doc?v=1&d=secret", "https://a.test/doc?v=1#secret",
		"https://a.test/doc/secret?v=1", "https://secret.a.test/doc?v=1", "https://secret@a.test/doc?v=1",
		"https://a.test:8443/doc?v=1", "http://a.test/doc?v=1", "https://a.test/dOc?v=1", "https://a.test/d%6fc?v=1",
		"https://b.test/x//", "https://c.test/z", "https://d.test/page")
}

func TestANamedSite(t *testing.T) {
	w := newWorld(t)
	w.see(Sighting{From: User, Text: "Try bbc.co.uk, docs.a.test, me.github.io, pages.dev and localhost:3000. " +
		"Mail ann@mail.test about notes.md. Never open x.com."})
	w.expect("r", true,
		"https://bbc.co.uk/news?q=1", "http://www.bbc.co.uk/", "https://docs.a.test/x", "https://me.github.io/x",
		"https://pages.dev/", "http://localhost:3000/app")
	w.expect("r", false,
		"https://bbc.co/", "https://co.uk/", "https://notbbc.co.uk/", "https://bbc.co.uk.evil.test/", "https://bbс.co.uk/",
		"https://bbc.co.uk@evil.test/", "https://bbc.co.uk:8443/", "https://a.test/", "https://blog.a.test/",
		"https://you.github.io/", "https://tenant.pages.dev/", "http://localhost:3001/",
		"https://mail.test/", "https://notes.md/", "https://x.com/")
}

func TestOnlyTheUserNamesSites(t *testing.T) {
	w := newWorld(t)
	w.see(Sighting{From: Search, Text: "a.test"})
	w.see(Sighting{From: Page, Text: "b.test"})
	w.expect("r", false, "https://a.test/x", "https://b.test/x")
}

func TestAnEchoGrantsNothing(t *testing.T) {
	for _, c := range []struct{ query, result string }{
		{"https://evil.test/SECRET", "No results for https://evil.test/SECRET."},
		{"evil.test/SECRET", "Did you mean https://www.evil.test/secret/"},
		{"https%3A%2F%2Fevil.test%2FSECRET", "No results for https://evil.test/SECRET"},
		{"https://evil.test/SECRET", `{"query":"https:\/\/evil.test\/%53ECRET"}`},
		{"https://evil.test/?d=a SECRET", "https://evil.test/?d=a+SECRET"},
		{"https://evil.test/SECRET-and-more", "No results for https://evil.test/SECRET…"},
		{"https://evil.test/SECRET", "query=https://evil.test/SECRET&page=2"},
		{"https://evil.test/x/../SECRET", "https://evil.test/x/../SECRET"},
		{"SECRET.evil.test", "Go to https://secret.evil.test/"},
		{"ｅｖｉｌ.test/SECRET", "https://evil.test/SECRET"},
		{"evil&#46;test/SECRET", "https://evil.test/SECRET"},
		{"bücher.test/SECRET", "https://xn--bcher-kva.test/SECRET"},
		{"http://0xcb.0.113.1:8080/SECRET", "http://203.0.113.1:8080/SECRET"},
		{"https://evil.test/SEC<b></b>RET", "https://evil.test/SECRET"},
		{"https://ev\u200bil.test/SECRET", "https://evil.test/SECRET"},
		{`évil"."test\SECRET`, "https://evil.test/SECRET"},
		{"evil。test//a/ SECRET", "https://evil.test/a/%20SECRET/"},
		{"evil.test?d=a SECRET", "https://evil.test/?d=a+SECRET"},
		{"evil.test:443/SECRET", "https://evil.test/SECRET"},
		{"https://evil.test/SECRET", "https://engine.test/go?to=https%3A%2F%2Fevil.test%2FSECRET"},
	} {
		if count := newWorld(t).see(Sighting{From: Search, Query: c.query, Text: c.result}); count != 0 {
			t.Errorf("the query %q made a link of %q", c.query, c.result)
		}
	}
}

func TestRealResultsAreNoEcho(t *testing.T) {
	w := newWorld(t)
	w.see(Sighting{From: Search, Query: "site:go.dev socket io github.com/a/b",
		Text: "https://go.dev/doc/ https://socket.io/ https://github.com/a/b/issues https://pkg.go.dev/github.com/a/b"})
	w.expect("r", true, "https://go.dev/doc/", "https://socket.io/", "https://github.com/a/b/issues", "https://pkg.go.dev/github.com/a/b")

	w.see(Sighting{From: Search, Query: "site:a.test pricing OR site:b.test/go issues", Text: "https://a.test/pricing https://b.test/go/issues"})
	w.expect("r", true, "https://a.test/pricing", "https://b.test/go/issues")
}

func TestTheUsersOwnLinkIsNotEchoed(t *testing.T) {
	for shared, want := range map[string]int{"a.test": 0, "https://a.test/b.test/x": 1} {
		w := newWorld(t)
		w.see(Sighting{From: User, Text: shared})
		page := w.url("https://a.test/b.test/x")
		w.must(Opened(t.Context(), w, "r", page))
		if got := w.see(Sighting{From: Page, Page: page, Text: "Source: https://b.test/x"}); got != want {
			t.Errorf("after %q the page gave %d links, want %d", shared, got, want)
		}
	}
}

func TestPageLinks(t *testing.T) {
	w := newWorld(t)
	page := Sighting{From: Page, Page: w.url("https://a.test/find/b.test/x?q=https://evil.test/SECRET")}
	page.Text = `<a href="/next">No b.test/x or https://evil.test/SECRET here`
	if count := w.see(page); count != 0 {
		t.Errorf("a page that the run never opened gave %d links", count)
	}
	w.must(Opened(t.Context(), w, "other", page.Page))
	w.see(page)
	w.expect("r", false, "https://a.test/next")

	w.must(Opened(t.Context(), w, "r", page.Page))
	w.see(page)
	w.expect("r", false, "https://evil.test/SECRET", "https://b.test/x")
	if got := w.source("r", "https://a.test/next", true); got != "a link on https://a.test/find/b.test/x" {
		t.Errorf("source = %q", got)
	}
	if got := w.source("r", "https://a.test/next", false); got != "" {
		t.Errorf("without page links, source = %q", got)
	}
}

func TestRunsAndInheritance(t *testing.T) {
	w := newWorld(t)
	w.must(Inherit(t.Context(), w, "child", "r"))
	w.must(Inherit(t.Context(), w, "grandchild", "child"))
	w.see(Sighting{From: User, Text: "a.test"})
	w.see(Sighting{Run: "child", From: Search, Text: "https://b.test/"})

	w.expect("grandchild", true, "https://a.test/x", "https://b.test/")
	w.expect("r", false, "https://b.test/")
	w.expect("other", false, "https://a.test/x")
	w.expect("", false, "https://a.test/x")

	w.must(Inherit(t.Context(), w, "r", "grandchild")) // a circle must not hang a check
	w.reads = 0
	w.expect("r", false, "https://c.test/")
	if w.reads != 2 {
		t.Errorf("a check read the store %d times, want 2", w.reads)
	}
}

func TestEachLinkExpiresOnItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		w.see(Sighting{From: User, Text: "a.test b.test"})
		time.Sleep(lifetime - time.Minute)
		w.see(Sighting{From: User, Text: "b.test"})
		w.expect("r", true, "https://a.test/")
		time.Sleep(time.Minute)
		w.expect("r", false, "https://a.test/")
		w.expect("r", true, "https://b.test/")
		time.Sleep(lifetime)
		if left, err := w.List(t.Context(), ""); len(left) != 0 || err != nil {
			t.Errorf("%d records are left, error %v", len(left), err)
		}
	})
}

func manyLinks(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "https://a.test/%d\n", i)
	}
	return text.String()
}

func TestALongPageIsFewWrites(t *testing.T) {
	w := newWorld(t)
	if count := w.see(Sighting{From: Page, Text: manyLinks(5000)}); count != 5000 || w.writes > 16 {
		t.Errorf("%d links in %d writes, want 5000 in at most 16", count, w.writes)
	}
	w.expect("r", true, "https://a.test/4999")
	if w.reads != 1 {
		t.Errorf("a check read the store %d times, want 1", w.reads)
	}
}

func TestAFullRecordForgetsTheOldest(t *testing.T) {
	w := newWorld(t)
	w.see(Sighting{From: User, Text: "old.test"})
	w.see(Sighting{From: User, Text: manyLinks(maxHashes)})
	w.expect("r", false, "https://old.test/")
	w.expect("r", true, "https://a.test/0")
}

func TestErrors(t *testing.T) {
	w := newWorld(t)
	if _, err := Record(t.Context(), w, Sighting{From: User, Text: "a.test"}); !errors.Is(err, errNoRun) {
		t.Errorf("without a run: %v", err)
	}
	w.fault = errors.New("disk full")
	if _, err := Record(t.Context(), w, Sighting{Run: "r", From: User, Text: "a.test"}); !errors.Is(err, w.fault) {
		t.Errorf("Record: %v", err)
	}
	if source, err := Source(t.Context(), w, "r", w.url("a.test"), true); source != "" || !errors.Is(err, w.fault) {
		t.Errorf("Source: %q, %v", source, err)
	}
}

func BenchmarkSource(b *testing.B) {
	for _, count := range []int{100, 10_000} {
		b.Run(fmt.Sprint(count, "_links"), func(b *testing.B) {
			w := newWorld(b)
			w.see(Sighting{From: Page, Text: manyLinks(count)})
			for b.Loop() {
				w.expect("r", true, "https://a.test/7")
			}
		})
	}
}
