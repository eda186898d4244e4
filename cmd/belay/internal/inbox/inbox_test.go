package inbox_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/belay/belay/cmd/belay/internal/server"
	"github.com/belay/belay/cmd/belay/internal/servertest"
	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/fakevendor"
	"github.com/belay/belay/internal/guesttest"
)

const key = "0123456789abcdef0123456789abcdef"

func start(t *testing.T, guest guesttest.Guest) *servertest.Rig {
	return servertest.Start(t, servertest.Only(t, guest), server.Options{Names: []string{"Belay.example:8443"}})
}

// A visitor makes plain requests, with its headers, and follows no redirect.
type visitor struct {
	t      *testing.T
	rig    *servertest.Rig
	header http.Header
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (v visitor) send(method, path string, form url.Values) reply {
	v.t.Helper()
	req, err := http.NewRequestWithContext(v.t.Context(), method, v.rig.URL+path, strings.NewReader(form.Encode()))
	servertest.Must(v.t, err)
	req.Header, req.Host = v.with("Content-Type", "application/x-www-form-urlencoded").header, v.header.Get("Host")
	req.Close = true
	resp, err := http.DefaultTransport.RoundTrip(req)
	servertest.Must(v.t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	servertest.Must(v.t, err)
	return reply{resp.StatusCode, resp.Header, string(body)}
}

func (v visitor) get(path string) reply { return v.send("GET", path, nil) }

// answer returns the page that an answer leads to.
func (v visitor) answer(answer string, ids ...string) string {
	return v.get(v.send("POST", "/answer", url.Values{"key": {key}, "answer": {answer}, "id": ids}).header.Get("Location")).body
}

func (v visitor) with(name, value string) visitor {
	if v.header = v.header.Clone(); v.header == nil {
		v.header = http.Header{}
	}
	v.header.Set(name, value)
	return v
}

func signIn(t *testing.T, rig *servertest.Rig) visitor {
	v := visitor{t: t, rig: rig}
	r := v.send("POST", "/login", url.Values{"token": {" " + servertest.Oncall + "\n"}, "key": {key}})
	cookie, _, _ := strings.Cut(r.header.Get("Set-Cookie"), ";")
	return v.with("Cookie", cookie)
}

func wantIn(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, w := range words {
		if !strings.Contains(text, w) {
			t.Errorf("no %q in:\n%s", w, text)
		}
	}
}

func wantStatus(t *testing.T, rig *servertest.Rig, want host.Status, ids ...string) {
	t.Helper()
	for _, id := range ids {
		if got := rig.Approval(t, id).Status; got != want {
			t.Errorf("request %s is %s, want %s", id, got, want)
		}
	}
}

func TestLogin(t *testing.T) {
	v := visitor{t: t, rig: start(t, guesttest.Guest{})}
	for _, path := range []string{"/", "/requests/abc", "/grants", "/activity", "/health"} {
		if got := v.get(path).header.Get("Location"); got != "/login?back="+url.QueryEscape(path) {
			t.Errorf("%s leads to %q", path, got)
		}
	}
	for _, token := range []string{"", "wrong", servertest.Agent, servertest.Harness} {
		r := v.send("POST", "/login", url.Values{"token": {token}, "key": {key}})
		if r.status != http.StatusForbidden || r.header.Get("Set-Cookie") != "" {
			t.Errorf("the token %q gives %d, %v", token, r.status, r.header)
		}
	}
	wantIn(t, v.send("POST", "/login", url.Values{"token": {servertest.Approver}}).body, "needs JavaScript and local storage")

	for back, want := range map[string]string{
		"/grants": "/grants", "/requests/abc": "/requests/abc", "": "/", "//evil.example": "/", `/\evil.example`: "/",
		"https://evil.example/": "/", "/requests/..//evil.example": "/requests/..%2F%2Fevil.example",
	} {
		r := v.with("Origin", "https://belay.example").with("Host", "belay.example").
			send("POST", "/login", url.Values{"token": {servertest.Approver}, "key": {key}, "back": {back}})
		if got := r.header.Get("Location"); got != want {
			t.Errorf("back=%q leads to %q, want %q", back, got, want)
		}
		wantIn(t, r.header.Get("Set-Cookie"), "HttpOnly", "Secure", "SameSite=Lax")
	}
}

func TestSessionEndsWithItsToken(t *testing.T) {
	rig := start(t, guesttest.Guest{})
	v := signIn(t, rig)
	longer := v.with("Cookie", strings.Replace(v.header.Get("Cookie"), "=", "=9", 1))
	if a, b := v.get("/").status, longer.get("/").status; a != http.StatusOK || b != http.StatusSeeOther {
		t.Errorf("the cookie gives %d, and %d with a later end", a, b)
	}
	rig.Write(t, "tokens", "approver another-secret\n")
	for v.get("/").status != http.StatusSeeOther {
		time.Sleep(50 * time.Millisecond)
	}
}

func TestOnlyTheBrowserThatSignedInCanAnswer(t *testing.T) {
	rig := start(t, guesttest.Guest{})
	id, v := rig.Pending(t, host.Request{URL: "http://wiki/"}), signIn(t, rig)
	form := func(key string) url.Values { return url.Values{"key": {key}, "answer": {"approve"}, "id": {id}} }
	for name, r := range map[string]reply{
		"no cookie":       v.with("Cookie", "").send("POST", "/answer", form(key)),
		"a bearer token":  v.with("Cookie", "").with("Authorization", "Bearer "+servertest.Agent).send("POST", "/answer", form(key)),
		"the cookie only": v.send("POST", "/answer", form("")),
		"another key":     v.send("POST", "/answer", form(key+"0")),
		"another site":    v.with("Origin", "https://evil.example").send("POST", "/answer", form(key)),
		"another port":    v.with("Sec-Fetch-Site", "same-site").send("POST", "/answer", form(key)),
		"another name":    v.with("Host", "evil.example").send("POST", "/answer", form(key)),
		"a GET":           v.get("/answer?" + form(key).Encode()),
	} {
		if r.status != http.StatusForbidden && r.status != http.StatusMethodNotAllowed {
			t.Errorf("with %s, the status is %d", name, r.status)
		}
		wantIn(t, r.header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
	}
	v.get("/requests/" + id + "?" + form(key).Encode())
	wantStatus(t, rig, host.StatusPending, id)

	wantIn(t, v.answer("approve", id), "approved")
	wantIn(t, v.answer("deny", id), "too late", "Already approved by on call")
	wantStatus(t, rig, host.StatusApproved, id)
}

func TestHostNames(t *testing.T) {
	v := signIn(t, start(t, guesttest.Guest{}))
	for name, want := range map[string]int{
		"localhost:8787": 200, "[::1]:8787": 200, "192.0.2.1": 200, "belay.example": 200, "BELAY.example:1": 200,
		"evil.example": 403, "belay.example.evil.example": 403, "localhost.evil.example": 403, "127.0.0.1.evil.example": 403,
	} {
		if got := v.with("Host", name).get("/").status; got != want {
			t.Errorf("%s gives %d, want %d", name, got, want)
		}
	}
}

func TestFailuresAreShown(t *testing.T) {
	rig := start(t, guesttest.Guest{})
	id, v := rig.Pending(t, host.Request{URL: "http://wiki/"}), signIn(t, rig)
	wantIn(t, v.get("/requests/nosuch").body, "no such request")
	r := v.send("POST", "/answer", url.Values{"key": {key}, "answer": {"approve"}, "id": {id}, "scope": {"world"}})
	wantIn(t, r.body, "the scope is once, url, host or site")

	rig.StoreDown.Store(true)
	if r := v.get("/"); r.status != http.StatusServiceUnavailable || strings.Contains(r.body, "Nothing waits") {
		t.Errorf("with the store down: %d %s", r.status, r.body)
	}
	wantIn(t, v.get("/health").body, "the store is down")
}

func TestFailedNotificationsAreShown(t *testing.T) {
	service := httptest.NewServer(http.NotFoundHandler())
	defer service.Close()
	config := fmt.Sprintf("[notify.ntfy]\nurl = %q\n", service.URL+"/topic")
	rig := servertest.Start(t, config+servertest.Only(t, guesttest.Guest{}), server.Options{})
	rig.Pending(t, host.Request{URL: "http://wiki/"})
	v := signIn(t, rig)
	for !strings.Contains(v.get("/").body, "Notifications are not getting through") {
		time.Sleep(50 * time.Millisecond)
	}
	wantIn(t, v.get("/health").body, "Notifications to ntfy", "404")
}

// withKovrex returns the configuration of a fake vendor.
func withKovrex(t *testing.T) (config string, vendor *fakevendor.Kovrex) {
	const key = "kvx_live_0123456789abcdef"
	vendor = fakevendor.NewKovrex(key)
	service := httptest.NewServer(vendor)
	t.Cleanup(service.Close)
	t.Setenv("VENDOR_KEY", key)
	return fmt.Sprintf("\n[authorities.kovrex]\nendpoint = %q\nkey_env = 'VENDOR_KEY'\ntimeout = '1m'\ncalls_per_minute = 10000\n", service.URL), vendor
}

func TestGroups(t *testing.T) {
	config, vendor := withKovrex(t)
	rig := servertest.Start(t, servertest.Only(t, guesttest.Guest{})+config, server.Options{})
	pending := func(url string) string { return rig.Pending(t, host.Request{URL: url}) }
	vendor.Always(new(fakevendor.KovrexVerdict("MALICIOUS")))
	pending("https://a.bad.example/")
	pending("https://b.bad.example/")
	rig.Host.Check(t.Context(), host.Request{URL: "https://flagged.example/"})

	vendor.Always(new(fakevendor.KovrexError(http.StatusUnauthorized, "invalid_key")))
	one, two, flagged := pending("https://one.example/"), pending("https://two.example/"), pending("https://flagged.example/")
	v := signIn(t, rig)
	page := v.get("/").body
	// What was flagged before the outage is not among those that one press approves.
	wantIn(t, page, "5 requests waiting", "2 requests on this site", "kovrex could not answer", "Approve all 2 once",
		`id="row-`+one, `id="row-`+two, `id="site-flagged.example"`, `href="/health#authority-kovrex"`)
	wantIn(t, v.get("/health").body, `id="authority-kovrex"`)

	wantIn(t, v.answer("approve", one, two), "and 1 other request")
	wantStatus(t, rig, host.StatusApproved, one, two)
	wantStatus(t, rig, host.StatusPending, flagged)
}

func TestFloodDoesNotHideOtherSites(t *testing.T) {
	rig := start(t, guesttest.Guest{})
	for i := range 30 {
		rig.Pending(t, host.Request{URL: fmt.Sprint("http://wiki/", i)})
	}
	last := rig.Pending(t, host.Request{URL: "http://printer/"})
	wantIn(t, signIn(t, rig).get("/").body, "31 requests waiting", "Refuse all 25", "5 more requests", "request-"+last)
}

func TestActivity(t *testing.T) {
	rig := servertest.Start(t, "mode = 'observe'\ndeny = ['ads.example']"+servertest.Only(t, guesttest.Guest{}), server.Options{})
	for _, url := range []string{"go.example", "go.example", "ads.example", "http://wiki/", "http://wiki/"} {
		rig.Host.Check(t.Context(), host.Request{URL: url, Agent: "scout"})
	}
	v := signIn(t, rig)
	wantIn(t, v.get("/").body, "only observing")
	for _, period := range []string{"1d", "7d", "30d", "nonsense"} {
		wantIn(t, v.get("/activity?period="+period).body, "would have stopped 3 checks",
			"Allowed</dt><dd>2<", "Asked</dt><dd>1<", "Blocked</dt><dd>2<", `<rect class="warn"`, "deny_list", "https://go.example/")
	}
	if page := v.get("/activity?outcome=block").body; strings.Contains(page, "https://go.example/") {
		t.Error("an allowed URL is among the blocked")
	}
}
