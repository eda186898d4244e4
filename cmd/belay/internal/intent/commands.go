package intent

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/belay/belay/cmd/belay/internal/shell"
	"github.com/belay/belay/host"
)

var mayFetch = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(curl|wget|belay|iwr|irm|invoke-\w+|clone)\b|https?://`)
})

func (r *reader) commandLine(line string, powerShell bool) {
	// Other variables are left unknown: the shell's may differ from ours, and may
	// hold secrets.
	env := map[string]string{"HOME": r.own.Home, "PWD": r.workDir()}
	for _, name := range []string{"BELAY_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "USERPROFILE", "APPDATA"} {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	var commands []shell.Command
	var unread string
	if powerShell {
		commands = shell.PowerShell(line, env)
		r.code(line) // for .NET's methods
	} else if commands, unread = shell.Commands(line, env); unread != "" && mayFetch().MatchString(unread) {
		r.Unclear = "the command is malformed, or too complex to tell what it fetches"
	}
	for _, c := range commands {
		r.tampering(c)
		r.command(c)
	}
}

// argv reads a command that is given as a list of words, if it is one.
func (r *reader) argv(list []any) bool {
	words := Strings(list)
	if len(words) == 0 || strings.Contains(words[0], " ") {
		return false
	}
	r.commandLine(quotedLine(words), false)
	return true
}

func quotedLine(words []string) string {
	var line strings.Builder
	for _, word := range words {
		line.WriteString("'" + strings.ReplaceAll(word, "'", `'\''`) + "' ")
	}
	return line.String()
}

// These programs open any URL that they are given.
const (
	downloaders  = "aria2c axel yt-dlp youtube-dl gallery-dl httrack"
	textBrowsers = "lynx w3m links elinks"
	browsers     = "open xdg-open wslview start start-process firefox chrome chromium chromium-browser google-chrome " +
		"google-chrome-stable msedge playwright playwright-cli agent-browser lighthouse shot-scraper wkhtmltopdf"
	clients = "websocat wscat fetch lwp-request ab hey oha siege wrk ffmpeg ffprobe pandoc markitdown monolith trafilatura"
	runners = "npx pnpx bunx uvx certutil bitsadmin"
)

func (r *reader) command(c shell.Command) {
	if len(c.Args) == 0 {
		return
	}
	program, args := strings.ReplaceAll(c.Program(), " ", "-"), c.Args[1:]
	switch {
	case among(program, "invoke-webrequest invoke-restmethod iwr irm start-bitstransfer"), among(program, "curl wget") && hasURIFlag(args):
		r.webRequest(args)
	case among(program, "curl curlie"):
		r.curl(args)
	case among(program, "wget wget2"):
		r.wget(args)
	case among(program, "http https xh xhs"):
		r.httpie(program, args)
	case program == "git":
		r.git(args)
	case among(program, downloaders):
		r.needsURL(args, host.Download)
	case among(program, textBrowsers):
		r.needsURL(args, host.Browse)
	case among(program, browsers):
		r.urlArguments(args, host.Browse)
	case among(program, clients), among(program, runners), strings.Contains(program, shell.Unknown):
		r.urlArguments(args, host.Fetch)
	case isInterpreter(program):
		r.interpreter(c)
	default:
		r.installer(program, args)
	}
}

// urlArguments takes each argument that is a URL, alone or after --flag=, git+
// or a package's name and @. It reports whether there was one.
func (r *reader) urlArguments(args []string, action host.Action) (found bool) {
	for _, arg := range args {
		if _, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(arg, "-") {
			arg = value
		}
		if name, source, ok := strings.Cut(arg, "@"); ok && !strings.ContainsAny(name, ":=") {
			arg = strings.TrimSpace(source)
		}
		if arg = strings.TrimPrefix(arg, "git+"); isWeb(arg) {
			r.visitArgument(arg, "GET", action)
			found = true
		}
	}
	return found
}

// needsURL reads a program that has little use without a URL, so that an unknown
// argument is likely to be one.
func (r *reader) needsURL(args []string, action host.Action) {
	switch {
	case r.urlArguments(args, action):
	case slices.Contains(args, shell.Unknown):
		r.Unclear = hostUnknown
	case action == host.Download && slices.ContainsFunc(args, func(arg string) bool { return among(arg, "-i -a --input-file --batch-file") }):
		r.Unclear = urlsInFile
	}
}

// installer reads programs that fetch a URL only under some subcommands. A
// package that is named without one comes from the usual registry, unchecked.
func (r *reader) installer(program string, args []string) {
	const installers = "npm pnpm yarn bun pip pipx uv poetry conda cargo gem brew helm gh svn hg dnf yum"
	_, operands := shell.Split(args, "", "--directory", "--prefix")
	fetches := func(word string) bool { return among(word, "install i add download clone checkout co dlx tap api") }
	switch program = withoutVersion(program); {
	case program == "kubectl":
		flags, _ := shell.Split(args, "fk", "--filename", "--kustomize")
		r.urlArguments(flags.Values("-f", "-k", "--filename", "--kustomize"), host.Download)
	case len(operands) < 2:
	case among(program, installers) && slices.ContainsFunc(operands[:2], fetches):
		r.urlArguments(args, host.Download)
	case among(program, "uv pipx deno docker podman") && among(operands[0], "run build"):
		r.urlArguments(operands[1:2], host.Download) // what it runs, not that program's arguments
	}
}

func withoutVersion(program string) string { return strings.TrimRight(program, "0123456789.") }

func isInterpreter(program string) bool {
	return among(withoutVersion(program), "python py node tsx bun deno ruby perl php")
}

func (r *reader) interpreter(c shell.Command) {
	args := c.Args[1:]
	flags, operands := shell.Split(args, "cemr", "--eval", "--print")
	r.installer(c.Program(), args)
	inline := flags.Values("-c", "-e", "-r", "--eval", "--print")
	switch module, _ := flags.Value("-m"); {
	case module != "":
		if i := slices.Index(args, module); module == "pip" && i >= 0 {
			r.installer(module, args[i+1:])
		} else if among(module, "webbrowser playwright") {
			r.urlArguments(args, host.Browse)
		}
		return
	case flags.Has("--check"):
		return
	case flags.Has("-p"), len(operands) > 1 && operands[0] == "eval":
		inline = append(inline, operands...)
	case len(operands) == 0, operands[0] == "-":
		inline = append(inline, c.Stdin)
	}
	// A file is often a whole program, of which this run may not reach the fetch.
	if r.code(c.Script) {
		r.urlArguments(operands, host.Fetch)
	}
	for _, code := range inline {
		if r.code(code) && !r.urlArguments(operands, host.Fetch) {
			r.Unclear = hostUnknown
		}
	}
}
