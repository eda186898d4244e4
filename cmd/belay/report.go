package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/duration"
)

const (
	defaultReportPeriod = 7 * duration.Day
	reportRows          = 10
)

func (a *app) reportCommand() *cobra.Command {
	var filter host.LogFilter
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Sum up what was stopped, or would have been",
		Long:  "Sum up what was stopped or, in observe mode, would have been. The period is the last seven days unless you give one.",
		Args:  needs(0, 0),
	}
	asJSON := jsonFlag(cmd)
	filterFlags(cmd, &filter)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		h, err := a.guard(cmd.Context())
		if err != nil {
			return err
		}
		until := cmp.Or(filter.Until, time.Now())
		filter.Since = cmp.Or(filter.Since, until.Add(-defaultReportPeriod))
		report, err := h.Report(cmd.Context(), filter)
		if err != nil {
			return err
		}
		if *asJSON {
			a.out.JSON(report)
		} else {
			a.out.Printf("%s\n", term.Bold.Of(localTime(filter.Since)+" to "+localTime(until)))
			a.printReport(report)
		}
		return nil
	}
	return cmd
}

func (a *app) printReport(r host.Report) {
	rows := []term.Row{
		{"Checks", r.Allow + r.Block + r.Ask, fmt.Sprintf("%d allow, %d block, %d ask", r.Allow, r.Block, r.Ask)},
		{"Observed", r.Observed, "stops that observe mode let through"},
		{"Cache hits", r.CacheHits, fmt.Sprintf("%.0f%% of %d look-ups", 100*float64(r.CacheHits)/float64(max(r.Lookups, 1)), r.Lookups)},
		{"Vendor calls", r.VendorCalls, ""},
	}
	a.out.Table("", rows...)
	a.printCounts("Stops by reason", r.ByCode)
	a.printCounts("Stops by agent", r.ByAgent)
	a.printCounts("Stops by site", r.BySite)
	a.printCounts("Stops by page type", r.ByPageType)
	a.printCounts("Allow patterns that would remove the most stops (add only those that you trust)", r.Suggestions)
}

func (a *app) printCounts(title string, counts []host.Count) {
	if len(counts) == 0 {
		return
	}
	a.out.Printf("\n%s\n", term.Bold.Of(title))
	for _, c := range counts[:min(len(counts), reportRows)] {
		a.out.Printf("%7d  %s\n", c.Stops, cmp.Or(c.Name, "(unnamed)"))
	}
	if more := len(counts) - reportRows; more > 0 {
		a.out.Printf("%7s  and %d more\n", "", more)
	}
}
