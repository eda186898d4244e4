package intent

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/belay/belay/cmd/belay/internal/shell"
	"github.com/belay/belay/host"
)

var (
	// fetchCall also matches strings and comments, so that a call which is only
	// quoted in one is passed over.
	fetchCall = sync.OnceValue(func() *regexp.Regexp {
		const (
			function = `fetch|urlopen|urlretrieve|Request|goto|file_get_contents|(?:window|URI)\.open|location\.(?:assign|replace)`
			method   = `(?:requests|httpx|axios|https?|session|client)\.(get|post|put|patch|delete|head)`
			call     = `\b(?:` + function + `|` + method + `)\(\s*(?:url\s*=\s*)?f?|\blocation(?:\.href)?\s*=\s*`
			address  = `["'\x60](https?://[^"'\x60\s]+)["'\x60]?`
			quoted   = `(?s:""".*?"""|'''.*?'''|\x60.*?\x60)|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|(?m:^\s*(?:#|//).*)`
		)
		return regexp.MustCompile(`(?:` + call + `)` + address + `|` + quoted)
	})
	interpolation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[$#]?\{[^}]*\}?`) })
)

// code finds the plainest fetches in a script: a URL written in the call itself.
func (r *reader) code(code string) {
	if !strings.Contains(code, "://") {
		return
	}
	for _, match := range fetchCall().FindAllStringSubmatch(code, -1) {
		if method, address := match[1], match[2]; address != "" {
			r.visitArgument(interpolation().ReplaceAllString(address, shell.Unknown), cmp.Or(method, "GET"), host.Fetch)
		}
	}
}
