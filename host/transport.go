package host

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/belay/belay/host/internal/egress"
	"github.com/belay/belay/host/internal/weburl"
)

// A Transport is an [http.RoundTripper] that checks each request, redirects
// included, before anything is sent or looked up. It then checks the host's
// addresses, and connects to no others. A refusal is a [*RefusedError].
//
// Agent and run come from the request's context. A Transport is safe for
// concurrent use, and must not be changed or copied after its first request.
type Transport struct {
	Checker Checker
	// Action is what the requests are for. Empty means [APIAuth] for a request
	// with an Authorization header, and for the rest the [Tool]'s action or [Fetch].
	Action Action
	// Wait is how long a request waits for a person.
	Wait time.Duration

	// Resolve returns a host's addresses. Nil means the system's resolver.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	// DialContext connects to a checked address or a proxy. Nil means [net.Dialer].
	DialContext func(ctx context.Context, network, addr string) (net.Conn, error)
	// TLSClientConfig is as in [http.Transport].
	TLSClientConfig *tls.Config
	// Proxy is as in [http.Transport], and nil means none. A proxy resolves names
	// itself, so behind one only the URL is checked, not where its name leads.
	Proxy func(*http.Request) (*url.URL, error)

	pools egress.Pools
}

// A RefusedError is the error for a request that was not allowed.
type RefusedError struct {
	Decision Decision
}

// Error returns the decision's message, which is fit for a model.
func (e *RefusedError) Error() string { return e.Decision.Message }

// RoundTrip sends r if it is allowed.
func (t *Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	out, route, err := t.admit(r)
	if err != nil {
		if r.Body != nil {
			r.Body.Close()
		}
		return nil, err
	}
	return t.pools.For(route, t.DialContext, t.TLSClientConfig).RoundTrip(out)
}

// CloseIdleConnections closes the connections that no request is using.
func (t *Transport) CloseIdleConnections() { t.pools.CloseIdleConnections() }

// admit checks r, and returns the request to send and the way to send it.
func (t *Transport) admit(r *http.Request) (*http.Request, egress.Route, error) {
	ctx, req := r.Context(), t.requestFor(r)
	u, err := weburl.Parse(req.URL)
	if err == nil {
		req.URL = u.String()
		if !namesHost(r.Host, u) {
			return nil, egress.Route{}, otherHost(u)
		}
	}
	if !usePass(ctx, t.Checker, req) {
		if d := t.Checker.Check(ctx, req); d.Outcome != Allow {
			return nil, egress.Route{}, &RefusedError{d}
		}
	}
	if err != nil { // observe mode allows even this
		return nil, egress.Route{}, err
	}

	// net/url and a browser read some URLs differently, so send what was checked.
	out := r.Clone(ctx)
	if out.URL, err = url.Parse(req.URL); err != nil {
		return nil, egress.Route{}, errors.New("net/http cannot send this URL")
	}
	out.Host = ""
	route, err := t.route(out, req)
	return out.WithContext(context.WithValue(ctx, addressesKey{}, route.Addresses)), route, err
}

// addressesKey holds, in a sent request's context, where its host was.
type addressesKey struct{}

func (t *Transport) requestFor(r *http.Request) Request {
	req := Request{URL: r.URL.String(), Method: r.Method, Action: t.Action, Wait: t.Wait}
	if req.Action == "" && r.Header.Get("Authorization") != "" {
		req.Action = APIAuth
	}
	req.Action = cmp.Or(req.Action, toolAction(r.Context()))
	if r.Response != nil && r.Response.Request != nil {
		from := r.Response.Request
		addrs, _ := from.Context().Value(addressesKey{}).([]netip.Addr)
		req.Redirect = &Redirect{From: from.URL.String(), Address: mostPublic(addrs)}
	}
	return req
}

// mostPublic picks a public address if there is one, since any may have answered.
func mostPublic(addrs []netip.Addr) netip.Addr {
	var most netip.Addr
	for _, addr := range addrs {
		if !most.IsValid() || !weburl.PrivateAddr(addr, nil) {
			most = addr
		}
	}
	return most
}

// namesHost reports whether a Host header is absent or agrees with u. One that
// does not would reach another site on the same server.
func namesHost(header string, u *weburl.URL) bool {
	if header == "" {
		return true
	}
	named, err := weburl.Parse(u.Scheme + "://" + header)
	return err == nil && named.HostPort() == u.HostPort()
}

func otherHost(u *weburl.URL) error {
	return &RefusedError{Decision{
		URL: u.String(), Outcome: Block, Code: CodeInvalidRequest, Verdicts: []Verdict{},
		Message: "Belay blocked this URL: the Host header names another host than the URL. Put the host in the URL.",
	}}
}

func (t *Transport) route(out *http.Request, req Request) (egress.Route, error) {
	if t.Proxy != nil {
		if proxy, err := t.Proxy(out); proxy != nil || err != nil {
			return egress.Route{Proxy: proxy}, err
		}
	}
	return egress.Resolver(t.Resolve).Route(out.Context(), out.URL.Hostname(), func(addrs []netip.Addr) error {
		if d := t.Checker.CheckAddresses(out.Context(), req, addrs); d.Outcome != Allow {
			return &RefusedError{d}
		}
		return nil
	})
}
