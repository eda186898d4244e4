package intent

import (
	"strings"

	"github.com/belay/belay/cmd/belay/internal/shell"
	"github.com/belay/belay/host"
)

// git checks the remotes that are written out. A named remote is left alone, so
// an address is checked when it is given its name.
func (r *reader) git(args []string) {
	const valued = "git-dir work-tree branch depth origin config filter reference template jobs separate-git-dir shallow-since remote"
	flags, operands := shell.Split(args, "Ccbjo", longFlags(valued)...)
	if len(operands) < 2 {
		return
	}
	verb, operands := operands[0], operands[1:]
	if among(verb, "remote submodule subtree lfs") && among(operands[0], "add set-url pull clone") {
		verb = "fetch"
	} else {
		operands = operands[:1] // the rest are refs and folders
	}
	method, action := "GET", host.Download
	switch verb {
	case "clone":
		if strings.HasPrefix(operands[0], shell.Unknown) {
			r.Unclear = hostUnknown
		}
	case "fetch", "pull":
	case "archive":
		operands = flags.Values("--remote")
	case "ls-remote":
		action = host.Fetch
	case "push":
		method, action = "POST", host.Fetch
	default:
		return
	}
	for _, operand := range operands {
		if address, ok := remoteURL(operand); ok {
			r.visitArgument(address, method, action)
		}
	}
}

// remoteURL gives a remote that git reaches by ssh, or by its own protocol, the
// https address of the same host and path, so that the same rules apply.
func remoteURL(remote string) (string, bool) {
	if isWeb(remote) {
		return remote, true
	}
	var authority, path string
	switch scheme, rest, isURL := strings.Cut(remote, "://"); {
	case isURL && among(scheme, "git ssh git+ssh"):
		authority, path, _ = strings.Cut(rest, "/")
	case !isURL && strings.Contains(remote, ":") && strings.Contains(remote, "@"):
		authority, path, _ = strings.Cut(remote, ":")
	}
	name, _, _ := strings.Cut(authority[strings.LastIndexByte(authority, '@')+1:], ":")
	// A name without a dot is taken for an alias in the user's ssh configuration.
	isHost := strings.ContainsAny(name, "."+shell.Unknown) && !strings.Contains(authority, "/")
	return "https://" + name + "/" + strings.TrimPrefix(path, "/"), isHost
}
