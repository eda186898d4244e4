package outbound

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// ParseURL parses an address that a secret may be sent to: https, or http on
// loopback. Errors do not repeat it, because it may hold a secret itself.
func ParseURL(raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	switch {
	case err != nil || u.Hostname() == "":
		return nil, errors.New("must be a full URL, such as https://service.example")
	case u.User != nil:
		return nil, errors.New("must not hold a user name or password")
	case u.Scheme == "https", u.Scheme == "http" && loopback(u.Hostname()):
		return u, nil
	}
	return nil, errors.New("must use https (http is for loopback only)")
}

// ParseEndpoint returns the text that goes before a module's paths.
func ParseEndpoint(raw string) (string, error) {
	u, err := ParseURL(raw)
	if err != nil {
		return "", err
	}
	if strings.ContainsAny(raw, "?#") {
		return "", errors.New("must not have a query or a fragment")
	}
	u.Host = strings.ToLower(u.Host)
	return strings.TrimRight(u.String(), "/"), nil
}

func loopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}

// NewHTTPClient returns a client that follows no redirect, since Go would send
// a key header along to the new host. It has a transport of its own, because a
// program may have put Belay in front of the default one.
func NewHTTPClient() *http.Client {
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			ForceAttemptHTTP2:      true,
			TLSHandshakeTimeout:    10 * time.Second,
			MaxIdleConnsPerHost:    32,
			IdleConnTimeout:        90 * time.Second,
			MaxResponseHeaderBytes: 64 << 10,
		},
	}
}
