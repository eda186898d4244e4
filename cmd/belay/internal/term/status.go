package term

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

const barWidth = 24

// A Status is one line on a terminal that is drawn over and over. Elsewhere it
// draws nothing. It is safe for concurrent use.
type Status struct {
	mu        sync.Mutex
	w         *Writer
	shown     bool
	compiling []string
}

// NewStatus returns a status line that draws on w.
func NewStatus(w *Writer) *Status { return &Status{w: w} }

// Progress shows how many items are done, with a bar if the share of the whole
// is known, which is when it is not negative.
func (s *Status) Progress(done int, share float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if share < 0 {
		s.draw(fmt.Sprintf("%d checked", done))
		return
	}
	filled := int(min(share, 1) * barWidth)
	s.draw(fmt.Sprintf("[%s%s] %3.0f%%  %d checked",
		strings.Repeat("#", filled), strings.Repeat(".", barWidth-filled), 100*min(share, 1), done))
}

// Compiling shows that a module is being compiled, until done is called.
func (s *Status) Compiling(name string) (done func()) {
	s.redrawCompiling(func(names []string) []string { return append(names, name) })
	return func() {
		s.redrawCompiling(func(names []string) []string {
			return slices.DeleteFunc(names, func(n string) bool { return n == name })
		})
	}
}

func (s *Status) redrawCompiling(change func([]string) []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.compiling = change(s.compiling); len(s.compiling) == 0 {
		s.draw("")
	} else {
		s.draw("Compiling " + strings.Join(s.compiling, ", ") + " (only the first time)...")
	}
}

// Show draws text.
func (s *Status) Show(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.draw(text)
}

// Clear makes way for other output.
func (s *Status) Clear() { s.Show("") }

func (s *Status) draw(text string) {
	if s.w.terminal && (s.shown || text != "") {
		s.w.write("\r\x1b[K" + Escape(text))
		s.shown = text != ""
	}
}
