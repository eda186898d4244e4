// Package jsonedit changes values in a JSON file, and leaves its order, layout,
// line endings and comments as their author wrote them.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\ufeff"

// A Document is a JSON object, perhaps with comments and trailing commas. Its
// methods take a path of keys, where an array's element is named by its index.
type Document struct {
	root            hujson.Value
	mark            string
	newline, indent string
}

// Parse reads a file's text, which may be empty or all comments.
func Parse(text []byte) (*Document, error) {
	d := &Document{newline: "\n", indent: "  "}
	if rest, ok := bytes.CutPrefix(text, []byte(byteOrderMark)); ok {
		text, d.mark = rest, byteOrderMark
	}
	if bytes.Contains(text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if filled := slices.Concat(text, []byte("{}"+d.newline)); !isValid(text) && isValid(filled) {
		text = filled
	}
	var err error
	if d.root, err = hujson.Parse(bytes.Clone(text)); err != nil {
		return nil, errors.New("not valid JSON: " + strings.TrimPrefix(err.Error(), "hujson: "))
	}
	top, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("not a JSON object")
	}
	if len(top.Members) > 0 {
		if _, indent := lastLine(top.Members[0].Name.BeforeExtra); len(indent) > 0 {
			d.indent = string(indent)
		}
	}
	return d, nil
}

func isValid(text []byte) bool {
	_, err := hujson.Parse(text)
	return err == nil
}

// Bytes returns the text.
func (d *Document) Bytes() []byte { return append([]byte(d.mark), d.root.Pack()...) }

// Get returns the value at path as encoding/json decodes it, or nil.
func (d *Document) Get(path ...string) any {
	found := d.find(path)
	if found == nil {
		return nil
	}
	plain := found.Clone()
	plain.Standardize()
	var value any
	_ = json.Unmarshal(plain.Pack(), &value) // it has been parsed once
	return value
}

func (d *Document) find(path []string) *hujson.Value {
	v := &d.root
	for _, key := range path {
		i := index(v, key)
		if i < 0 {
			return nil
		}
		v = itemsOf(v).values[i]
	}
	return v
}

// index takes the last of a repeated key, as JavaScript does.
func index(v *hujson.Value, key string) int {
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i, m := range slices.Backward(c.Members) {
			if m.Name.Value.(hujson.Literal).String() == key {
				return i
			}
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(key); err == nil && i < len(c.Elements) {
			return i
		}
	}
	return -1
}

// Set gives a key a value, and adds the objects that lead to it.
func (d *Document) Set(value any, path ...string) error {
	fresh, err := d.encode(value, len(path))
	if err != nil {
		return err
	}
	if old := d.find(path); old != nil {
		old.Value = fresh.Value
		return nil
	}
	above, key := path[:len(path)-1], path[len(path)-1]
	if d.Get(above...) == nil {
		return d.Set(map[string]any{key: value}, above...)
	}
	parent := d.find(above)
	object, ok := parent.Value.(*hujson.Object)
	if !ok {
		return fmt.Errorf("%s is not an object", strings.Join(above, "."))
	}
	fresh.BeforeExtra = []byte(" ")
	object.Members = append(object.Members, hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(key)}, Value: fresh})
	d.placeLast(itemsOf(parent), len(path))
	return nil
}

// Append adds a value to the array at path, which need not exist.
func (d *Document) Append(value any, path ...string) error {
	if d.Get(path...) == nil {
		return d.Set([]any{value}, path...)
	}
	parent := d.find(path)
	array, ok := parent.Value.(*hujson.Array)
	if !ok {
		return fmt.Errorf("%s is not an array", strings.Join(path, "."))
	}
	fresh, err := d.encode(value, len(path)+1)
	if err != nil {
		return err
	}
	array.Elements = append(array.Elements, fresh)
	d.placeLast(itemsOf(parent), len(path)+1)
	return nil
}

// Delete removes the value at path, and each object or array that this empties.
func (d *Document) Delete(path ...string) {
	if len(path) == 0 || d.find(path) == nil {
		return
	}
	above := path[:len(path)-1]
	parent := d.find(above)
	i := index(parent, path[len(path)-1])
	itemsOf(parent).release(i)
	switch c := parent.Value.(type) {
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, i, i+1)
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, i, i+1)
	}
	if left := itemsOf(parent); len(left.values) == 0 && len(bytes.TrimSpace(*left.end)) == 0 {
		*left.end = nil
		d.Delete(above...)
	}
}

func (d *Document) encode(value any, depth int) (hujson.Value, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(d.indent, depth), d.indent)
	if err := encoder.Encode(value); err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(text.Bytes()), []byte("\n"), []byte(d.newline)))
}
