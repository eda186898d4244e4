package intent

import (
	"os"
	"regexp"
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
	for i, word := range words {
		words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	r.commandLine(strings.Join(words, " "), false)
	return true
}

func (r *reader) command(c shell.Command) {
	if len(c.Args) == 0 {
		return
	}
	program, args := c.Program(), c.Args[1:]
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
	case among(program, "aria2c axel yt-dlp youtube-dl gallery-dl httrack certutil bitsadmin"):
		r.urlArguments(args, host.Download)
	case among(program, "open xdg-open start start-process lynx w3m links elinks firefox chromium chromium-browser google-chrome"):
		r.urlArguments(args, host.Browse)
	case among(program, "websocat wscat fetch lwp-request"), strings.Contains(program, shell.Unknown):
		r.urlArguments(args, host.Fetch)
	case isInterpreter(program):
		r.interpreter(c)
	default:
		r.installer(program, args)
	}
}

// urlArguments takes each argument that is a URL, alone or after --flag=, git+
// or a package's name and @.
func (r *reader) urlArguments(args []string, action host.Action) {
	for _, arg := range args {
		for _, mark := range []string{"=", "+", "@", "@ "} {
			if _, after, _ := strings.Cut(arg, mark); isWeb(after) && !isWeb(arg) {
				arg = after
			}
		}
		if isWeb(arg) {
			r.visitArgument(arg, "GET", action)
		}
	}
}

// installer reads programs that fetch a URL only under some subcommands. A
// package that is named without one comes from the usual registry, unchecked.
func (r *reader) installer(program string, args []string) {
	const installers = "npm pnpm yarn bun pip pip3 pipx uv poetry conda cargo gem brew helm kubectl gh svn hg"
	_, operands := shell.Split(args, "")
	for _, word := range operands[:min(2, len(operands))] {
		if among(program, installers) && among(word, "install i add download apply clone checkout co") {
			r.urlArguments(args, host.Download)
			return
		}
	}
}

func isInterpreter(program string) bool {
	return among(strings.TrimRight(program, "0123456789."), "python py node deno ruby perl php")
}

func (r *reader) interpreter(c shell.Command) {
	flags, operands := shell.Split(c.Args[1:], "cemr", "--eval")
	if module, _ := flags.Value("-m"); module == "pip" {
		r.installer(module, operands)
		r.urlArguments(flags.Values("--index-url", "--extra-index-url"), host.Download)
		return
	}
	if c.Program() == "deno" {
		r.urlArguments(operands[:min(2, len(operands))], host.Download)
	}
	for _, code := range append(flags.Values("-c", "-e", "-r", "--eval"), c.Stdin) {
		r.code(code)
		r.Tampers = r.Tampers || r.own.mentioned(code)
	}
}
