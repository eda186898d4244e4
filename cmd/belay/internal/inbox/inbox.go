// Package inbox serves the pages on which people answer requests.
//
// The pages are rendered here. Their one script keeps them up to date, and adds
// the browser's key to each form.
package inbox

import (
	"embed"
	"html/template"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/belay/belay/cmd/belay/internal/tokens"
	"github.com/belay/belay/host"
)

//go:embed static templates
var files embed.FS

const (
	maxForm = 64 << 10

	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)

type inbox struct {
	host      *host.Host
	tokens    *tokens.Ring
	templates *template.Template
}

// New returns the inbox of h, for the approvers in ring. It answers under the
// given host names, localhost and IP addresses.
func New(h *host.Host, ring *tokens.Ring, names []string) http.Handler {
	in := &inbox{host: h, tokens: ring}
	in.templates = template.Must(template.New("").Funcs(helpers()).ParseFS(files, "templates/*.html"))

	mux := http.NewServeMux()
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	mux.HandleFunc("GET /login", in.loginForm)
	mux.HandleFunc("POST /login", in.login)
	mux.Handle("POST /logout", in.action(logout))
	mux.Handle("POST /answer", in.action(in.answer))
	mux.Handle("GET /{$}", in.view("Inbox", in.pending))
	mux.Handle("GET /requests/{id}", in.view("Request", in.request))
	mux.Handle("GET /grants", in.view("Grants", in.grants))
	mux.Handle("GET /activity", in.view("Activity", in.activity))
	mux.Handle("GET /health", in.view("Health", showHealth))
	return secured(names, http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(mux, maxForm)))
}

// secured sets the headers that all pages share, and refuses a name that is not
// ours: any site can point a name of its own at this address.
func secured(names []string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		name := hostname(r.Host)
		_, notAddress := netip.ParseAddr(name)
		ours := slices.ContainsFunc(names, func(n string) bool { return hostname(n) == name })
		if notAddress != nil && name != "localhost" && !ours {
			http.Error(w, "The inbox does not answer under this name. To allow it, start belay serve with --hostname.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// hostname takes a name with or without a port, or a whole URL.
func hostname(text string) string {
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	u, err := url.Parse(text)
	if err != nil {
		return text
	}
	return strings.ToLower(u.Hostname())
}
