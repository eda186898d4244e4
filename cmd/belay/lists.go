package main

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
)

func (a *app) listsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lists",
		Short: "Show the block lists, or update them",
		Args:  needs(0, 0),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		h, err := a.host(cmd.Context())
		if err != nil {
			return err
		}
		return a.printLists(h, *asJSON)
	}
	cmd.AddCommand(a.listsUpdateCommand())
	return cmd
}

func (a *app) listsUpdateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update [NAME...]",
		Short: "Download the block lists; one that fails stays as it was",
		Args:  needs(0, math.MaxInt),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		h, err := a.host(cmd.Context())
		if err != nil {
			return err
		}
		a.status.Show("Updating block lists…")
		failed := h.UpdateBlockLists(cmd.Context(), names...)
		a.status.Clear()
		if err := a.printLists(h, *asJSON); err != nil {
			return err
		}
		return failed
	}
	return cmd
}

func (a *app) printLists(h *host.Host, asJSON bool) error {
	lists, err := h.BlockLists()
	switch {
	case err != nil:
		return err
	case asJSON:
		for _, l := range lists {
			a.out.JSON(l)
		}
	case len(lists) == 0:
		a.out.Printf("There are no block lists. To add one, give belay.toml a [lists.NAME] table with source = \"FILE or URL\".\n")
	default:
		a.printListTable(lists)
	}
	return nil
}

func (a *app) printListTable(lists []host.BlockList) {
	rows := []term.Row{term.Header("NAME", "ENTRIES", "SKIPPED", "AGE", "SOURCE")}
	for _, l := range lists {
		skipped := strconv.Itoa(l.Skipped)
		if l.Skipped > 0 {
			skipped += fmt.Sprintf(" (first: line %d)", l.FirstSkipped)
		}
		rows = append(rows, term.Row{l.Name, l.Entries, skipped, listAge(l.Updated), l.Source})
	}
	a.out.Table("", rows...)
	for _, l := range lists {
		switch {
		case l.Error == "":
		case l.Updated.IsZero():
			a.out.Printf("%s is not loaded, so checks end in ask: %s\n", term.Bold.Of(l.Name), l.Error)
		default:
			a.out.Printf("%s keeps its entries: %s\n", term.Bold.Of(l.Name), l.Error)
		}
	}
}

func listAge(updated time.Time) string {
	switch age := time.Since(updated); {
	case updated.IsZero():
		return "not loaded"
	case age < 2*time.Hour:
		return fmt.Sprintf("%dm", int(age.Minutes()))
	case age < 48*time.Hour:
		return fmt.Sprintf("%dh", int(age.Hours()))
	default:
		return fmt.Sprintf("%dd", int(age.Hours()/24))
	}
}
