package intent

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/belay/belay/host"
)

// A name is a tool's or an argument's name, split into words in lower case.
type name []string

var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`) })

func nameOf(s string) name {
	words := wordPattern().FindAllString(s, -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	return words
}

func (n name) has(words string) bool {
	return slices.ContainsFunc(n, func(word string) bool { return among(word, words) })
}

func (n name) endsIn(words string) bool { return len(n) > 0 && n[len(n)-1:].has(words) }

// among reports whether word is in a list of words parted by spaces.
func among(word, words string) bool {
	for w := range strings.FieldsSeq(words) {
		if w == word {
			return true
		}
	}
	return false
}

func (r *reader) tool() {
	args, _ := r.call.Input.(map[string]any)
	switch tool := r.call.Tool; {
	case isBelayTool(tool):
		// belay mcp checks for itself, and a check here would be a second strike.
	case tool == "apply_patch":
		r.patch(r.call.Input)
	case tool == "web_fetch" && args["url"] == nil && args["prompt"] != nil:
		r.promptURLs(args["prompt"])
	case tool == "browser" && !among(stringOf(args["action"]), "open navigate"):
		// Its other actions take a url to wait for, or to scope a cookie to.
		r.snippets(r.call.Input)
	default:
		r.argument(nameOf(tool), nil, r.call.Input)
	}
}

func isBelayTool(tool string) bool {
	for _, prefix := range []string{"mcp__belay__", "mcp_belay_", "belay__"} {
		if tool == prefix+"fetch" || tool == prefix+"check_url" {
			return true
		}
	}
	return tool == "MCP:check_url"
}

// argument reads a value of any tool by what the tool and the value are called.
func (r *reader) argument(tool, key name, value any) {
	switch v := value.(type) {
	case map[string]any:
		for _, k := range slices.Sorted(maps.Keys(v)) {
			if !nameOf(k).endsIn("headers body json data env") {
				r.argument(tool, nameOf(k), v[k])
			}
		}
	case []any:
		if isCommand(tool, key) && r.argv(v) {
			return
		}
		for _, element := range v {
			r.argument(tool, key, element)
		}
	case string:
		r.text(tool, key, strings.TrimSpace(v))
	}
}

func isCommand(tool, key name) bool {
	return key.endsIn("command commands cmd") && tool.has("bash shell exec execute run command monitor terminal process")
}

// Arguments with these names hold words to write or to look for.
const proseKeys = "text content contents message comment title description summary note prompt query q pattern regex " +
	"string str value values name label element selector reason subject question answer referer referrer"

func (r *reader) text(tool, key name, value string) {
	switch isAddress := key.endsIn("url urls uri uris href"); {
	case isCommand(tool, key):
		r.commandLine(value, r.call.PowerShell && !tool.has("bash") || tool.has("power"))
	case key.endsIn("code function fn script expression javascript"):
		if !tool.has(writeWords + "search review") {
			r.code(value)
		}
	case isAddress && tool.has(fetchWords+browseWords) && !tool.has("wait cookie cookies route") && !key.has("image icon base"):
		if !among(value, "back forward reload") {
			r.toolVisit(tool, value)
		}
	case isWeb(value):
		if isAddress || !key.endsIn(proseKeys) && !key.has("new old") && !strings.ContainsAny(value, " \n") {
			r.toolVisit(tool, value)
		}
	case key.endsIn("path paths file filename source destination"):
		r.touch(r.call.Dir, value, tool.has(writeWords+"delete remove move notebook"))
	}
}

const (
	fetchWords  = "fetch scrape crawl download extract "
	writeWords  = "write edit replace create save append insert update "
	browseWords = "browser browse navigate playwright puppeteer tab tabs"
)

func (r *reader) toolVisit(tool name, address string) {
	action := host.Fetch
	switch {
	case tool.has("download"):
		action = host.Download
	case tool.has(browseWords):
		action = host.Browse
	}
	args, _ := r.call.Input.(map[string]any)
	method := strings.ToUpper(stringOf(args["method"]))
	if !isMethod(method) {
		method = "GET"
	}
	r.visit(address, method, action)
}

func isMethod(s string) bool { return among(s, "GET HEAD POST PUT PATCH DELETE OPTIONS") }

// promptURLs reads Gemini CLI's web_fetch as that tool does: each word with ://
// in it is a URL, whatever punctuation follows, and only the web's are fetched.
func (r *reader) promptURLs(prompt any) {
	isSpace := func(c rune) bool { return strings.ContainsRune(javaScriptSpaces, c) }
	for _, word := range strings.FieldsFunc(stringOf(prompt), isSpace) {
		if strings.Contains(word, "://") && isWeb(canonical(word)) && !among(word, "http:// https://") {
			r.visit(word, "GET", host.Fetch)
		}
	}
}

const javaScriptSpaces = "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a" +
	"\u2028\u2029\u202f\u205f\u3000\ufeff"

// snippets reads every string in a value as code.
func (r *reader) snippets(value any) {
	for _, s := range Strings(value) {
		r.code(s)
	}
}

// patch finds the files that an apply_patch changes.
func (r *reader) patch(value any) {
	for line := range strings.Lines(strings.Join(Strings(value), "\n")) {
		if header, file, ok := strings.Cut(line, ": "); ok && strings.HasPrefix(header, "*** ") {
			r.touch(r.call.Dir, strings.TrimSpace(file), true)
		}
	}
}

// Strings returns every string in a decoded JSON value.
func Strings(value any) []string {
	var all []string
	switch v := value.(type) {
	case string:
		all = append(all, v)
	case []any:
		for _, element := range v {
			all = append(all, Strings(element)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			all = append(all, Strings(v[key])...)
		}
	}
	return all
}

func stringOf(value any) string {
	s, _ := value.(string)
	return s
}

// workDir returns the folder that a command starts in.
func (r *reader) workDir() string {
	args, _ := r.call.Input.(map[string]any)
	dir := cmp.Or(stringOf(args["workdir"]), stringOf(args["cwd"]), stringOf(args["dir_path"]), stringOf(args["working_directory"]))
	return r.own.resolve(r.call.Dir, dir)
}
