package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// program notes a program or, if it runs another, follows it.
func (w *walker) program(args []string, stdin string) string {
	if len(args) == 0 || !w.spend(len(args)) {
		return Unknown
	}
	c := Command{Args: args, Stdin: stdin}
	name, rest := c.Program(), args[1:]
	if inner, ok := unwrap(name, rest); ok {
		return w.apart(func() string { return w.program(w.exports(inner), stdin) })
	}
	if text, ok := w.written(args[0]); ok && strings.Contains(args[0], "/") {
		return w.program(slices.Concat(interpreterOf(text), args), stdin)
	}
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish":
		return w.apart(func() string { return w.nestedShell(rest, stdin) })
	case "pwsh", "powershell", "cmd":
		env := map[string]string{"PWD": w.vars.get("PWD")[0].Str}
		w.found = append(w.found, PowerShell(nestedPowerShell(rest), env)...)
	case "watch":
		_, inner := leadingFlags(rest, "n", "--interval")
		w.subshell(strings.Join(inner, " "), stdin)
	case "ssh":
		if _, inner := leadingFlags(rest, "BbcDEeFIiJLlmOoPpQRSWw"); len(inner) > 0 {
			w.subshell(cmp.Or(strings.Join(inner[1:], " "), "sh"), stdin)
		}
	case "su", "runuser", "script", "flock", "tmux", "screen", "nix-shell", "hyperfine", "concurrently":
		w.quotedCommands(rest, stdin)
	case "xargs", "parallel":
		w.xargs(name, rest, stdin)
	case "find":
		w.find(rest)
	case "cat", "tee":
		w.emit(c)
		_, files := leadingFlags(rest, "")
		if name == "tee" {
			w.write(files, stdin)
		}
		if name == "tee" || len(rest) == 0 || slices.Equal(rest, []string{"-"}) {
			return stdin
		}
	case "mktemp", "realpath":
		return "/" + Unknown // a path, so no URL
	default:
		w.emit(c)
		w.launch(args, stdin)
	}
	return Unknown
}

func (w *walker) subshell(line, stdin string) {
	w.apart(func() string { return w.script(line, stdin) })
}

// interpreterOf returns the program that runs a script.
func interpreterOf(script string) []string {
	line, _, _ := strings.Cut(script, "\n")
	if words, ok := strings.CutPrefix(line, "#!"); ok {
		return strings.Fields(words)
	}
	return []string{"sh"}
}

// unwrap returns the command that a program such as sudo runs.
func unwrap(name string, args []string) (inner []string, ok bool) {
	var flags Flags
	switch name {
	case "nohup", "setsid", "builtin", "busybox", "unbuffer", "chronic", "torsocks", "proxychains", "proxychains4":
		_, inner = leadingFlags(args, "f")
	case "command":
		if flags, inner = leadingFlags(args, ""); flags.Has("-v", "-V") {
			return nil, true
		}
	case "sudo", "doas":
		_, inner = leadingFlags(args, "CDghpRrTtUu", "--user", "--group", "--chdir")
	case "env":
		flags, inner = leadingFlags(args, "uCS", "--unset", "--chdir", "--split-string")
		split, _ := flags.Value("-S", "--split-string")
		inner = append(strings.Fields(split), inner...)
	case "exec", "time", "nice", "ionice", "stdbuf", "caffeinate":
		_, inner = leadingFlags(args, "acefnotw", "--adjustment", "--format", "--output")
	case "timeout", "gtimeout":
		_, inner = leadingFlags(args, "ks", "--kill-after", "--signal")
		inner = inner[min(1, len(inner)):]
	default:
		return nil, false
	}
	return inner, true
}

// exports takes the NAME=value words from the start of a command.
func (w *walker) exports(args []string) []string {
	for len(args) > 0 && strings.Contains(args[0], "=") {
		name, value, _ := strings.Cut(args[0], "=")
		w.vars.set(name, value)
		args = args[1:]
	}
	return args
}

// nestedShell follows sh -c, a script on standard input, and a file that the line wrote.
func (w *walker) nestedShell(args []string, stdin string) string {
	flags, operands := leadingFlags(args, "oO", "--rcfile", "--init-file")
	switch {
	case flags.Has("-n"):
	case flags.Has("-c", "--command") && len(operands) > 0:
		w.vars.set("0", first(operands[1:]))
		w.vars.setArguments(operands[min(2, len(operands)):])
		return w.script(operands[0], stdin)
	case flags.Has("-s") || len(operands) == 0 || operands[0] == "-":
		w.vars.setArguments(operands)
		return w.script(stdin, Unknown)
	default:
		text, _ := w.written(operands[0])
		w.vars.setArguments(operands[1:])
		w.script(text, stdin)
	}
	return Unknown
}

func (w *walker) xargs(name string, args []string, stdin string) {
	flags, inner := leadingFlags(args, "adEIjLnPs", "--arg-file", "--delimiter", "--max-args", "--max-procs", "--jobs")
	items := strings.Fields(stdin)
	if i := slices.Index(inner, ":::"); i >= 0 {
		inner, items = inner[:i], inner[i+1:]
	} else if flags.Has("-a", "--arg-file", "-d", "--delimiter") {
		items = []string{Unknown}
	}
	mark, replaces := flags.Value("-I", "-i", "--replace")
	mark = cmp.Or(mark, "{}")
	if !replaces && len(inner) > 0 && !strings.Contains(strings.Join(inner, " "), mark) {
		inner = append(slices.Clip(inner), mark)
	}
	for _, item := range few(items) {
		command := replaced(inner, mark, item)
		if name == "parallel" && strings.Contains(first(command), " ") {
			command = []string{"sh", "-c", strings.Join(command, " ")}
		}
		w.program(command, Unknown)
	}
}

func (w *walker) find(args []string) {
	for rest := args; ; {
		start := slices.IndexFunc(rest, func(s string) bool { return s == "-exec" || s == "-execdir" })
		if start < 0 {
			break
		}
		rest = rest[start+1:]
		end := slices.IndexFunc(rest, func(s string) bool { return s == ";" || s == "+" })
		if end < 0 {
			break // find refuses that
		}
		w.program(replaced(rest[:end], "{}", Unknown), Unknown)
		rest = rest[end:]
	}
	if slices.Contains(args, "-delete") {
		w.emit(Command{Args: append([]string{"find"}, args...)})
	}
}

// quotedCommands follows a program such as tmux, which takes a command either as
// one argument or as several.
func (w *walker) quotedCommands(args []string, stdin string) {
	if w.launch(append([]string{""}, args...), stdin) {
		return
	}
	for _, arg := range args {
		if strings.Contains(arg, " ") {
			w.subshell(arg, stdin)
		}
	}
}

// launch looks in any program's arguments for the start of a command that
// matters, since programs that run another, such as strace and docker exec, are
// too many to know their flags. It reports whether it found one.
func (w *walker) launch(args []string, stdin string) bool {
	runs := false
	for i, arg := range args[:len(args)-1] {
		next, starts := args[i+1], false
		switch path.Base(arg) {
		case "install", "add", "which", "grep", "rg", "pytest":
			return false // what follows names a program without running it
		case "run", "exec":
			runs = true
		case "sh", "bash", "python", "python3", "node":
			starts = runs || next == "-c" || next == "-lc" || next == "-e"
		case "curl", "wget", "git", "pip", "npx", "chromium", "google-chrome":
			starts = runs || w.spend(len(args)) && slices.ContainsFunc(args[i:], isURL)
		case "belay":
			starts = next == "approve"
		}
		if starts && i > 0 {
			w.program(args[i:], stdin)
			return true
		}
	}
	return false
}

func isURL(arg string) bool {
	return strings.HasPrefix(arg, "http://") || strings.HasPrefix(arg, "https://")
}

func replaced(args []string, mark, item string) []string {
	args = slices.Clone(args)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], mark, item)
	}
	return args
}
