// Package weburl reads a URL as a browser does, once, so that patterns, cache
// keys and authorities all see the same thing. It says what the same page,
// origin and site are, which hosts are private and which parts are secret.
package weburl

import (
	"net/netip"
	"strings"

	"golang.org/x/net/idna"

	"github.com/belay/belay/sdk/abi"
)

// A URL is an http or https URL in canonical form. It comes from [Parse], and
// its fields are not to be changed.
type URL struct {
	Scheme   string
	Userinfo string
	// Host is lower-case ASCII, with no port, brackets or final dot.
	Host string
	// Port is empty for the scheme's default.
	Port string
	Path string
	// Query and Fragment come without their leading ? and #.
	Query, Fragment string
	// Addr is valid if Host is an IP address.
	Addr netip.Addr

	href      string
	authority string // host and port as href has them
	finalDot  bool
	site      string
}

// String returns the URL as a browser would show it, secrets included.
func (u *URL) String() string { return u.href }

// HostPort returns the host as a URL writes it, with the port unless that is
// the scheme's default.
func (u *URL) HostPort() string {
	if !u.finalDot {
		return u.authority
	}
	return u.Host + prefixed(":", u.Port)
}

// EffectivePort returns the port that a request goes to.
func (u *URL) EffectivePort() string {
	if u.Port != "" {
		return u.Port
	}
	return DefaultPort(u.Scheme)
}

// DefaultPort returns the port of http or https, and nothing for other schemes.
func DefaultPort(scheme string) string {
	switch scheme {
	case "http":
		return "80"
	case "https":
		return "443"
	}
	return ""
}

// UnicodeHost returns Host as a person reads it. It is empty unless Host has
// Punycode labels.
func (u *URL) UnicodeHost() string {
	if !strings.Contains(u.Host, "xn--") {
		return ""
	}
	host, err := idna.Punycode.ToUnicode(u.Host)
	if err != nil || host == u.Host {
		return ""
	}
	return host
}

// An Exposure is how much of a URL an authority is shown.
type Exposure int

// The exposures, from most to least. Only Whole, which is for offline
// authorities, includes userinfo, the fragment and secrets.
const (
	Whole Exposure = iota
	SendURL
	SendPath
	SendOrigin
)

// Target returns as much of u as e allows, for an authority. A vendor gets
// needless escapes decoded, since it may compare URLs letter by letter.
func (u *URL) Target(e Exposure, method, action string) abi.Target {
	t := abi.Target{
		Scheme: u.Scheme, Host: u.Host, UnicodeHost: u.UnicodeHost(), Port: u.Port, Site: u.Site(),
		Path: "/", Method: method, Action: action,
	}
	switch e {
	case Whole:
		t.URL, t.Userinfo, t.Path, t.Query, t.Fragment = u.href, u.Userinfo, u.Path, u.Query, u.Fragment
		return t
	case SendURL:
		t.Path, t.Query = maskPath(u.Host, NormalEscapes(u.Path), 0), maskQuery(NormalEscapes(u.Path), NormalEscapes(u.Query), 0)
	case SendPath:
		t.Path = maskPath(u.Host, NormalEscapes(u.Path), 0)
	}
	t.URL = u.Origin() + t.Path + prefixed("?", t.Query)
	return t
}

// prefixed returns an optional part of a URL behind its delimiter.
func prefixed(delimiter, part string) string {
	if part == "" {
		return ""
	}
	return delimiter + part
}

// suffixed returns an optional part of a URL before its delimiter.
func suffixed(part, delimiter string) string {
	if part == "" {
		return ""
	}
	return part + delimiter
}
