package blocklist

import (
	"bufio"
	"encoding/csv"
	"slices"
	"strings"
)

// A table reads the rows of a CSV feed. It takes them a line at a time, so that a
// stray quote costs one row and not all that follow.
type table struct {
	comma           rune
	columns, column int // how many there are, and which holds the URL
	endsInsideRow   bool
	buffer          *bufio.Reader // spares each row a new one
}

// tableFor returns nil unless line is a header with a url column. URLhaus writes
// its header as a comment.
func tableFor(line string) *table {
	if !strings.Contains(strings.ToLower(line), "url") || strings.Contains(line, "://") {
		return nil
	}
	t := &table{buffer: bufio.NewReader(nil)}
	for _, t.comma = range ",;\t" {
		names := t.split(strings.TrimLeft(line, "# "))
		t.columns = len(names)
		t.column = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), "url") })
		if t.column >= 0 && t.columns > 1 {
			return t
		}
	}
	return nil
}

// isRow keeps a comment that merely looks like a header from spoiling a list.
func (t *table) isRow(line string) bool { return strings.ContainsRune(line, t.comma) }

func (t *table) url(line string) (string, bool) {
	fields := t.split(line)
	t.endsInsideRow = strings.Count(line, `"`)%2 == 1
	// With too many fields or too few, the URL may have been cut short, unless the
	// row only goes on, in a later field, on the next line.
	whole := len(fields) == t.columns || t.endsInsideRow && len(fields) > t.column
	if !whole {
		return "", false
	}
	return strings.TrimSpace(fields[t.column]), true
}

// split returns the fields of line, as far as it is valid CSV.
func (t *table) split(line string) []string {
	t.buffer.Reset(strings.NewReader(line))
	r := csv.NewReader(t.buffer)
	r.Comma, r.TrimLeadingSpace = t.comma, t.comma != '\t'
	fields, _ := r.Read()
	return fields
}
