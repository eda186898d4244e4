package intent

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/belay/belay/cmd/belay/internal/shell"
	"github.com/belay/belay/host"
)

const stringLiteral = `(?s:""".*?"""|'''.*?'''|\x60.*?\x60)|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'`

var (
	scriptToken = sync.OnceValue(func() *regexp.Regexp {
		const (
			comment = `(?m:^\s*(?:#|//).*|\s# .*)`
			callee  = `(?:([\w.]+)\(|\b(location)(?:\.href)?\s*=)\s*`
			lead    = `(?:url\s*=\s*|["'](GET|POST|PUT|PATCH|DELETE|HEAD)["'],\s*)?`
			first   = `(?:f?(` + stringLiteral + `)|\[([^\[\]]*)\])?`
		)
		return regexp.MustCompile(comment + `|` + callee + lead + first + `|(` + stringLiteral + `)`)
	})
	listItem      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`f?(` + stringLiteral + `)|[^,\s]+`) })
	interpolation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[$#]?\{[^{}"']*\}|%[sd]\b`) })
)

// A token is a call with its first argument, or a string on its own. A call that
// is only quoted, or in a comment, is none.
type token struct {
	callee string
	// method is an argument before the URL, as in request("POST", url).
	method string
	// The argument is text if it is a string, and list if it is a list.
	text string
	list []string
}

func tokens(code string) (all []token) {
	for _, m := range scriptToken().FindAllStringSubmatch(code, -1) {
		t := token{callee: m[1] + m[2], method: m[3], text: unquote(m[4] + m[6])}
		for _, item := range listItem().FindAllStringSubmatch(m[5], -1) {
			t.list = append(t.list, cmp.Or(unquote(item[1]), shell.Unknown))
		}
		all = append(all, t)
	}
	return all
}

const (
	// fetchFunctions fetch if they are given a URL.
	fetchFunctions = "fetch request Request stream goto open URI getprint file_get_contents location assign " +
		"read_csv read_json read_html read_parquet DownloadString DownloadFile DownloadData"
	spawnFunctions = "os.system os.popen subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen"
)

// code finds the plain fetches in a script of any language: a URL in the call
// itself or, where the call takes a variable, each URL in the script. It reports
// whether the script surely fetches from a host that it does not name.
func (r *reader) code(code string) (hidesHost bool) {
	if code == "" || code == shell.Unknown {
		return false
	}
	var written []string
	var indirect string // the method of a call that takes a variable
	namesHost := false
	for _, t := range tokens(code) {
		r.Tampers = r.Tampers || r.own.named(t.text)
		method, surely := fetchMethod(t.callee)
		isVariable := t.text == "" || strings.HasPrefix(t.text, shell.Unknown)
		switch {
		case among(t.callee, spawnFunctions), strings.HasSuffix(t.callee, "execSync"):
			r.commandLine(t.text+quotedLine(t.list), false)
			continue
		case method != "" && isWholeURL(t.text):
			r.visitArgument(t.text, cmp.Or(t.method, method), host.Fetch)
			namesHost = true
			continue
		case surely, isVariable && among(t.callee, "fetch page.goto session.get client.get"):
			indirect, hidesHost = cmp.Or(indirect, t.method, method), hidesHost || surely
		}
		written = append(append(written, t.text), t.list...)
	}
	for _, text := range written {
		if indirect != "" && isWholeURL(text) {
			r.visitArgument(text, indirect, host.Fetch)
			namesHost = true
		}
	}
	return hidesHost && !namesHost
}

func isWholeURL(s string) bool {
	return isWeb(s) && !strings.HasSuffix(s, "://") && !strings.Contains(s, "\n")
}

// fetchMethod returns the HTTP method of a function that may fetch, and whether it
// does nothing else.
func fetchMethod(callee string) (method string, surely bool) {
	dot := strings.LastIndexByte(callee, '.')
	owner, name := callee[:max(dot, 0)], callee[dot+1:]
	switch {
	case among(name, "get post put patch delete head"):
		return name, among(owner, "requests httpx axios")
	case among(name, "urlopen urlretrieve"), callee == "requests.request":
		return "GET", true
	case among(name, fetchFunctions), callee == "location.replace":
		return "GET", false
	default:
		return "", false
	}
}

// unquote returns a string literal's text, with what it interpolates as unknown.
func unquote(literal string) string {
	if literal == "" {
		return ""
	}
	quote := literal[:1]
	if triple := strings.Repeat(quote, 3); len(literal) >= 6 && strings.HasPrefix(literal, triple) {
		quote = triple
	}
	text := strings.ReplaceAll(literal[len(quote):len(literal)-len(quote)], `\`+quote, quote)
	return interpolation().ReplaceAllString(text, shell.Unknown)
}
