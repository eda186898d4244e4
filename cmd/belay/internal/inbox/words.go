package inbox

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/duration"
)

// A tone is a class in the style sheet.
type tone string

const (
	good tone = "good"
	warn tone = "warn"
	bad  tone = "bad"
	calm tone = "calm"
)

// A chip is a word or two on a colour.
type chip struct {
	Label string
	Tone  tone
}

func helpers() template.FuncMap {
	return template.FuncMap{
		// html/template keeps text from being markup. This keeps it from hiding or
		// reordering itself, and is for all that is not Belay's own.
		"text":    func(v any) string { return term.Escape(fmt.Sprint(v)) },
		"lines":   func(text string) []string { return strings.FieldsFunc(text, isLineEnd) },
		"join":    func(words []string) string { return strings.Join(words, ", ") },
		"spaced":  func(v any) string { return strings.ReplaceAll(fmt.Sprint(v), "_", " ") },
		"chip":    chipOf,
		"state":   stateOf,
		"failing": failing,
		"bars":    barsOf,
		"top":     top,
		"covered": covered,
		"when":    when,
		"count":   count,
	}
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

// chipOf colours an outcome, a verdict or a status.
func chipOf(word any) chip {
	switch label := fmt.Sprint(word); label {
	case "allow", "safe", "approved", "used":
		return chip{label, good}
	case "ask", "unknown", "restricted":
		return chip{label, warn}
	case "block", "unsafe", "refused":
		return chip{label, bad}
	default:
		return chip{label, calm}
	}
}

// covered says what an answer applies to.
func covered(a host.Approval) string {
	switch a.Scope {
	case host.ScopeHost:
		return a.Host
	case host.ScopeSite:
		return a.Site + " and its subdomains"
	default:
		return a.URL
	}
}

// when is relative, which needs no time zone.
func when(t time.Time) string {
	var span string
	switch d := time.Until(t).Abs(); {
	case d < time.Minute && t.After(time.Now()):
		return "within a minute"
	case d < time.Minute:
		return "just now"
	case d < 59*time.Minute:
		span = count(int(d.Round(time.Minute)/time.Minute), "minute")
	case d < 2*duration.Day:
		span = count(int(d.Round(time.Hour)/time.Hour), "hour")
	default:
		span = count(int(d.Round(duration.Day)/duration.Day), "day")
	}
	if t.After(time.Now()) {
		return "in " + span
	}
	return span + " ago"
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
