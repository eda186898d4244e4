// Package intent works out what a tool call would do: which URLs it would
// visit, and whether it would tamper with Belay.
package intent

import (
	"sync"

	"github.com/belay/belay/host"
)

// maxVisits bounds the checks of one call, which must end before the hook does.
const maxVisits = 100

// A Call is one use of a tool.
type Call struct {
	// Tool is the harness's name for the tool.
	Tool string
	// Input is the tool's arguments, as encoding/json decodes them.
	Input any
	// Dir is the working folder.
	Dir string
	// PowerShell is set where the shell tool is not a Unix shell.
	PowerShell bool
}

// A Visit is one request that a call would make.
type Visit struct {
	URL    string
	Method string
	Action host.Action
}

// An Intent is what a call would do.
type Intent struct {
	// Visits holds no request twice.
	Visits []Visit
	// Unclear says why the call may visit a host that cannot be known, if it may.
	Unclear string
	// Tampers is set if the call would answer a request or touch Belay's files.
	Tampers bool
}

// Of returns what a call would do on a machine with the given files.
func Of(c Call, own Files) Intent {
	r := reader{own: own, resolved: sync.OnceValue(own.resolved), call: c, seen: map[Visit]bool{}}
	r.tool()
	return r.Intent
}

// A reader gathers the intent of one call.
type reader struct {
	Intent
	own      Files
	resolved func() Files
	call     Call
	seen     map[Visit]bool
}

// add skips a request that it has, since a second check would be a second strike.
func (r *reader) add(v Visit) {
	key := Visit{canonical(v.URL), v.Method, v.Action}
	switch {
	case r.seen[key]:
	case len(r.Visits) == maxVisits:
		r.Unclear = "it names too many URLs to check at once"
	default:
		r.seen[key] = true
		r.Visits = append(r.Visits, v)
	}
}
