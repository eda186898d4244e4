package shell

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Resolve returns the path that name means in the folder dir.
func Resolve(dir, name string) string {
	if filepath.IsAbs(name) || strings.HasPrefix(name, Unknown) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// paths returns what name means in each folder that the line may be in.
func (w *walker) paths(name string) (paths []string) {
	for _, dir := range w.vars.get("PWD") {
		paths = append(paths, Resolve(dir.Str, name))
	}
	return paths
}

// input returns the standard input after r, if that is what r redirects.
func (w *walker) input(r *syntax.Redirect) (stdin string, ok bool) {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		return w.document(r), true
	case syntax.WordHdoc:
		return single(w.literals(r.Word, expand.Literal)) + "\n", true
	case syntax.RdrIn, syntax.DplIn:
		for _, file := range w.literals(r.Word, expand.Literal) {
			w.emit(Command{Input: file})
		}
		return Unknown, true
	default:
		return "", false
	}
}

func (w *walker) document(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	if end := r.Word.Lit(); end == "" || strings.Contains(end, `\`) {
		return r.Hdoc.Lit() // a quoted delimiter turns expansion off
	}
	return single(w.literals(r.Hdoc, expand.Document))
}

// output notes the file that r writes, and returns it.
func (w *walker) output(r *syntax.Redirect) string {
	files := w.literals(r.Word, expand.Literal)
	for _, file := range files {
		w.emit(Command{Output: file})
	}
	return single(files)
}

func takesStdout(r *syntax.Redirect) bool {
	return (r.Op == syntax.RdrOut || r.Op == syntax.AppOut) && r.N == nil && !strings.HasPrefix(r.Word.Lit(), "/dev/std")
}

// write always appends: a script that is replaced may have been run, too.
func (w *walker) write(files []string, text string) {
	for _, file := range files {
		for _, path := range w.paths(file) {
			if old := w.files[path]; file != Unknown && len(old) < maxValue {
				w.files[path] = old + text
			}
		}
	}
}

// written returns what the line has put in a file. Other programs may have
// changed it since, so it serves to find what a script does, never as a value.
func (w *walker) written(file string) (text string, ok bool) {
	if len(w.files) == 0 {
		return "", false
	}
	for _, path := range w.paths(file) {
		if text, ok = w.files[path]; ok {
			break
		}
	}
	return text, ok
}
