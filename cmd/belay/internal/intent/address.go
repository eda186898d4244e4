package intent

import (
	"strings"

	"github.com/nlnwa/whatwg-url/url"

	"github.com/belay/belay/cmd/belay/internal/shell"
	"github.com/belay/belay/host"
)

// placeholder is checked in place of the part of a path or query that cannot be
// known.
const placeholder = "_"

const hostUnknown = "the host that it would fetch from cannot be known before it runs"

// canonical is equal for URLs that differ only in spelling or fragment.
func canonical(address string) string {
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	u.SetHostname(strings.TrimSuffix(u.Hostname(), "."))
	return u.Href(true)
}

func isWeb(s string) bool {
	scheme, _, ok := strings.Cut(strings.ToLower(s[:min(len(s), 8)]), "://")
	return ok && (scheme == "http" || scheme == "https" || scheme == "ws" || scheme == "wss")
}

// isLocal reports an address that reaches no server.
func isLocal(s string) bool {
	s = strings.ToLower(s)
	return s == "" || s == "about:blank" || strings.HasPrefix(s, "file:///") ||
		strings.HasPrefix(s, "file:/") && !strings.HasPrefix(s, "file://")
}

// visit notes a request for an address as a browser would read it.
func (r *reader) visit(address, method string, action host.Action) {
	if isLocal(address) {
		return
	}
	if isWeb(address) && (address[0] == 'w' || address[0] == 'W') {
		address = "http" + address[len("ws"):] // a WebSocket starts as a GET
	}
	r.add(Visit{URL: address, Method: method, Action: action})
}

// visitArgument notes a request for a program's argument, parts of which may be
// unknown. Without a scheme, it means http.
func (r *reader) visitArgument(arg, method string, action host.Action) {
	if isLocal(arg) {
		return
	}
	scheme, rest, ok := strings.Cut(arg, "://")
	if !ok || strings.ContainsAny(scheme, "/?#") {
		scheme, rest = "http", arg
	}
	end := strings.IndexAny(rest+"/", "/?#")
	authority, rest := rest[:end], rest[end:]
	// Programs and browsers disagree on whether a backslash ends the host.
	ambiguous := strings.Contains(authority, `\`)
	if at := strings.LastIndexByte(authority, '@'); at >= 0 && strings.Contains(authority[:at], shell.Unknown) {
		authority = authority[at+1:] // a token from a variable
	}
	// A development server's port is often in a variable. Port 0 passes only where
	// every port does.
	if name, ok := strings.CutSuffix(authority, ":"+shell.Unknown); ok && among(name, "localhost 127.0.0.1 [::1]") {
		authority = name + ":0"
	}
	if ambiguous || authority == "" || strings.Contains(scheme+authority, shell.Unknown) {
		r.Unclear = hostUnknown
		return
	}
	if strings.Contains(method, shell.Unknown) {
		method = "POST"
	}
	r.visit(scheme+"://"+authority+strings.ReplaceAll(rest, shell.Unknown, placeholder), strings.ToUpper(method), action)
}
