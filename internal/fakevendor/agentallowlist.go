package fakevendor

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// pathRules stand in for the vendor's URL patterns, which are not published.
var pathRules = map[string]string{
	"login": "login", "signin": "login", "signup": "signup", "register": "signup",
	"checkout": "checkout", "cart": "cart", "upload": "upload",
}

// AgentAllowlist is the AI Agent Allowlist service, with its four layers.
type AgentAllowlist struct {
	Fake
	key       string
	lookups   int
	highValue []string
	sites     map[string]map[string]string
}

// NewAgentAllowlist returns a service that accepts key and knows no site. It
// denies writes, and paths such as /login and /checkout.
func NewAgentAllowlist(key string) *AgentAllowlist {
	a := &AgentAllowlist{key: key, lookups: 1_000_000, sites: map[string]map[string]string{}}
	a.answer = a.check
	return a
}

// AddSite records a host's pages, from page type to URL.
func (a *AgentAllowlist) AddSite(host string, pages map[string]string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sites[host] = pages
}

// AddHighValueHost denies everything on host.
func (a *AgentAllowlist) AddHighValueHost(host string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.highValue = append(a.highValue, host)
}

// SetLookups sets how many look-ups remain before the service answers 403.
func (a *AgentAllowlist) SetLookups(n int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lookups = n
}

func (a *AgentAllowlist) check(r *http.Request) Reply {
	raw, scope := r.URL.Query().Get("url"), "url"
	if !strings.Contains(raw, "://") {
		raw, scope = "https://"+raw, "domain_root"
	}
	u, isWeb := webURL(raw)
	switch {
	case r.Method != http.MethodGet || r.URL.Path != "/api/check":
		return Reply{Status: http.StatusNotFound, Body: "<h1>Not Found</h1>"}
	case r.Header.Get("X-API-Key") != a.key:
		return jsonReply(http.StatusUnauthorized, object{"error": "Invalid API key"})
	case a.lookups <= 0:
		return jsonReply(http.StatusForbidden, object{"error": "Lookup quota exhausted"})
	case !isWeb:
		return jsonReply(http.StatusBadRequest, object{"error": "No host in url"})
	}
	a.lookups--
	// The service writes an empty map as [].
	body := object{"found": false, "page_types": []any{}, "verdict_scope": scope, "remaining_lookups": a.lookups}
	if pages, ok := a.sites[u.Hostname()]; ok {
		maps.Copy(body, object{"found": true, "page_types": pages, "language": "en", "iab_category": "Shopping", "global_rank": 4200})
	}
	verdict, layer, id := a.judge(u, cmp.Or(r.URL.Query().Get("method"), http.MethodGet))
	body["verdict"], body["matched"] = verdict, object{"layer": layer, "id": id}
	return jsonReply(http.StatusOK, body)
}

func (a *AgentAllowlist) judge(u *url.URL, method string) (verdict, layer, id string) {
	if slices.Contains(a.highValue, u.Hostname()) {
		return "deny", "high_value_hosts", u.Hostname()
	}
	denied := []string{"login", "signup", "checkout", "cart", "upload", "post_create", "comment", "subscribe", "password_reset"}
	for pageType, page := range a.sites[u.Hostname()] {
		if page == u.String() && slices.Contains(denied, pageType) {
			return "deny", "page_type_db", pageType
		} else if page == u.String() {
			return "allow", "page_type_db", pageType
		}
	}
	for segment := range strings.SplitSeq(u.Path, "/") {
		if pageType, ok := pathRules[segment]; ok {
			return "deny", "rules", pageType
		}
	}
	if u.Query().Get("action") == "edit" {
		return "deny", "rules", "wiki_edit"
	}
	if slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, method) {
		return "deny", "default", ""
	}
	return "allow", "default", ""
}
