package main

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/belay/belay/internal/duration"
)

// durationFlag is a length of time that may be given in days.
type durationFlag struct{ d *time.Duration }

func (f durationFlag) Type() string { return "duration" }

func (f durationFlag) String() string {
	if *f.d == 0 {
		return ""
	}
	return f.d.String()
}

func (f durationFlag) Set(text string) (err error) {
	*f.d, err = duration.Parse(text)
	return err
}

// timeFlag is a moment, given as a date in the local zone or as a time ago.
type timeFlag struct{ t *time.Time }

func (f timeFlag) Type() string { return "time" }

func (f timeFlag) String() string { return "" }

func (f timeFlag) Set(text string) error {
	if ago, err := duration.Parse(text); err == nil {
		*f.t = time.Now().Add(-ago)
		return nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), time.Local); err == nil {
			*f.t = t
			return nil
		}
	}
	return errors.New("write a time ago, like 2h or 7d, or a date, like 2026-12-24 or 2026-12-24T18:00")
}

func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print JSON, one value a line")
}

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}
