package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/belay/belay/sdk/abi"
)

const publicAddr, privateAddr = "203.0.113.1", "10.0.0.1"

// A web is a made-up internet. Every name and address leads to one loopback
// server, which redirects to the query's "to" and otherwise echoes its request.
type web struct {
	*rig
	server    *httptest.Server
	transport *Transport

	mu                       sync.Mutex
	dns                      map[string]string // a name's addresses; the rest are public
	lookedUp, dialed, served []string
}

func newWeb(t *testing.T, config string) *web {
	w := unstartedWeb(t, config)
	w.server.Start()
	return w
}

func unstartedWeb(t *testing.T, config string) *web {
	w := &web{rig: newRig(t, config), dns: map[string]string{}}
	w.server = httptest.NewUnstartedServer(w)
	w.transport = &Transport{Checker: w.Host, Resolve: w.resolve, DialContext: w.dial}
	t.Cleanup(w.server.Close)
	t.Cleanup(w.transport.CloseIdleConnections)
	return w
}

func (w *web) note(list *[]string, item string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*list = append(*list, item)
}

func (w *web) expectNotes(list *[]string, want ...string) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(*list, want) {
		w.t.Fatalf("got %q, want %q", *list, want)
	}
}

func (w *web) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.note(&w.served, r.Host+r.URL.Path)
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(out, r, to, http.StatusTemporaryRedirect)
		return
	}
	fmt.Fprint(out, r.Proto, " ", r.Method, " ", r.Host, r.URL.Path)
}

func (w *web) resolve(_ context.Context, host string) (addrs []netip.Addr, _ error) {
	w.note(&w.lookedUp, host)
	known, ok := w.dns[host]
	if !ok {
		known = publicAddr
	}
	for addr := range strings.FieldsSeq(known) {
		addrs = append(addrs, netip.MustParseAddr(addr))
	}
	return addrs, nil
}

func (w *web) dial(ctx context.Context, network, addr string) (net.Conn, error) {
	w.note(&w.dialed, addr)
	if strings.HasPrefix(addr, "[2001:db8:") {
		return nil, errors.New("no route")
	}
	return new(net.Dialer).DialContext(ctx, network, w.server.Listener.Addr().String())
}

func (w *web) request(method, url string) *http.Request {
	r, err := http.NewRequestWithContext(w.t.Context(), method, url, nil)
	if err != nil {
		w.t.Fatalf("%v", err)
	}
	return r
}

func (w *web) do(r *http.Request) (string, error) {
	response, err := (&http.Client{Transport: w.transport}).Do(r)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

// send wants the answer, a refusal in brief, or another error to end in want.
func (w *web) send(r *http.Request, want string) {
	w.t.Helper()
	got, err := w.do(r)
	if refused, ok := errors.AsType[*RefusedError](err); ok {
		got = brief(refused.Decision)
	} else if err != nil {
		got = "error: " + errors.Unwrap(err).Error()
	}
	if !strings.HasSuffix(got, want) {
		w.t.Fatalf("%s: got %q, want %q", r.URL, got, want)
	}
}

func (w *web) get(url, want string) {
	w.t.Helper()
	w.send(w.request(http.MethodGet, url), want)
}

func TestTransportChecksEachHopBeforeLookingItUp(t *testing.T) {
	w := newWeb(t, "allow = ['docs.example']\nunlisted = 'block'")
	w.get("http://docs.example/old?to=http://other.test/", "block unlisted")
	w.get("http://secret.other.test/", "block unlisted")
	w.expectNotes(&w.lookedUp, "docs.example")
	w.expectNotes(&w.dialed, publicAddr+":80")
	w.expectNotes(&w.served, "docs.example/old")
}

func TestTransportReportsMethodAndAction(t *testing.T) {
	w := newWeb(t, "")
	r := w.request(http.MethodPost, "http://a.test/?to=/next")
	r.Header.Set("Authorization", "Bearer x")
	w.send(r, "POST a.test/next")
	w.expectCalls(w.vendor, 2)
	for _, target := range w.vendor.targets() {
		if target.Method != http.MethodPost || target.Action != string(APIAuth) {
			t.Errorf("%s was checked as %s %s", target.URL, target.Method, target.Action)
		}
	}
}

func TestTransportAddressRules(t *testing.T) {
	w := newWeb(t, "allow = ['wiki.test', '10.0.0.0/8']\ndeny = ['192.0.2.0/24']\npublic_ranges = ['198.18.0.0/15']")
	w.dns = map[string]string{
		"wiki.test": privateAddr, "sly.test": privateAddr, "mixed.test": publicAddr + " ::ffff:" + privateAddr,
		"vpn.test": "198.18.0.7", "denied.test": "192.0.2.1", "nowhere.test": "",
	}
	w.get("http://sly.test/", "block private_address")
	w.get("http://mixed.test/", "block private_address")
	w.get("http://denied.test/", "block deny_list")
	w.get("http://nowhere.test/", "error: nowhere.test has no address")
	w.expectNotes(&w.dialed)

	for range 5 {
		w.get("http://wiki.test/", "GET wiki.test/")
	}
	w.get("http://wiki.test/?to=/inside", "GET wiki.test/inside")
	w.get("http://vpn.test/", "GET vpn.test/")
	w.get("http://a.test/?to=http://wiki.test/", "block private_address")
	w.get("http://a.test/?to=http://"+privateAddr+"/", "block private_address")
	w.get("http://vpn.test/?to=http://wiki.test/", "block private_address")
	w.expectNotes(&w.dialed, privateAddr+":80", "198.18.0.7:80", publicAddr+":80")

	w.vendor.says(abi.Unsafe)
	w.get("http://vpn.test/bad", "block unsafe")
}

func TestTransportReusesOnlyConnectionsToCheckedAddresses(t *testing.T) {
	for _, proto := range []string{"HTTP/1.1", "HTTP/2.0"} {
		w := unstartedWeb(t, "[agents.insider]\nallow = ['example.com']")
		w.server.EnableHTTP2 = proto == "HTTP/2.0"
		w.server.StartTLS()
		w.transport.TLSClientConfig = w.server.Client().Transport.(*http.Transport).TLSClientConfig

		w.dns["example.com"] = privateAddr
		r := w.request(http.MethodGet, "https://example.com/")
		w.send(r.WithContext(WithAgent(t.Context(), "insider")), proto+" GET example.com/")
		w.get("https://example.com/", "block private_address")

		w.dns["example.com"] = publicAddr
		w.get("https://example.com/", proto+" GET example.com/")
		w.get("https://example.com/again", proto+" GET example.com/again")
		w.expectNotes(&w.dialed, privateAddr+":443", publicAddr+":443")
	}
}

func TestTransportTriesTheNextAddress(t *testing.T) {
	w := newWeb(t, "")
	w.dns["a.test"] = "2001:db8::1 " + publicAddr
	w.get("http://a.test:81/", "GET a.test:81/")
	w.expectNotes(&w.dialed, "[2001:db8::1]:81", publicAddr+":81")
}

func TestTransportServesManyHostsAtOnce(t *testing.T) {
	w := newWeb(t, "")
	failures := together(100, func(i int) error {
		_, err := w.do(w.request(http.MethodGet, fmt.Sprintf("http://203.0.113.%d/", i)))
		return err
	})
	if failures[nil] != 100 {
		t.Errorf("errors: %v", failures)
	}
}

func TestTransportSendsWhatItChecked(t *testing.T) {
	w := newWeb(t, "")
	w.get("http://A.test/secret/../doc", "GET a.test/doc")
	w.get("http://0xcb.0.113.1/", "GET "+publicAddr+"/")
	w.get("ftp://a.test/", "block invalid_url")

	r := w.request(http.MethodPost, "http://a.test/")
	body := &closeCounter{Reader: strings.NewReader("x")}
	r.Host, r.Body = "other.test", body
	w.send(r, "block invalid_request")
	if body.closed == 0 {
		t.Error("a refused request's body was left open")
	}
}

type closeCounter struct {
	io.Reader
	closed int
}

func (c *closeCounter) Close() error {
	c.closed++
	return nil
}

func TestTransportBehindAProxy(t *testing.T) {
	w := newWeb(t, "deny = ['denied.test']")
	w.transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: "proxy.test:3128"})
	w.get("http://a.test/", "GET a.test/")
	w.get("http://a.test/?to=http://denied.test/", "block deny_list")
	w.get("http://a.test/?to=http://"+privateAddr+"/", "block private_address")
	w.expectNotes(&w.lookedUp)
	w.expectNotes(&w.dialed, "proxy.test:3128")
}

func TestRedirectsInheritProvenance(t *testing.T) {
	w := newWeb(t, "provenance = 'strict'")
	w.see(Sighting{From: FromUser, Text: "http://a.test/?to=//b.test/"})
	ctx := WithRun(t.Context(), "r")
	w.send(w.request(http.MethodGet, "http://a.test/?to=//b.test/").WithContext(ctx), "GET b.test/")
	w.send(w.request(http.MethodGet, "http://b.test/").WithContext(ctx), "block provenance")
}

func TestTransportWhileObserving(t *testing.T) {
	w := newWeb(t, "mode = 'observe'\ndeny = ['a.test']")
	w.dns["a.test"] = privateAddr
	w.get("http://a.test/", "GET a.test/")
}
