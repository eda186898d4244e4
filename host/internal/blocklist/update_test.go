package blocklist

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/belay/belay/host/internal/weburl"
)

// served returns a set of one list, and a way to say how its server answers.
func served(t *testing.T, path string) (Set, func(http.HandlerFunc)) {
	var handler atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler.Load().(http.HandlerFunc)(w, r)
	}))
	t.Cleanup(server.Close)
	return New(t.TempDir(), []Spec{{Name: "test", Source: server.URL + path}}), func(h http.HandlerFunc) { handler.Store(h) }
}

func body(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

// wire answers with exactly these bytes, and hangs up.
func wire(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, text)
			conn.Close()
		}
	}
}

func domains(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "0.0.0.0 host%d.test\n", i)
	}
	return b.String()
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

func TestBadDownloadKeepsTheOldList(t *testing.T) {
	const ok = "HTTP/1.1 200 OK\r\n"
	packed := gzipped(domains(1000))
	s, answer := served(t, "/secret/list?key=secret")
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		words   string
	}{
		"not found":     {http.NotFound, "HTTP 404"},
		"over quota":    {wire("HTTP/1.1 509 secret\r\n\r\n"), "less often"},
		"hung up":       {wire(""), "EOF"},
		"short length":  {wire(ok + "Content-Length: 100\r\n\r\nnew.test\n"), "cut short"},
		"short chunks":  {wire(ok + "Transfer-Encoding: chunked\r\n\r\n9\r\nnew.test\n\r\n"), "cut short"},
		"unframed":      {wire(ok + "\r\nnew.test\nother.te"), "cut short"},
		"short gzip":    {body(packed[:len(packed)/2]), "cut short"},
		"short zip":     {body(zipped("new.test", "a")[:50]), "not a valid zip"},
		"short CSV":     {body("id,url\n1,\"http://new.test/\"\n2,\"http://ot"), "cut short"},
		"two files":     {body(zipped("new.test", "a", "b")), "2 files"},
		"empty":         {body(""), "empty"},
		"only comments": {body("# nothing today\n"), "empty"},
		"HTML":          {body("\n<!DOCTYPE html>\nnew.test\n"), "web page"},
		"JSON":          {body(`{"error": "no"}`), "see line 1"},
		"apology":       {body("We have moved.\nPlease see\nnew.test\n"), "error message"},
		"endless line":  {body(strings.Repeat("x", 2<<20)), "line 1 is longer"},
		"redirect loop": {http.RedirectHandler("/secret", http.StatusFound).ServeHTTP, "too often"},
	} {
		t.Run(name, func(t *testing.T) {
			answer(body(domains(100)))
			must(t, s[0].Update(t.Context()))
			if got := s[0].Status(); got.Error != "" {
				t.Errorf("Status after a good update = %+v", got)
			}
			answer(test.handler)
			wantError(t, s[0].Update(t.Context()), test.words)
			want(t, s, "test", "host7.test")
			want(t, s, "", "new.test")
			got := New(s[0].dir, []Spec{s[0].Spec})[0].Status()
			if got.Entries != 100 || !strings.Contains(got.Error, test.words) || strings.Contains(fmt.Sprint(got), "secret") {
				t.Errorf("Status = %+v", got)
			}
		})
	}
}

func TestNeverLoaded(t *testing.T) {
	s, answer := served(t, "/")
	_, err := match(t, s, "any.test")
	wantError(t, err, "belay lists update")
	want(t, append(s, local(t, "bad.test")...), "test", "bad.test") // another list can still block

	answer(body("bad.test\n"))
	must(t, s[0].Update(t.Context()))
	want(t, s, "", "any.test")
	_, err = match(t, New(s[0].dir, []Spec{{Name: "test", Source: s[0].Source + "other"}}), "any.test")
	wantError(t, err, "never been loaded")
}

func TestKey(t *testing.T) {
	s, answer := served(t, "/{key}/list")
	s[0].KeyEnv = "BELAY_TEST_FEED_KEY"
	wantError(t, s[0].Update(t.Context()), "set BELAY_TEST_FEED_KEY")

	t.Setenv("BELAY_TEST_FEED_KEY", "s3cret\n")
	answer(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/s3cret/list" {
			http.Redirect(w, r, "/mirror", http.StatusFound)
		} else if r.URL.Path == "/mirror" && r.Referer() == "" && strings.Contains(r.UserAgent(), "Belay") {
			body("bad.test\n")(w, r)
		}
	})
	must(t, s[0].Update(t.Context()))

	answer(wire("s3cret is wrong\r\n\r\n"))
	if err := s[0].Update(t.Context()); err == nil || strings.Contains(err.Error()+s[0].Status().Error, "s3cret") {
		t.Errorf("Update = %v", err)
	}
}

func TestWhereListsMayComeFrom(t *testing.T) {
	for source, ok := range map[string]bool{
		"https://feed.test/{key}/a": true, "http://127.0.0.1:8080/": true, "http://[::1]/": true, "http://localhost/": true,
		"http://feed.test/": false, "http://localhost.feed.test/": false, "ftp://localhost/": false, "https:///a": false, "https://a b/": false,
	} {
		if err := CheckURL(source); (err == nil) != ok {
			t.Errorf("CheckURL(%s) = %v", source, err)
		}
	}
	via := []*http.Request{httptest.NewRequest(http.MethodGet, "https://feed.test/", nil)}
	for target, ok := range map[string]bool{"https://cdn.test/": true, "http://cdn.test/": false, "http://127.0.0.1/": false} {
		if err := checkRedirect(httptest.NewRequest(http.MethodGet, target, nil), via); (err == nil) != ok {
			t.Errorf("a redirect to %s: %v", target, err)
		}
	}
}

func TestLocalFileIsFollowed(t *testing.T) {
	s := local(t, "old.test\n")
	save := func(text string) { must(t, os.WriteFile(s[0].Source, []byte(text), 0o600)) }
	want(t, s, "test", "old.test")
	save("newer.test\n")
	want(t, s, "test", "newer.test")
	want(t, s, "", "old.test")

	for words, spoil := range map[string]func(){
		"empty":         func() { save("") },
		"list.txt":      func() { must(t, os.Remove(s[0].Source)) },
		"error message": func() { save("The export failed. For help, see\nhttps://status.test/help\n") },
	} {
		spoil()
		want(t, s, "test", "newer.test")
		if got := s[0].Status(); !strings.Contains(got.Error, words) {
			t.Errorf("Status = %+v, want a problem with %q", got, words)
		}
	}
	save("added.test\nnot an entry\n")
	want(t, s, "test", "added.test")
	want(t, s, "test", "newer.test")
	wantError(t, s[0].Update(t.Context()), "old entries stay")
	want(t, s, "test", "added.test")
	want(t, s, "test", "newer.test")
	save("# nothing for now\n")
	want(t, s, "", "newer.test")

	_, err := match(t, local(t, ""), "any.test")
	wantError(t, err, "empty")
}

func TestDamagedIndexIsNeverAnEmptyList(t *testing.T) {
	remote, answer := served(t, "/")
	answer(body("bad.test\n"))
	for name, damage := range map[string]func([]byte) []byte{
		"empty":     func([]byte) []byte { return nil },
		"truncated": func(b []byte) []byte { return b[:blockSize+10] },
		"zeroed":    func(b []byte) []byte { return append(b[:blockSize], make([]byte, blockSize)...) },
		"flipped":   func(b []byte) []byte { b[blockSize+3] ^= 1; return b },
	} {
		t.Run(name, func(t *testing.T) {
			for _, s := range []Set{remote, local(t, "bad.test\n")} {
				must(t, s[0].Update(t.Context()))
				content, err := os.ReadFile(s[0].path(indexFile))
				must(t, err)
				must(t, os.WriteFile(s[0].path(indexFile), damage(content), 0o600))
				if name, err := match(t, s, "bad.test"); name == "" {
					wantError(t, err, "damaged")
				}
				if s[0].Due() {
					must(t, s[0].Update(t.Context()))
				}
				want(t, s, "test", "bad.test")
			}
		})
	}
}

func TestChecksDuringUpdatesSeeAWholeList(t *testing.T) {
	s := local(t, domains(5000))
	var wg sync.WaitGroup
	for range 3 {
		other := New(s[0].dir, []Spec{s[0].Spec})
		wg.Go(func() {
			for range 5 {
				if err := other[0].Update(t.Context()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for i := range 5000 {
		want(t, s, "test", fmt.Sprintf("host%d.test", i))
	}
	wg.Wait()
}

func TestOverflowingBucket(t *testing.T) {
	var entries []entry
	for i := range entry(slots + 1) {
		entries = append(entries, (i*3)<<4|exact) // all in the first of three buckets
	}
	if blocks := buildIndex(entries, summary{}); len(blocks) <= 1+3 || blocks[0].word(2) != slots+1 {
		t.Errorf("%d blocks hold %d entries", len(blocks), blocks[0].word(2))
	}
}

func TestDue(t *testing.T) {
	s, answer := served(t, "/")
	l := s[0]
	wantDue := func(when string, want bool) {
		if l.Due() != want {
			t.Errorf("%s: Due = %t", when, !want)
		}
	}
	wantDue("never loaded", true)
	ctx, cancel := context.WithCancel(t.Context())
	answer(func(_ http.ResponseWriter, r *http.Request) {
		wantDue("during a download", false)
		cancel()
		<-r.Context().Done()
	})
	wantError(t, l.Update(ctx), "canceled")
	wantDue("after a cancelled download", true)

	answer(http.NotFound)
	wantError(t, l.Update(t.Context()), "404")
	wantDue("after a failure", false)

	answer(body("bad.test\n"))
	must(t, l.Update(t.Context()))
	wantDue("after an update", false)
	l.Every = time.Nanosecond
	wantDue("once it is old", true)
}

func BenchmarkMatch(b *testing.B) {
	u, err := weburl.Parse("https://www.example.test/doc/?page=2")
	must(b, err)
	for _, n := range []int{10, 1_000_000} {
		s := local(b, domains(n))
		b.Run(fmt.Sprint("update/", n), func(b *testing.B) {
			for b.Loop() {
				must(b, s[0].Update(b.Context()))
			}
		})
		b.Run(fmt.Sprint("match/", n), func(b *testing.B) {
			for b.Loop() {
				_, err := s.Match(u)
				must(b, err)
			}
		})
	}
}
