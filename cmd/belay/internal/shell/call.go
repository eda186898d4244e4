package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func (w *walker) call(c *syntax.CallExpr, stdin string) string {
	if len(c.Args) == 0 {
		for _, a := range c.Assigns {
			w.assign(a)
		}
		return ""
	}
	// In A=b cmd $A, the argument has the old value, and only cmd sees the new.
	lists := w.fields(c.Args)
	before := variables{}
	for _, a := range c.Assigns {
		if a.Name != nil {
			before[a.Name.Value] = w.vars[a.Name.Value]
		}
		w.assign(a)
	}
	outputs := []string{w.run(lists[0], stdin)}
	for _, args := range lists[1:] {
		w.maybe(func() { outputs = append(outputs, w.run(args, stdin)) })
	}
	maps.Copy(w.vars, before)
	return single(outputs)
}

// run follows a function or a builtin, and notes any other program.
func (w *walker) run(args []string, stdin string) string {
	if len(args) == 0 || !w.spend(1) {
		return ""
	}
	if body, ok := w.funcs[args[0]]; ok {
		return w.function(body, args[1:], stdin)
	}
	switch rest := args[1:]; args[0] {
	case "echo":
		flags, words := leadingFlags(rest, "")
		if len(flags) > 0 {
			return strings.ReplaceAll(strings.Join(words, " "), `\n`, "\n") + "\n"
		}
		return strings.Join(words, " ") + "\n"
	case "printf":
		return w.printf(rest)
	case "cd", "pushd":
		w.changeDir(rest)
	case "pwd":
		return single(w.paths(".")) + "\n"
	case "source", ".":
		text, _ := w.written(first(rest))
		return w.script(text, stdin) + Unknown
	case "unset":
		for _, name := range rest {
			w.vars.set(name, "")
		}
	case "read", "mapfile", "readarray":
		w.read(args[0], rest, stdin)
	case "shift":
		if old := w.vars["@"]; len(old) == 1 && len(old[0].List) > 0 && len(rest) == 0 {
			w.vars.setArguments(old[0].List[1:])
		} else {
			w.vars.restoreArguments(nil)
		}
	case "set":
		if _, operands := leadingFlags(rest, "o"); len(operands) > 0 {
			w.vars.setArguments(operands)
		}
	case "eval":
		return w.script(strings.Join(rest, " "), stdin)
	case "trap":
		w.apart(func() string { return w.script(first(rest), stdin) })
	default:
		return w.program(args, stdin)
	}
	return ""
}

func (w *walker) function(body *syntax.Stmt, args []string, stdin string) string {
	w.spend(callWork)
	before := w.snapshot()
	w.vars.setArguments(args)
	out := w.stmt(body, stdin)
	// Its assignments may have been local.
	w.vars.merge(before)
	w.vars.restoreArguments(before)
	return out
}

func (w *walker) printf(args []string) string {
	flags, args := leadingFlags(args, "v")
	if len(args) == 0 {
		return ""
	}
	var out strings.Builder
	for format, rest := args[0], args[1:]; ; {
		piece, used, err := expand.Format(nil, format, rest)
		if err != nil || out.Len() > maxValue {
			return Unknown
		}
		out.WriteString(piece)
		if rest = rest[used:]; used == 0 || len(rest) == 0 {
			break
		}
	}
	if name, ok := flags.Value("-v"); ok {
		w.vars.set(name, out.String())
		return ""
	}
	return out.String()
}

func (w *walker) changeDir(args []string) {
	_, args = leadingFlags(args, "")
	if len(args) == 0 {
		w.vars["PWD"] = w.vars["HOME"]
		return
	}
	if args[0] == "-" {
		args = []string{Unknown}
	}
	w.vars.set("PWD", w.paths(args[0])...)
}

// read gives each name its column of the input.
func (w *walker) read(builtin string, args []string, stdin string) {
	flags, names := leadingFlags(args, "adnNptu")
	lines := strings.Split(strings.TrimSpace(stdin), "\n")
	switch plain := builtin == "read" && !flags.Has("-a", "-d", "-n", "-N", "-u"); {
	case plain && len(names) == 1:
		w.vars.set(names[0], lines...)
	case plain && len(names) > 1 && len(w.vars["IFS"]) == 0 && !strings.Contains(stdin, Unknown) && w.spend(len(names)*len(lines)):
		columns := make([][]string, len(names))
		for _, line := range lines {
			words := strings.Fields(line)
			for i := range len(names) - 1 {
				columns[i], words = append(columns[i], first(words)), words[min(1, len(words)):]
			}
			columns[len(names)-1] = append(columns[len(names)-1], strings.Join(words, " "))
		}
		for i, name := range names {
			w.vars.set(name, columns[i]...)
		}
	default:
		for _, name := range slices.Concat(args, []string{"REPLY"}) {
			w.vars.set(name, Unknown)
		}
	}
}

func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
