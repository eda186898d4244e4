package jsonedit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// items lets one piece of code lay out an object's members or an array's elements.
type items struct {
	values []*hujson.Value
	// starts is the space and comments before each item, and end after the last.
	starts []*hujson.Extra
	end    *hujson.Extra
}

func itemsOf(v *hujson.Value) (all items) {
	switch c := v.Value.(type) {
	case *hujson.Object:
		all.end = &c.AfterExtra
		for i := range c.Members {
			all.values = append(all.values, &c.Members[i].Value)
			all.starts = append(all.starts, &c.Members[i].Name.BeforeExtra)
		}
	case *hujson.Array:
		all.end = &c.AfterExtra
		for i := range c.Elements {
			all.values = append(all.values, &c.Elements[i])
			all.starts = append(all.starts, &c.Elements[i].BeforeExtra)
		}
	}
	return all
}

// lastLine parts space and comments into what precedes their last line break and
// the indent after it, which is nil if they do not end in one.
func lastLine(extra []byte) (comments, indent []byte) {
	i := bytes.LastIndexByte(extra, '\n')
	if i < 0 || len(bytes.TrimSpace(extra[i:])) > 0 {
		return extra, nil
	}
	return bytes.TrimSuffix(extra[:i], []byte("\r")), extra[i+1:]
}

// placeLast puts a new last item on a line of its own, below any comment on the
// one before, unless the others share a line.
func (d *Document) placeLast(all items, depth int) {
	last := len(all.values) - 1
	comments, indent := lastLine(*all.end)
	if last > 0 && all.values[last-1].AfterExtra != nil {
		all.values[last].AfterExtra = hujson.Extra{} // keeps a trailing comma
	}
	if last > 0 && indent == nil {
		*all.starts[last] = []byte(" ")
		return
	}
	if indent == nil {
		indent = []byte(strings.Repeat(d.indent, depth-1))
	}
	*all.starts[last] = slices.Concat(comments, []byte(d.newline), indent, []byte(d.indent))
	*all.end = slices.Concat([]byte(d.newline), indent)
}

// release hands the comments before an item to what follows it.
func (all items) release(i int) {
	next := all.end
	if i+1 < len(all.starts) {
		next = all.starts[i+1]
	} else if i > 0 && all.values[i].AfterExtra != nil && all.values[i-1].AfterExtra == nil {
		all.values[i-1].AfterExtra = hujson.Extra{} // keeps a trailing comma
	}
	comments, indent := lastLine(*all.starts[i])
	if _, nextIndent := lastLine(*next); indent != nil && nextIndent == nil {
		*next = slices.Concat(*all.starts[i], *next) // a // comment needs its line break
	} else if len(bytes.TrimSpace(comments)) > 0 {
		*next = slices.Concat(comments, *next)
	}
}
