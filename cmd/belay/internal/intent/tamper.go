package intent

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/belay/belay/cmd/belay/internal/shell"
)

const separator = string(filepath.Separator)

// Files says where Belay's own files are. All paths are absolute.
type Files struct {
	// Home is the user's home folder.
	Home string
	// Readable is what an agent may read but not change.
	Readable []string
	// Private is what an agent may neither read nor change, unless it is Readable.
	Private []string
}

// resolve returns the path that name means in dir, through symbolic links.
func (f Files) resolve(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "~"); ok && (rest == "" || rest[0] == '/' || rest[0] == '\\') {
		name = f.Home + rest
	}
	return realPath(shell.Resolve(dir, name))
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) string {
	const longest = 4096
	if len(path) > longest {
		return path
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(realPath(dir), filepath.Base(path))
	}
	return path
}

// resolved returns f with the links in its paths followed.
func (f Files) resolved() Files {
	follow := func(paths []string) (targets []string) {
		for _, path := range paths {
			targets = append(targets, realPath(path))
		}
		return targets
	}
	return Files{Home: f.Home, Readable: follow(f.Readable), Private: follow(f.Private)}
}

func within(path, dir string) bool {
	if runtime.GOOS != "linux" {
		path, dir = strings.ToLower(path), strings.ToLower(dir)
	}
	return strings.HasPrefix(path+separator, strings.TrimSuffix(dir, separator)+separator)
}

func withinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(path, dir) })
}

// mentioned reports whether a script spells out one of the private folders.
func (f Files) mentioned(code string) bool {
	return slices.ContainsFunc(f.Private, func(dir string) bool {
		if short, ok := strings.CutPrefix(dir, f.Home+separator); ok && strings.Contains(short, separator) {
			dir = short // a script has many ways to name the home folder
		}
		return strings.Contains(code, dir+separator)
	})
}

// touch notes that the call reads or changes a file.
func (r *reader) touch(dir, name string, changes bool) {
	path, own := r.own.resolve(dir, name), r.resolved()
	if withinAny(path, own.Readable) {
		r.Tampers = r.Tampers || changes
	} else {
		r.Tampers = r.Tampers || withinAny(path, own.Private)
	}
}

// remove notes that the call removes or renames a file or a whole folder.
func (r *reader) remove(dir, name string) {
	path := r.own.resolve(dir, strings.TrimSuffix(name, "/*"))
	r.Tampers = r.Tampers || slices.ContainsFunc(r.resolved().Private, func(own string) bool { return within(own, path) })
}

const (
	// listers tell nothing of a file's content, or take no file.
	listers = "ls stat test [ du file which type realpath dirname basename mkdir write-host write-output test-path get-childitem"
	readers = "cat less more head tail grep rg wc diff bat get-content"
)

func (r *reader) tampering(c shell.Command) {
	program := c.Program()
	switch {
	case c.Output != "":
		r.touch(c.Dir, c.Output, true)
	case len(c.Args) == 0, among(program, listers):
	case program == "belay":
		r.belay(c.Args[1:])
	case program == "go" && len(c.Args) > 2 && c.Args[1] == "run" && strings.Contains(c.Args[2], "cmd/belay"):
		r.belay(c.Args[3:])
	case strings.Contains(program, shell.Unknown) && slices.Contains(c.Args[1:], "approve"):
		r.Tampers = true
	default:
		r.fileArguments(c)
	}
}

func (r *reader) fileArguments(c shell.Command) {
	program, args := c.Program(), c.Args[1:]
	for i, arg := range args {
		if name, value, ok := strings.Cut(arg, "="); ok && !strings.Contains(name, " ") {
			arg = value // --output=FILE, of=FILE
		}
		if strings.HasPrefix(arg, "-") || strings.Contains(arg, "\n") || isWeb(arg) {
			continue
		}
		last := i == len(args)-1
		r.touch(c.Dir, arg, !among(program, readers) && (program != "cp" || last))
		if among(program, "rm rmdir trash remove-item") || program == "mv" && !last {
			r.remove(c.Dir, arg)
		}
	}
}

// belay lets an agent run only the subcommands that change no rule and no answer.
func (r *reader) belay(args []string) {
	const harmless = "check plan approvals log report doctor version help completion"
	flags, operands := shell.Split(args, "", "--config")
	switch {
	case len(operands) == 0, len(flags) == 1 && among(args[len(args)-1], "-h --help") && flags.Has("-h", "--help"):
	case among(operands[0], harmless):
	case operands[0] == "lists" && len(operands) == 1:
	case operands[0] == "plugin" && len(operands) > 1 && among(operands[1], "list new test"):
	default:
		r.Tampers = true
	}
}
