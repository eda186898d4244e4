package shell

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// variables holds every value that each variable may have.
type variables map[string][]expand.Variable

func text(s string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: s}
}

func array(items []string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.Indexed, List: items}
}

func (v variables) get(name string) []expand.Variable {
	switch {
	case len(v[name]) > 0:
		return v[name]
	case name == "@" || name == "*":
		return []expand.Variable{array([]string{Unknown})}
	default:
		return []expand.Variable{text(Unknown)}
	}
}

func (v variables) set(name string, values ...string) {
	var all []expand.Variable
	for _, value := range few(values) {
		all = append(all, text(value))
	}
	v[name] = nil
	v.add(name, all...)
}

func (v variables) add(name string, values ...expand.Variable) {
	all := slices.Clip(v[name]) // snapshots share it
	for _, value := range values {
		same := func(old expand.Variable) bool { return old.Str == value.Str && slices.Equal(old.List, value.List) }
		if !slices.ContainsFunc(all, same) {
			all = append(all, value)
		}
	}
	if len(all) > maxChoices {
		all = []expand.Variable{text(Unknown)}
	}
	v[name] = all
}

func (v variables) merge(other variables) {
	for name, values := range other {
		if now := v[name]; len(now) > 0 && len(now) == len(values) && &now[0] == &values[0] {
			continue // not assigned since
		}
		v.add(name, values...)
	}
}

// setArguments sets $@ and $1 to $9.
func (v variables) setArguments(args []string) {
	v["@"] = []expand.Variable{array(args)}
	v["*"] = v["@"]
	for i := range 9 {
		v.set(strconv.Itoa(i+1), "")
		if i < len(args) {
			v.set(strconv.Itoa(i+1), args[i])
		}
	}
}

// restoreArguments undoes setArguments.
func (v variables) restoreArguments(before variables) {
	for name := range strings.SplitSeq("@*123456789", "") {
		v[name] = before[name]
	}
}

// A choice gives each variable one of its values.
type choice map[string]expand.Variable

func (c choice) Get(name string) expand.Variable { return c[name] }

func (c choice) Each(func(string, expand.Variable) bool) {}

// choices returns every way to give the named variables a value.
func (v variables) choices(names []string) []choice {
	all := []choice{{}}
	for _, name := range names {
		values := v.get(name)
		if len(all)*len(values) > maxChoices {
			values = []expand.Variable{text(Unknown)}
		}
		var next []choice
		for _, c := range all {
			for i, value := range values {
				if i > 0 {
					c = maps.Clone(c)
				}
				c[name] = value
				next = append(next, c)
			}
		}
		all = next
	}
	return all
}

// few returns values or, if there are too many, what they all start with.
func few(values []string) []string {
	if len(values) <= maxChoices {
		return values
	}
	prefix := values[0]
	for _, value := range values {
		for !strings.HasPrefix(value, prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return []string{prefix + Unknown}
}

// single returns the value if there is only one.
func single(values []string) string {
	if values = slices.Compact(values); len(values) != 1 {
		return Unknown
	}
	return values[0]
}
