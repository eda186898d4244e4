package term

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// JSON writes v on one line. JSON lets some control characters stand as they
// are, and those are escaped too, since this output is often read on a terminal.
func (w *Writer) JSON(v any) {
	var encoded, line strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	w.err = cmp.Or(w.err, encoder.Encode(v))
	for _, r := range encoded.String() {
		if r == '\n' || unicode.IsGraphic(r) {
			line.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&line, `\u%04x`, unit)
		}
	}
	w.write(line.String())
}
