// Package shell works out which programs a command line would run, and with
// what arguments, without running anything.
//
// It follows variables, loops, functions, pipes, substitutions, nested shells,
// wrappers such as sudo, and scripts that the line itself writes. Where the line
// branches, it takes every branch.
package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a string for text that only running the line would tell,
// such as a program's output or a variable that was set earlier.
const Unknown = "\uffff"

// These bound the work on a line that loops or calls itself.
const (
	maxWork    = 200_000
	callWork   = 100 // of a function or a script, which keeps the stack shallow
	maxChoices = 64
)

// A Command is one run of a program, or one redirection.
type Command struct {
	// Args holds the program and its arguments. It is empty for a redirection.
	Args []string
	// Stdin is the text on the program's standard input.
	Stdin string
	// Script is the text of a file among Args, if the line itself wrote it.
	Script string
	// Input and Output are the file that a redirection reads or writes.
	Input, Output string
	// Dir is the working folder.
	Dir string
}

// Program returns the bare name of the program, in lower case.
func (c Command) Program() string {
	if len(c.Args) == 0 {
		return ""
	}
	name := path.Base(strings.ReplaceAll(c.Args[0], `\`, "/"))
	return strings.TrimSuffix(strings.ToLower(name), ".exe")
}

// Commands returns what a line of sh, Bash or Zsh may run. env holds the
// variables that are known, with PWD for the working folder. unread is the
// text that is malformed or too complex to follow, if there is any.
func Commands(line string, env map[string]string) (found []Command, unread string) {
	w := &walker{
		vars: variables{}, funcs: map[string]*syntax.Stmt{},
		files: map[string]string{}, printed: map[*syntax.CmdSubst]string{},
	}
	for name, value := range env {
		w.vars[name] = []expand.Variable{text(value)}
	}
	w.script(line, Unknown)
	if w.work > maxWork {
		return w.found, line
	}
	return w.found, w.unread
}

func parse(line string) (*syntax.File, error) {
	line = strings.ReplaceAll(line, "\r\n", "\n")
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return syntax.NewParser(syntax.Variant(syntax.LangZsh)).Parse(strings.NewReader(line), "")
	}
	return file, nil
}
