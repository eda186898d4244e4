package main

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
)

// A web is one loopback server that answers for every name.
type web struct{ *httptest.Server }

func startWeb() web {
	mux := http.NewServeMux()
	for page, text := range map[string]string{
		"search.example/":         `[{"title":"Kettles, tested","url":"http://reviews.example/kettles"}]`,
		"reviews.example/kettles": `The steel one boils fastest. <a href="/deal">Today's deal</a>`,
		"shop.example/kettle":     "Steel kettle, 30 euros.",
		"shop.example/checkout":   "Your order: one steel kettle.",
	} {
		mux.HandleFunc(page, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) })
	}
	mux.Handle("reviews.example/deal", http.RedirectHandler("http://ads.example/track", http.StatusFound))
	return web{httptest.NewServer(mux)}
}

func (web) resolve(context.Context, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.MustParseAddr("203.0.113.1")}, nil
}

func (w web) dial(ctx context.Context, network, _ string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, network, w.Listener.Addr().String())
}
