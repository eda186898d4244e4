package config

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/belay/belay/internal/duration"
)

// A reader checks values and collects the mistakes, so that one run shows them
// all. Its methods return unset for a value that the file leaves out.
type reader struct {
	source
	mistakes []error
}

func (r *reader) fail(at key, err error) {
	r.mistakes = append(r.mistakes, r.mistake(at, err))
}

// requireOneSpelling refuses names that differ only in case. Case does not
// matter here, so one of them would silently replace the other.
func (r *reader) requireOneSpelling() {
	spellings := map[string]string{}
	r.walk(func(at key, offset uint32) {
		written := strings.Join(at, ".")
		if first, ok := spellings[strings.ToLower(written)]; !ok {
			spellings[strings.ToLower(written)] = written
		} else if first != written && len(r.mistakes) == 0 {
			r.mistakes = append(r.mistakes, fmt.Errorf("%s:%d: %s: this name stands twice, also as %s; keep one",
				r.path, r.lineAt(offset), written, first))
		}
	})
}

func (r *reader) choice(at key, value, unset string, choices ...string) string {
	if value == "" {
		return unset
	}
	chosen := strings.ToLower(strings.TrimSpace(value))
	if !slices.Contains(choices, chosen) {
		r.fail(at, fmt.Errorf("%q is not one of: %s", value, strings.Join(choices, ", ")))
	}
	return chosen
}

func (r *reader) duration(at key, value string, unset time.Duration) time.Duration {
	if value == "" {
		return unset
	}
	d, err := duration.Parse(value)
	if err != nil {
		r.fail(at, err)
	} else if d == 0 {
		r.fail(at, errors.New("this must be longer than zero; leave it out for the default"))
	}
	return d
}

// count refuses zero, which some would read as "none" and others as "no limit".
func (r *reader) count(at key, value *int, unset int) int {
	if value == nil {
		return unset
	}
	if *value < 1 {
		r.fail(at, errors.New("this must be 1 or more; leave it out for the default"))
	}
	return *value
}

func (r *reader) fraction(at key, value *float64, unset float64) float64 {
	if value == nil {
		return unset
	}
	if inRange := *value >= 0 && *value <= 1; !inRange {
		r.fail(at, fmt.Errorf("%g is not between 0 and 1", *value))
	}
	return *value
}

// name checks the name of a table, which ends up in messages, metrics and file names.
func (r *reader) name(at key, name string) {
	if name == "" || len(name) > 64 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		r.fail(at, errors.New("a name is up to 64 lower-case letters, digits, - and _"))
	}
}

// resolve makes a path absolute: ~ is the user's home, and a relative path
// starts at the configuration file, never at the working directory.
func (r *reader) resolve(at key, path string) string {
	path = strings.TrimSpace(path)
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			r.fail(at, err)
		}
		return filepath.Join(home, rest)
	}
	return filepath.Join(filepath.Dir(r.path), path)
}

// each parses the elements of an array.
func each[T any](r *reader, at key, values []string, parse func(string) (T, error)) []T {
	var parsed []T
	for i, value := range values {
		v, err := parse(value)
		if err != nil {
			r.fail(at.to(strconv.Itoa(i)), err)
		}
		parsed = append(parsed, v)
	}
	return parsed
}

// sorted yields a table by name, so that mistakes come in a steady order.
func sorted[V any](table map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			if !yield(name, table[name]) {
				return
			}
		}
	}
}
