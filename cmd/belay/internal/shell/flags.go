package shell

import (
	"slices"
	"strings"
)

// A Flag is an option with its dashes, such as "-o", and its value if it has one.
type Flag struct{ Name, Value string }

// Flags are the options of a command, in order.
type Flags []Flag

// Has reports whether any of the names is given.
func (f Flags) Has(names ...string) bool { return len(f.Values(names...)) > 0 }

// Value returns the last value given under any of the names.
func (f Flags) Value(names ...string) (string, bool) {
	values := f.Values(names...)
	if len(values) == 0 {
		return "", false
	}
	return values[len(values)-1], true
}

// Values returns every value given under any of the names.
func (f Flags) Values(names ...string) []string {
	var values []string
	for _, flag := range f {
		if slices.Contains(names, flag.Name) {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Split parts flags from operands as getopt does. short holds the letters that
// take a value, and long the long flags that do.
func Split(args []string, short string, long ...string) (flags Flags, operands []string) {
	for len(args) > 0 {
		switch {
		case args[0] == "--":
			return flags, append(operands, args[1:]...)
		case isFlag(args[0]):
			args = flags.take(args, short, long)
		default:
			operands, args = append(operands, args[0]), args[1:]
		}
	}
	return flags, operands
}

// leadingFlags is [Split] for a program whose flags end at its first operand.
func leadingFlags(args []string, short string, long ...string) (flags Flags, rest []string) {
	for len(args) > 0 && isFlag(args[0]) {
		if args[0] == "--" {
			return flags, args[1:]
		}
		args = flags.take(args, short, long)
	}
	return flags, args
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// take adds the flags in args[0], and returns the arguments that are left.
func (f *Flags) take(args []string, short string, long []string) []string {
	arg, rest := args[0], args[1:]
	next := func() (value string) {
		value, rest = first(rest), rest[min(1, len(rest)):]
		return value
	}
	if strings.HasPrefix(arg, "--") {
		name, value, joined := strings.Cut(arg, "=")
		if !joined && slices.Contains(long, name) {
			value = next()
		}
		*f = append(*f, Flag{name, value})
		return rest
	}
	for i := 1; i < len(arg); i++ {
		name, value := "-"+arg[i:i+1], arg[i+1:]
		if !strings.Contains(short, name[1:]) {
			*f = append(*f, Flag{Name: name})
			continue
		}
		if value == "" {
			value = next()
		}
		*f = append(*f, Flag{name, value})
		break
	}
	return rest
}
