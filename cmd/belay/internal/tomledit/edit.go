package tomledit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Set gives key a value, in place if it has one.
func (d *Document) Set(value any, key ...string) error {
	text, err := encode(value)
	if err != nil {
		return err
	}
	if old, _ := encode(d.Get(key...)); old == text {
		return nil // the author's own spelling of it stays
	}
	if it, ok := d.find(key); ok {
		return d.replace(it.valueStart, it.end, text)
	}
	return d.insert(key, text)
}

// insert writes a new key in the style in which its table is written.
func (d *Document) insert(key []string, value string) error {
	table := key[:len(key)-1]
	pair := func(depth int) string { return encodeKey(key[depth:]) + " = " + value }

	// An inline table is closed: all that is under it has to go inside it.
	for depth := len(table); depth > 0; depth-- {
		if outer, ok := d.find(key[:depth]); ok {
			return d.insertInline(outer, pair(depth))
		}
	}
	sibling, ok := d.last(func(it item) bool {
		if it.header {
			return same(it.key, table)
		}
		return !it.inline && it.depth <= len(table) && within(it.key, table)
	})
	switch {
	case ok && sibling.header:
		return d.insertLines(d.nextLine(sibling.end), d.indent(sibling.start)+pair(len(table)))
	case ok:
		return d.insertLines(d.nextLine(sibling.end), d.indent(sibling.start)+pair(sibling.depth))
	case len(table) > 0:
		return d.appendLines("["+encodeKey(table)+"]", pair(len(table)))
	case len(d.items) > 0:
		return d.insertLines(d.aboveComments(d.items[0].start), pair(0), "")
	}
	return d.appendLines(pair(0))
}

func (d *Document) insertInline(outer item, pair string) error {
	if outer.kind != unstable.InlineTable {
		return fmt.Errorf("%s is not a table", encodeKey(outer.key))
	}
	if member, ok := d.last(func(it item) bool { return it.start > outer.start && it.end < outer.end }); ok {
		return d.replace(member.end, member.end, ", "+pair)
	}
	return d.replace(outer.valueStart+1, d.skip(outer.valueStart+1, " "), " "+pair+" ")
}

// Append adds value to the list of strings at key, unless it is there.
func (d *Document) Append(value string, key ...string) error {
	it, ok := d.find(key)
	if !ok {
		return d.Set([]string{value}, key...)
	}
	list, ok := d.Get(key...).([]any)
	if !ok || slices.ContainsFunc(list, func(v any) bool { _, ok := v.(string); return !ok }) {
		return fmt.Errorf("%s is not a list of strings", encodeKey(key))
	}
	start, end := it.lastString[0], it.lastString[1]
	switch next := d.nextLine(end); {
	case slices.Contains(list, any(value)):
		return nil
	case len(list) == 0:
		return d.replace(it.valueStart+1, it.valueStart+1, quote(value))
	case next >= it.end:
		return d.replace(end, end, ", "+quote(value))
	default: // one element a line, and a comment stays with its element
		line := d.indent(start) + quote(value)
		if d.text[d.skip(end, " \t")] == ',' {
			return d.insertLines(next, line+",")
		}
		return d.replace(end, next, ","+d.text[end:next]+line+d.newline)
	}
}

// Delete removes key and everything under it. Comments on lines of their own
// stay.
func (d *Document) Delete(key ...string) error {
	before := *d
	for {
		it, ok := d.last(func(it item) bool { return within(it.key, key) })
		if !ok {
			return nil
		}
		start, end := d.extent(it)
		if err := d.replace(start, end, ""); err != nil {
			*d = before
			return err
		}
	}
}

// extent is an item with the comma or the line that goes when it does.
func (d *Document) extent(it item) (start, end int) {
	if it.inline {
		if next := d.skip(it.end, " \t\r\n"); d.text[next] == ',' {
			return it.start, d.skip(next+1, " \t")
		}
		return len(strings.TrimSuffix(strings.TrimRight(d.text[:it.start], " \t"), ",")), it.end
	}
	start, end = d.lineStart(it.start), d.nextLine(it.end)
	blankAfter := strings.TrimSpace(d.text[end:d.nextLine(end)]) == ""
	if it.header && blankAfter && strings.HasSuffix(d.text[:start], d.newline+d.newline) {
		start -= len(d.newline)
	}
	return start, end
}

// aboveComments moves up over the comment that introduces the line at at.
func (d *Document) aboveComments(at int) int {
	for at > 0 && d.text[d.skip(d.lineStart(at-1), " \t")] == '#' {
		at = d.lineStart(at - 1)
	}
	return at
}

// appendLines adds a paragraph at the end.
func (d *Document) appendLines(lines ...string) error {
	if d.text != "" && !strings.HasSuffix(d.text, d.newline+d.newline) {
		lines = slices.Insert(lines, 0, "")
	}
	return d.insertLines(len(d.text), lines...)
}

func (d *Document) insertLines(at int, lines ...string) error {
	if at != d.lineStart(at) { // the file's last line has no line ending
		lines = slices.Insert(lines, 0, "")
	}
	return d.replace(at, at, strings.Join(lines, d.newline)+d.newline)
}

func (d *Document) replace(start, end int, text string) error {
	if err := d.load(d.text[:start] + text + d.text[end:]); err != nil {
		return fmt.Errorf("the change does not fit the file; make it by hand: %w", err)
	}
	return nil
}

// encode writes a value on one line, with the double quotes that the docs use.
func encode(value any) (string, error) {
	switch v := value.(type) {
	case string:
		return quote(v), nil
	case []string:
		quoted := make([]string, len(v))
		for i := range v {
			quoted[i] = quote(v[i])
		}
		return "[" + strings.Join(quoted, ", ") + "]", nil
	}
	var b strings.Builder
	err := toml.NewEncoder(&b).SetTablesInline(true).Encode(map[string]any{"v": value})
	return strings.TrimSpace(strings.TrimPrefix(b.String(), "v = ")), err
}

// quote relies on JSON's strings being TOML's, but for the delete character.
func quote(text string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.ReplaceAll(strings.TrimSpace(b.String()), "\x7f", `\u007f`)
}

func encodeKey(key []string) string {
	const bare = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	parts := slices.Clone(key)
	for i, part := range parts {
		if part == "" || strings.Trim(part, bare) != "" {
			parts[i] = quote(part)
		}
	}
	return strings.Join(parts, ".")
}
