// Package tomledit changes single values in a TOML file, and leaves its
// comments, line endings and layout as their author wrote them.
package tomledit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const byteOrderMark = "\ufeff"

// A Document is the text of a TOML file. Its methods take a key as its parts,
// and match them whatever their case, as the configuration's decoder does. A
// method that fails leaves the text as it was.
type Document struct {
	mark, text, newline string
	values              map[string]any
	items               []item
}

// An item is a [header] or a key with its value, at any depth.
type item struct {
	key        []string
	start, end int
	header     bool

	// The rest is for keys with a value. The first depth parts of key are those
	// of the enclosing table, which is written {like this} if inline is set.
	depth      int
	inline     bool
	kind       unstable.Kind
	valueStart int
	// lastString is where an array's last string begins and ends.
	lastString [2]int
}

// Parse reads a file's text, which may be empty.
func Parse(text []byte) (*Document, error) {
	d := &Document{newline: "\n"}
	body, marked := strings.CutPrefix(string(text), byteOrderMark)
	if marked {
		d.mark = byteOrderMark
	}
	if strings.Contains(body, "\r\n") {
		d.newline = "\r\n"
	}
	if strings.Contains(body, "\x00") {
		return nil, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	return d, d.load(body)
}

// Bytes returns the text.
func (d *Document) Bytes() []byte { return []byte(d.mark + d.text) }

// Get returns the value at key, or nil. A table is a map[string]any, and an
// array is a []any.
func (d *Document) Get(key ...string) any {
	var value any = d.values
	for _, part := range key {
		table, _ := value.(map[string]any)
		value = nil
		for name, member := range table {
			if strings.EqualFold(name, part) {
				value = member
			}
		}
	}
	return value
}

// load makes text the document's, if it is valid.
func (d *Document) load(text string) error {
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := malformed.Position()
			return fmt.Errorf("line %d: %w", line, err)
		}
		return err
	}
	d.text, d.values, d.items = text, values, nil

	var p unstable.Parser
	var table []string
	for p.Reset([]byte(text)); p.NextExpression(); {
		n := p.Expression()
		if n.Kind == unstable.KeyValue {
			d.index(n, table, false)
			continue
		}
		var end int
		table, end = keyOf(n)
		d.items = append(d.items, item{key: table, start: d.lineStart(end), end: end, header: true})
	}
	return nil
}

func (d *Document) index(n *unstable.Node, table []string, inline bool) {
	key, keyEnd := keyOf(n)
	it := item{key: slices.Concat(table, key), depth: len(table), inline: inline, kind: n.Value().Kind}
	it.start, it.end = span(n)
	it.valueStart = d.skip(keyEnd, " \t=")
	for children := n.Value().Children(); children.Next(); {
		switch child := children.Node(); child.Kind {
		case unstable.KeyValue:
			d.index(child, it.key, true)
		case unstable.String:
			it.lastString[0], it.lastString[1] = span(child)
		}
	}
	d.items = append(d.items, it)
}

func keyOf(n *unstable.Node) (key []string, end int) {
	for parts := n.Key(); parts.Next(); {
		key = append(key, string(parts.Node().Data))
		_, end = span(parts.Node())
	}
	return key, end
}

func span(n *unstable.Node) (start, end int) {
	return int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)
}

// last returns the last item that matches. An inline table follows its members.
func (d *Document) last(match func(item) bool) (item, bool) {
	for _, it := range slices.Backward(d.items) {
		if match(it) {
			return it, true
		}
	}
	return item{}, false
}

// find returns the item that gives key its value.
func (d *Document) find(key []string) (item, bool) {
	return d.last(func(it item) bool { return !it.header && same(it.key, key) })
}

func same(a, b []string) bool { return slices.EqualFunc(a, b, strings.EqualFold) }

func within(key, table []string) bool { return len(key) >= len(table) && same(key[:len(table)], table) }

// skip returns the first offset from at on that holds none of chars.
func (d *Document) skip(at int, chars string) int {
	return len(d.text) - len(strings.TrimLeft(d.text[at:], chars))
}

func (d *Document) lineStart(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

// nextLine returns where the line after the one at at begins.
func (d *Document) nextLine(at int) int {
	if i := strings.IndexByte(d.text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(d.text)
}

func (d *Document) indent(at int) string {
	start := d.lineStart(at)
	return d.text[start:d.skip(start, " \t")]
}
