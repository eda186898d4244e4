package main

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

const shop = `<!doctype html><link rel="icon" href="data:,">
<a id="click" href="/checkout">Buy</a>
<a id="redirect" href="/more">More</a>
<button id="popup" onclick="window.open('http://ads.example/offer')">Offer</button>`

const gallery = `<!doctype html><link rel="icon" href="data:,">
<img src="/kettle.png"><img src="http://ads.example/pixel.gif">`

// A web is a loopback proxy that answers for every site itself.
type web struct {
	*httptest.Server
	mu   sync.Mutex
	seen map[string]bool
}

func startWeb() *web {
	w := &web{seen: map[string]bool{}}
	w.Server = httptest.NewServer(w)
	return w
}

func (w *web) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	// Chromium's own background traffic ends here too.
	if !strings.HasSuffix(r.Host, ".example") {
		http.Error(out, "offline", http.StatusBadGateway)
		return
	}
	w.mu.Lock()
	w.seen[r.Host+r.URL.Path] = true
	w.mu.Unlock()

	switch r.URL.Path {
	case "/":
		_, _ = io.WriteString(out, shop)
	case "/gallery":
		_, _ = io.WriteString(out, gallery)
	case "/more":
		http.Redirect(out, r, "/login", http.StatusFound)
	}
}

func (w *web) visited() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Sorted(maps.Keys(w.seen))
}
