package inbox

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/belay/belay/cmd/belay/internal/api"
	"github.com/belay/belay/host"
)

// A page is what every template is given.
type page struct {
	Title, Path string
	// Person is empty until someone signs in.
	Person string
	// Still keeps the script from fetching the page again.
	Still   bool
	Problem string
	Notices []notice

	Health            host.Health
	Pending, Standing []host.Approval
	// listErr says why those two are not known.
	listErr error

	// Content is what is particular to the page.
	Content any
}

// A viewFunc returns the content of a page.
type viewFunc func(*http.Request, *page) (any, error)

// view serves the template of that name to someone who is signed in.
func (in *inbox) view(name string, content viewFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s, ok := in.session(r)
		if !ok {
			http.Redirect(w, r, "/login?back="+url.QueryEscape(r.URL.Path), http.StatusSeeOther)
			return
		}
		p := in.newPage(r.Context(), name, r.URL.Path, s)
		p.Notices = in.notices(r)
		var err error
		if p.Content, err = content(r, p); err != nil {
			in.renderError(w, p, err)
			return
		}
		in.render(w, http.StatusOK, name, p)
	})
}

func (in *inbox) newPage(ctx context.Context, title, path string, s session) *page {
	p := &page{Title: title, Path: ownPath(path), Person: s.person()}
	all, listErr := in.host.Approvals(ctx)
	health, healthErr := in.host.Health(ctx)
	p.Health, p.listErr = health, cmp.Or(listErr, healthErr)
	for _, a := range all {
		if a.Status == host.StatusPending {
			p.Pending = append(p.Pending, a)
		} else {
			p.Standing = append(p.Standing, a)
		}
	}
	return p
}

// Troubles lists what a person should know of before trusting a quiet inbox.
func (p *page) Troubles() []string {
	var troubles []string
	if p.Health.StoreError != "" {
		troubles = append(troubles, "The store is failing, so agents are stopped and cannot ask.")
	}
	if p.Health.ReloadError != "" {
		troubles = append(troubles, "The latest change to the configuration was not loaded.")
	}
	for _, a := range p.Health.Authorities {
		if state := stateOf(a); state.Tone == bad {
			troubles = append(troubles, a.Name+": "+state.Label+".")
		}
	}
	if slices.ContainsFunc(p.Health.Channels, failing) {
		troubles = append(troubles, "Notifications are not getting through.")
	}
	return troubles
}

func (in *inbox) renderError(w http.ResponseWriter, p *page, err error) {
	p.Problem = err.Error()
	in.render(w, api.StatusOf(err), "Error", p)
}

// render fills a buffer first, so that no request is ever shown in part.
func (in *inbox) render(w http.ResponseWriter, status int, name string, p *page) {
	var html bytes.Buffer
	if err := in.templates.ExecuteTemplate(&html, name, p); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // it fails only if the browser has left
}
