package main

import (
	"time"

	"github.com/spf13/cobra"
)

func (a *app) logPurgeCommand() *cobra.Command {
	var before time.Time
	cmd := &cobra.Command{
		Use:   "purge",
		Short: "Delete old events now",
		Long: `Delete the events that are older than log_retention, or than --before.

An event is otherwise kept for as long as log_retention said when it was written.`,
		Example: "  belay log purge\n  belay log purge --before 7d",
		Args:    needs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			h, err := a.host(cmd.Context())
			if err != nil {
				return err
			}
			purged, err := h.PurgeLog(cmd.Context(), before)
			if err == nil || purged > 0 {
				a.out.Printf("Events deleted: %d\n", purged)
			}
			return err
		},
	}
	cmd.Flags().Var(timeFlag{&before}, "before", "the events before this time: 2h or 7d ago, 2026-12-24, or 2026-12-24T18:00")
	return cmd
}
