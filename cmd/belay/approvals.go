package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
)

func (a *app) approvalsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approvals",
		Short: "List the requests that wait for you",
		Args:  needs(0, 0),
	}
	asJSON := jsonFlag(cmd)
	withAnswers := cmd.Flags().Bool("all", false, "also list the grants and refusals that stand")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		h, err := a.guard(cmd.Context())
		if err != nil {
			return err
		}
		all, err := h.Approvals(cmd.Context())
		if err != nil {
			return err
		}
		var pending, answered []host.Approval
		for _, r := range all {
			switch {
			case *asJSON && (*withAnswers || r.Status == host.StatusPending):
				a.out.JSON(r)
			case r.Status == host.StatusPending:
				pending = append(pending, r)
			default:
				answered = append(answered, r)
			}
		}
		if !*asJSON {
			a.printPending(pending)
			a.printAnswered(answered, *withAnswers)
		}
		return nil
	}
	return cmd
}

func (a *app) printPending(pending []host.Approval) {
	if len(pending) == 0 {
		a.out.Printf("Nothing waits for you.\n")
		return
	}
	const indent = "        "
	for _, r := range pending {
		a.out.Printf("%s  %s\n", term.Bold.Of(r.ID), r.URL)
		a.out.Table(indent, requestRows(r)...)
		a.printVerdicts(indent, r.Verdicts)
		a.out.Printf("\n")
	}
	a.out.Printf("Answer with: belay approve ID [--scope url|host|site] [--for 30d], or belay deny ID\n")
}

func requestRows(r host.Approval) []term.Row {
	var rows []term.Row
	add := func(label, value string) {
		if value != "" {
			rows = append(rows, term.Row{term.Dim.Of(label), value})
		}
	}
	if r.UnicodeHost != "" {
		add("host", r.Host+" (shown as "+r.UnicodeHost+")")
	} else {
		add("host", r.Host)
	}
	add("wants", string(r.Action)+" ("+r.Method+"), since "+localTime(r.Created))
	add("agents", strings.Join(r.Agents, ", "))
	add("link from", r.Source)
	add("because", strings.Join(r.Findings, "; "))
	return rows
}

func (a *app) printAnswered(answered []host.Approval, inFull bool) {
	if len(answered) == 0 {
		return
	}
	if !inFull {
		a.out.Printf("Grants and refusals that stand: %d. List them with --all.\n", len(answered))
		return
	}
	rows := []term.Row{term.Header("ID", "ANSWER", "SCOPE", "UNTIL", "BY", "FOR")}
	for _, r := range answered {
		rows = append(rows, term.Row{r.ID, styleOf(r.Status).Of(r.Status), r.Scope, localTime(r.Expires), r.By, covered(r)})
	}
	a.out.Printf("\n")
	a.out.Table("", rows...)
}

// covered returns what an answer applies to.
func covered(r host.Approval) string {
	switch r.Scope {
	case host.ScopeHost:
		return r.Host
	case host.ScopeSite:
		return r.Site
	default:
		return r.URL
	}
}
