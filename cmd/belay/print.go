package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
	"github.com/belay/belay/sdk/abi"
)

// indent lines up details under the URL of a decision.
const indent = "       "

func (a *app) printDecision(d host.Decision) {
	a.out.Printf("%s  %s  %s\n", styleOf(d.Outcome).Of(fmt.Sprintf("%-5s", d.Outcome)),
		shorten(d.URL, 300), term.Dim.Of("("+strings.Join(decisionNotes(d), ", ")+")"))
	if cmp.Or(d.Would, d.Outcome) == host.Allow {
		return
	}
	a.printVerdicts(indent, toThePoint(d))
	a.out.Printf("%s%s\n", indent, d.Message)
	// An agent that runs this command reads a pipe, and is not told how to approve.
	if d.Outcome == host.Ask && d.Approval != "" && a.out.IsTerminal() {
		a.out.Printf("%s%s\n", indent, term.Bold.Of("belay approve "+d.Approval+"    or    belay deny "+d.Approval))
	}
}

// toThePoint returns the verdicts of d without the signals that are not why it was stopped.
func toThePoint(d host.Decision) []host.Verdict {
	verdicts := slices.Clone(d.Verdicts)
	for i, v := range verdicts {
		if v.Verdict == abi.Safe && d.Code != host.CodeThreshold {
			verdicts[i].Signals = nil
		}
	}
	return verdicts
}

// decisionNotes says in a few words how d came about. The first is its code.
func decisionNotes(d host.Decision) []string {
	notes := []string{string(d.Code)}
	if d.Would != "" && d.Would != host.Allow {
		notes[0] = fmt.Sprintf("would %s: %s", d.Would, d.Code)
	}
	for _, v := range d.Verdicts {
		for _, pageType := range append([]string{v.PageType}, v.PageTypes...) {
			if v.Verdict == abi.Restricted && pageType != "" && !slices.Contains(notes, pageType) {
				notes = append(notes, pageType)
			}
		}
	}
	if d.Cached {
		notes = append(notes, "cached")
	}
	if d.Strikes > 0 && d.Code != host.CodeApproved {
		notes = append(notes, fmt.Sprintf("strike %d", d.Strikes))
	}
	if d.Approval != "" {
		notes = append(notes, "request "+d.Approval)
	}
	if d.DryRun {
		notes = append(notes, "dry run")
	}
	return notes
}

// printVerdicts explains each verdict by its reason and its signals.
func (a *app) printVerdicts(indent string, verdicts []host.Verdict) {
	width := 0
	for _, v := range verdicts {
		width = max(width, len(v.Authority))
	}
	for _, v := range verdicts {
		verdict := fmt.Sprintf("%-11s", v.Verdict)
		a.out.Printf("%s%-*s  %s %s\n", indent, width, v.Authority, styleOf(v.Verdict).Of(verdict), v.Reason)
		var signals []term.Row
		for _, s := range v.Signals {
			signals = append(signals, signalRow(s))
		}
		a.out.Table(indent+strings.Repeat(" ", width+2), signals...)
	}
}

func signalRow(s abi.Signal) term.Row {
	var weight string
	if s.Weight != 0 {
		weight = fmt.Sprintf("%+.2f", s.Weight)
	}
	var details []string
	if s.Status != "" && s.Status != "ok" {
		details = append(details, s.Status)
	}
	if s.Score != 0 {
		details = append(details, fmt.Sprintf("score %.2f", s.Score))
	}
	if evidence := cmp.Or(s.Detail, string(s.Value)); evidence != "" {
		details = append(details, shorten(evidence, 120))
	}
	return term.Row{term.Dim.Of(fmt.Sprintf("%10s", weight)), s.Name, term.Dim.Of(strings.Join(details, ", "))}
}

// styleOf colours an outcome, a verdict or a status.
func styleOf[T ~string](word T) term.Style {
	switch word {
	case "allow", "safe", "approved":
		return term.Green
	case "block", "unsafe", "refused":
		return term.Red
	default:
		return term.Yellow
	}
}

func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

func localTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }
