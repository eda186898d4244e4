package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// program notes a program or, if it runs another, follows it.
func (w *walker) program(args []string, stdin string) string {
	w.depth++
	defer func() { w.depth-- }()
	if len(args) == 0 || !w.step() {
		return Unknown
	}
	c := Command{Args: args, Stdin: stdin}
	name, rest := c.Program(), args[1:]
	if inner, ok := unwrap(name, rest); ok {
		return w.apart(func() string { return w.program(w.exports(inner), stdin) })
	}
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "su":
		return w.apart(func() string { return w.nestedShell(rest, stdin) })
	case "pwsh", "powershell", "cmd":
		env := map[string]string{"PWD": w.vars.get("PWD")[0].Str}
		w.found = append(w.found, PowerShell(nestedPowerShell(rest), env)...)
	case "watch":
		_, inner := leadingFlags(rest, "n", "--interval")
		w.apart(func() string { return w.script(strings.Join(inner, " "), stdin) })
	case "ssh":
		if _, inner := leadingFlags(rest, "BbcDEeFIiJLlmOoPpQRSWw"); len(inner) > 1 {
			w.apart(func() string { return w.script(strings.Join(inner[1:], " "), stdin) })
		}
	case "xargs", "parallel":
		w.xargs(name, rest, stdin)
	case "find":
		w.find(rest)
	case "docker", "podman", "kubectl", "uv", "uvx", "poetry", "pipenv", "conda", "mise", "direnv":
		w.emit(c)
		w.launcher(rest, stdin)
	case "cat":
		if len(rest) == 0 {
			return stdin
		}
		w.emit(c)
	default:
		w.emit(c)
	}
	return Unknown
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
	case "timeout", "gtimeout", "flock":
		_, inner = leadingFlags(args, "kswE", "--kill-after", "--signal")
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

// nestedShell follows sh -c and a script on standard input, but not a file.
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
	mark, _ := flags.Value("-I", "--replace")
	mark = cmp.Or(mark, "{}")
	if !strings.Contains(strings.Join(inner, " "), mark) && len(inner) > 0 {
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
	for i, arg := range args {
		if arg != "-exec" && arg != "-execdir" {
			continue
		}
		inner := args[i+1:]
		if end := slices.IndexFunc(inner, func(s string) bool { return s == ";" || s == "+" }); end >= 0 {
			inner = inner[:end]
		}
		w.program(replaced(inner, "{}", Unknown), Unknown)
	}
	if slices.Contains(args, "-delete") {
		w.emit(Command{Args: append([]string{"find"}, args...)})
	}
}

// launcher follows programs such as docker exec. They have too many flags to
// tell where the command starts, so it looks for one that matters.
func (w *walker) launcher(args []string, stdin string) {
	start := slices.IndexFunc(args, func(s string) bool { return s == "run" || s == "exec" })
	if start < 0 {
		return
	}
	for i := start; i < len(args); i++ {
		switch path.Base(args[i]) {
		case "install", "add", "which", "grep", "pytest":
			return // what follows names a program without running it
		case "curl", "wget", "git", "sh", "bash", "python", "python3", "node":
			w.program(args[i:], stdin)
			return
		}
	}
}

func replaced(args []string, mark, item string) []string {
	args = slices.Clone(args)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], mark, item)
	}
	return args
}
