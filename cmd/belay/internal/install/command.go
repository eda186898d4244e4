package install

import (
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// baseTimeout leaves room to compile the modules and to hear a slow vendor.
const baseTimeout = time.Minute

// A Command says how a harness is to run the hook.
type Command struct {
	// Program is the absolute path of belay.
	Program string
	// Flags follow the harness's name.
	Flags []string
	// Wait is how long the hook waits for a person.
	Wait time.Duration
}

// timeout is the harness's limit. The hook waits for at most 0.7 of it.
func (c Command) timeout() time.Duration { return (baseTimeout + c.Wait*3/2).Round(time.Second) }

func (c Command) args(harness string) []string {
	args := append([]string{c.Program, "hook", harness}, c.Flags...)
	if c.Wait > 0 {
		args = append(args, "--wait", c.Wait.String(), "--timeout", c.timeout().String())
	}
	return args
}

// line returns the command for a shell.
func (c Command) line(harness string) string {
	words := c.args(harness)
	for i, word := range words {
		words[i] = quote(filepath.ToSlash(word))
	}
	return strings.Join(words, " ")
}

func quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/:._=-"
	switch {
	case word != "" && strings.Trim(word, plain) == "":
		return word
	case runtime.GOOS == "windows":
		return `"` + word + `"`
	default:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
}
