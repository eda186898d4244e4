// Package term writes for people: aligned, coloured on a terminal, and with
// other people's text made harmless.
//
// Every string that passes through a [Writer] is escaped, so that a URL or a
// vendor cannot move the cursor, start a line or reorder one. Colour comes only
// from a [Styled].
package term

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// A Style is a colour or a weight.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
)

// Styled is text with a style.
type Styled struct {
	style Style
	text  string
}

// Of returns text in the style s.
func (s Style) Of(text any) Styled { return Styled{s, fmt.Sprint(text)} }

// A Writer writes to one stream. It keeps the first error, for [Writer.Err].
type Writer struct {
	out      io.Writer
	terminal bool
	color    bool
	err      error
}

// NewWriter uses colour if out is a terminal and NO_COLOR is not set.
func NewWriter(out io.Writer) *Writer {
	f, ok := out.(*os.File)
	terminal := ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
	return &Writer{out: out, terminal: terminal, color: terminal && os.Getenv("NO_COLOR") == ""}
}

// IsTerminal reports whether a person is likely to be watching.
func (w *Writer) IsTerminal() bool { return w.terminal }

// Err returns the first error of any write.
func (w *Writer) Err() error { return w.err }

// Printf is [fmt.Printf] with every argument escaped, numbers aside.
func (w *Writer) Printf(format string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case int, int64, float64:
			safe[i] = arg
		default:
			safe[i], _ = w.render(arg)
		}
	}
	w.write(fmt.Sprintf(format, safe...))
}

// Lines writes text that has line breaks of its own, each line after a prefix.
func (w *Writer) Lines(prefix, text string) {
	for line := range strings.Lines(text) {
		w.Printf("%s%s\n", prefix, strings.TrimRight(line, "\r\n"))
	}
}

// A Row is the cells of one line of a table.
type Row []any

// Table writes rows with their columns aligned, each line after an indent.
func (w *Writer) Table(indent string, rows ...Row) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row[:max(0, len(row)-1)] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			_, width := w.render(cell)
			widths[i] = max(widths[i], width)
		}
	}
	var table strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			text, width := w.render(cell)
			if i < len(row)-1 {
				text += strings.Repeat(" ", widths[i]-width)
			}
			cells[i] = text
		}
		table.WriteString(strings.TrimRight(indent+strings.Join(cells, "  "), " ") + "\n")
	}
	w.write(table.String())
}

// Header returns the first row of a table.
func Header(titles ...string) Row {
	row := make(Row, len(titles))
	for i, title := range titles {
		row[i] = Dim.Of(title)
	}
	return row
}

func (w *Writer) render(value any) (text string, width int) {
	s, ok := value.(Styled)
	if !ok {
		s = Plain.Of(value)
	}
	text = Escape(s.text)
	width = utf8.RuneCountInString(text)
	if w.color && s.style != Plain && text != "" {
		text = "\x1b[" + string(s.style) + "m" + text + "\x1b[0m"
	}
	return text, width
}

func (w *Writer) write(text string) {
	if w.err == nil {
		_, w.err = io.WriteString(w.out, text)
	}
}

// Escape spells out the characters that a terminal would act on or hide.
func Escape(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}
