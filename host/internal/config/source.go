package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A key leads to a value in the file. An array's element is named by its index.
type key []string

func (k key) to(names ...string) key { return slices.Concat(k, names) }

// String leaves out a final index, since the line shows which element is meant.
func (k key) String() string {
	if len(k) > 1 && strings.Trim(k[len(k)-1], "0123456789") == "" {
		k = k[:len(k)-1]
	}
	return strings.Join(k, ".")
}

// A source is the text of the file, kept to tell on which line a mistake is.
type source struct {
	path string
	text []byte
}

func (s source) mistake(at key, err error) error {
	if line := s.line(at); line > 0 {
		return fmt.Errorf("%s:%d: %s: %w", s.path, line, at, err)
	}
	return fmt.Errorf("%s: %s: %w", s.path, at, err)
}

// explain words an error of the TOML decoder.
func (s source) explain(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var all []error
		for _, e := range unknown.Errors {
			line, _ := e.Position()
			all = append(all, fmt.Errorf("%s:%d: unknown key %s; check its spelling, and the [table] that it stands under",
				s.path, line, strings.Join(e.Key(), ".")))
		}
		return errors.Join(all...)
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return fmt.Errorf("%s:%d: %s", s.path, line, plainly(malformed))
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

// plainly keeps Go's type names out of the decoder's message.
func plainly(err *toml.DecodeError) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if !strings.HasPrefix(message, "cannot ") {
		return "not valid TOML: " + message
	}
	want := "a [table]"
	switch goType := message[strings.LastIndexByte(message, ' ')+1:]; strings.TrimLeft(goType, "*") {
	case "[]string":
		want = `a list, like ["a", "b"]`
	case "string":
		want = "text in quotes"
	case "bool":
		want = "true or false"
	case "int":
		want = "a whole number"
	case "float64":
		want = "a number"
	}
	return fmt.Sprintf("%s: wrong kind of value; write %s", strings.Join(err.Key(), "."), want)
}

// line returns the first line that writes as much of want as any does, or 0.
func (s source) line(want key) int {
	var line, longest int
	s.walk(func(at key, offset uint32) {
		shared := 0
		for shared < min(len(at), len(want)) && strings.EqualFold(at[shared], want[shared]) {
			shared++
		}
		if shared > longest {
			line, longest = s.lineAt(offset), shared
		}
	})
	return line
}

func (s source) lineAt(offset uint32) int { return 1 + bytes.Count(s.text[:offset], []byte("\n")) }

// walk visits every table, key and array element with its offset in the text.
func (s source) walk(visit func(at key, offset uint32)) {
	var p unstable.Parser
	var table key
	for p.Reset(s.text); p.NextExpression(); {
		if n := p.Expression(); n.Kind == unstable.KeyValue {
			walkValue(walkKey(table, n, visit), n.Value(), visit)
		} else {
			table = walkKey(nil, n, visit)
		}
	}
}

func walkKey(at key, n *unstable.Node, visit func(key, uint32)) key {
	for parts := n.Key(); parts.Next(); {
		at = at.to(string(parts.Node().Data))
		visit(at, parts.Node().Raw.Offset)
	}
	return at
}

func walkValue(at key, n *unstable.Node, visit func(key, uint32)) {
	children := n.Children()
	for i := 0; children.Next(); i++ {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			walkValue(walkKey(at, child, visit), child.Value(), visit)
		} else {
			visit(at.to(strconv.Itoa(i)), child.Raw.Offset)
		}
	}
}
