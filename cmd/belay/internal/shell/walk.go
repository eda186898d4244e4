package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A walker goes through a script in order. Its methods take the text on
// standard input, and return the text on standard output.
type walker struct {
	vars    variables
	funcs   map[string]*syntax.Stmt
	files   map[string]string // what the line has written, by path
	printed map[*syntax.CmdSubst]string

	found  []Command
	work   int
	unread string
}

// spend counts work, in about the cost of one argument, and reports whether there
// was room for it.
func (w *walker) spend(work int) bool {
	w.work += work
	return w.work <= maxWork
}

func (w *walker) script(line, stdin string) string {
	if !w.spend(callWork + len(line)/100) {
		return Unknown
	}
	file, err := parse(line)
	if err != nil {
		w.unread += line + "\n"
		return Unknown
	}
	return w.list(file.Stmts, stdin)
}

func (w *walker) list(stmts []*syntax.Stmt, stdin string) string {
	var out strings.Builder
	for _, s := range stmts {
		out.WriteString(w.stmt(s, stdin))
	}
	return out.String()
}

func (w *walker) snapshot() variables {
	if !w.spend(len(w.vars) / 2) {
		return variables{} // the walk is over
	}
	return maps.Clone(w.vars)
}

// maybe walks a part that may not run, or whose assignments may not last.
// Afterwards each variable may hold its old value or its new one.
func (w *walker) maybe(part func()) {
	before := w.snapshot()
	part()
	w.vars.merge(before)
}

// apart walks a subshell, whose assignments end with it.
func (w *walker) apart(part func() string) string {
	before := w.snapshot()
	defer func() { w.vars = before }()
	return part()
}

func (w *walker) stmt(s *syntax.Stmt, stdin string) (stdout string) {
	if s == nil || !w.spend(1) {
		return Unknown
	}
	var outputs []string
	for _, r := range s.Redirs {
		if text, ok := w.input(r); ok {
			stdin = text
		} else if file := w.output(r); takesStdout(r) {
			outputs = append(outputs, file)
		}
	}
	if s.Background || s.Disown {
		stdout = w.apart(func() string { return w.command(s.Cmd, stdin) })
	} else {
		stdout = w.command(s.Cmd, stdin)
	}
	if len(stdout) > maxValue {
		stdout = Unknown
	}
	if len(outputs) > 0 {
		w.write(outputs, stdout)
		return ""
	}
	return stdout
}

func (w *walker) command(cmd syntax.Command, stdin string) string {
	switch c := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		return w.call(c, stdin)
	case *syntax.Block:
		return w.list(c.Stmts, stdin)
	case *syntax.Subshell:
		return w.apart(func() string { return w.list(c.Stmts, stdin) })
	case *syntax.BinaryCmd:
		return w.binary(c, stdin)
	case *syntax.IfClause:
		w.branches(c, stdin)
	case *syntax.CaseClause:
		w.substitute(c.Word)
		for _, item := range c.Items {
			w.maybe(func() { w.list(item.Stmts, stdin) })
		}
	case *syntax.ForClause:
		w.forLoop(c, stdin)
	case *syntax.WhileClause:
		w.repeat(func() { w.list(c.Cond, stdin); w.list(c.Do, stdin) })
	case *syntax.RepeatClause:
		w.repeat(func() { w.substitute(c) })
	case *syntax.FuncDecl:
		return w.declare(c, stdin)
	case *syntax.DeclClause:
		for _, a := range c.Args {
			w.assign(a)
		}
	default:
		w.substitute(c)
	}
	return Unknown
}

func (w *walker) binary(c *syntax.BinaryCmd, stdin string) string {
	if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
		out := w.apart(func() string { return w.stmt(c.X, stdin) })
		w.maybe(func() { out = w.stmt(c.Y, out) })
		return out
	}
	w.stmt(c.X, stdin)
	w.maybe(func() { w.stmt(c.Y, stdin) })
	return Unknown
}

func (w *walker) branches(c *syntax.IfClause, stdin string) {
	for ; c != nil; c = c.Else {
		w.list(c.Cond, stdin)
		w.maybe(func() { w.list(c.Then, stdin) })
	}
}

// repeat walks a loop's body twice, so that its start sees what its end assigns.
func (w *walker) repeat(body func()) {
	w.maybe(body)
	w.maybe(body)
}

func (w *walker) forLoop(c *syntax.ForClause, stdin string) {
	loop, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		w.substitute(c.Loop)
		w.repeat(func() { w.list(c.Do, stdin) })
		return
	}
	items := slices.Concat(w.fields(loop.Items)...)
	if loop.Name == nil { // Zsh deals the items out to several names
		w.repeat(func() {
			for _, name := range loop.Names {
				w.vars.set(name.Value, Unknown)
			}
			w.list(c.Do, stdin)
		})
		return
	}
	if !loop.InPos.IsValid() && !loop.Lparen.IsValid() {
		for _, args := range w.vars.get("@") {
			items = append(items, args.List...)
		}
	}
	for _, item := range few(items) {
		w.vars.set(loop.Name.Value, item)
		w.maybe(func() { w.list(c.Do, stdin) })
	}
	w.vars.set(loop.Name.Value, items...) // it may have ended at any of them
}

// declare notes a function. In Zsh it may have several names, or have none and
// run at once.
func (w *walker) declare(c *syntax.FuncDecl, stdin string) string {
	switch {
	case c.Name != nil:
		w.funcs[c.Name.Value] = c.Body
	case len(c.Names) > 0:
		for _, name := range c.Names {
			w.funcs[name.Value] = c.Body
		}
	default:
		var outputs []string
		for _, args := range w.fields(c.Args) {
			outputs = append(outputs, w.function(c.Body, args, stdin))
		}
		return single(outputs)
	}
	return Unknown
}

// substitute walks the statements inside a node, such as $(…) in a word, and
// notes what each substitution prints.
func (w *walker) substitute(node syntax.Node) {
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CmdSubst:
			w.printed[n] = w.apart(func() string { return w.list(n.Stmts, Unknown) })
			return false
		case *syntax.Stmt:
			w.maybe(func() { w.stmt(n, Unknown) })
			return false
		}
		return true
	})
}

func (w *walker) emit(c Command) {
	for _, arg := range c.Args {
		if text, ok := w.written(arg); ok && w.spend(len(text)/100) {
			c.Script = text
			break
		}
	}
	for _, dir := range w.vars.get("PWD") {
		c.Dir = dir.Str
		w.spend(len(c.Args) + len(c.Stdin)/100)
		w.found = append(w.found, c)
	}
}
