package cases

import (
	"cmp"
	"fmt"
	"net/netip"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// Target fills t's empty fields from t.URL. The method is GET and the action
// fetch unless given.
//
// It only cuts the URL up, where the host parses it as a browser would, so write
// the URL in its normal form. Site becomes the host's last two labels: give it
// yourself for a host such as shop.example.co.uk, and likewise UnicodeHost.
func Target(t abi.Target) (abi.Target, error) {
	scheme, rest, _ := strings.Cut(t.URL, "://")
	rest, fragment, _ := strings.Cut(rest, "#")
	rest, query, _ := strings.Cut(rest, "?")
	authority, path, _ := strings.Cut(rest, "/")
	userinfo, host, port := splitAuthority(authority)
	if scheme != "http" && scheme != "https" || host == "" {
		return t, fmt.Errorf(`the target's "url" is %q: it must begin with https:// or http:// and a host`, t.URL)
	}
	t.Scheme = cmp.Or(t.Scheme, scheme)
	t.Userinfo = cmp.Or(t.Userinfo, userinfo)
	t.Host = cmp.Or(t.Host, host)
	t.Port = cmp.Or(t.Port, port)
	t.Site = cmp.Or(t.Site, site(t.Host))
	t.Path = cmp.Or(t.Path, "/"+path)
	t.Query = cmp.Or(t.Query, query)
	t.Fragment = cmp.Or(t.Fragment, fragment)
	t.Method = cmp.Or(t.Method, "GET")
	t.Action = cmp.Or(t.Action, "fetch")
	return t, nil
}

func splitAuthority(authority string) (userinfo, host, port string) {
	host = authority
	if at := strings.LastIndex(host, "@"); at >= 0 {
		userinfo, host = host[:at], host[at+1:]
	}
	if colon := strings.LastIndex(host, ":"); colon > strings.LastIndex(host, "]") {
		host, port = host[:colon], host[colon+1:]
	}
	return userinfo, strings.ToLower(strings.TrimSuffix(strings.Trim(host, "[]"), ".")), port
}

func site(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	labels := strings.Split(host, ".")
	return strings.Join(labels[max(0, len(labels)-2):], ".")
}
