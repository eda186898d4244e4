package intent

import (
	"os"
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
	exists := 0
	for exists < len(path) {
		end := exists + 1 + strings.Index(path[exists+1:]+separator, separator)
		if _, err := os.Lstat(path[:end]); err != nil {
			break
		}
		exists = end
	}
	target, err := filepath.EvalSymlinks(path[:exists])
	if err != nil || exists == 0 {
		return path
	}
	return filepath.Join(target, path[exists:])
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

// named reports whether a string in a script is a path in a private folder, and not
// a sentence about one.
func (f Files) named(text string) bool {
	return slices.ContainsFunc(f.Private, func(dir string) bool {
		if short, ok := strings.CutPrefix(dir, f.Home+separator); ok && strings.Contains(short, separator) {
			dir = short // a script has many ways to name the home folder
		}
		before, _, found := strings.Cut(text+separator, dir+separator)
		return found && !strings.ContainsAny(before, " \n`")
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
	pattern := r.own.resolve(dir, name)
	for _, path := range r.resolved().Private {
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			matches, _ := filepath.Match(pattern, path)
			r.Tampers = r.Tampers || matches || within(pattern, path) && within(path, pattern)
		}
	}
}

const (
	// listers tell nothing of a file's content, or take no file.
	listers = "ls stat test [ du file which type readlink dirname basename mkdir write-host write-output test-path get-childitem"
	readers = "cat less more head tail nl grep egrep rg wc diff cmp bat awk jq sha256sum shasum md5sum get-content select-string"
)

func (r *reader) tampering(c shell.Command) {
	program := c.Program()
	switch {
	case c.Output != "":
		r.touch(c.Dir, c.Output, true)
	case c.Input != "":
		r.touch(c.Dir, c.Input, false)
	case len(c.Args) == 0, among(program, listers):
	case program == "belay":
		r.belay(c.Args[1:])
	case program == "go" && len(c.Args) > 2 && c.Args[1] == "run" && strings.Contains(c.Args[2], "cmd/belay"):
		r.belay(c.Args[3:])
	case strings.Contains(program, shell.Unknown) && len(c.Args) > 1 && c.Args[1] == "approve":
		r.Tampers = true
	default:
		r.fileArguments(c)
	}
}

func (r *reader) fileArguments(c shell.Command) {
	program, args := c.Program(), c.Args[1:]
	inPlace := func(arg string) bool { return among(arg, "-Ei -ri -ni --in-place") || strings.HasPrefix(arg, "-i") }
	reads := among(program, readers) || program == "sed" && !slices.ContainsFunc(args, inPlace)
	target := len(args) - 1 // of cp and mv
	if i := slices.Index(args, "-t"); i >= 0 {
		target = i + 1
	}
	for i, arg := range args {
		if name, value, ok := strings.Cut(arg, "="); ok && !strings.Contains(name, " ") {
			arg = value // --output=FILE, of=FILE
		}
		if strings.HasPrefix(arg, "-") || strings.Contains(arg, "\n") || isWeb(arg) {
			continue
		}
		arg = strings.TrimPrefix(arg, "@") // curl's name for a file to send
		r.touch(c.Dir, arg, !reads && (program != "cp" || i == target))
		if arg != "" && (among(program, "rm rmdir trash remove-item") || program == "mv" && i != target) {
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
	case among(operands[0], harmless) && (operands[0] != "log" || !slices.Contains(operands, "purge")):
	case operands[0] == "lists" && len(operands) == 1:
	case operands[0] == "plugin" && len(operands) > 1 && among(operands[1], "list new test"):
	default:
		r.Tampers = true
	}
}
