package main

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
)

const (
	defaultLogLimit = 50
	followEvery     = 250 * time.Millisecond
)

func (a *app) logCommand() *cobra.Command {
	var filter host.LogFilter
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Show what agents opened, and what stopped them",
		Example: "  belay log --run 42\n  belay log --outcome block --since 2h --json\n" +
			"  belay log --run 42 --verify answer.md",
		Args: needs(0, 0),
	}
	asJSON := jsonFlag(cmd)
	filterFlags(cmd, &filter)
	cmd.Flags().StringVar((*string)(&filter.Outcome), "outcome", "", "only allow, block or ask")
	limit := cmd.Flags().UintP("limit", "n", 0, "only the last `N` events (default: 50 on a terminal with no filter, else all)")
	follow := cmd.Flags().BoolP("follow", "f", false, "go on printing events as they are logged")
	answer := cmd.Flags().String("verify", "", "list the links in this `file` (or -) that the run never opened; exit 3 if there are any")
	cmd.MarkFlagsMutuallyExclusive("verify", "follow")
	cmd.MarkFlagsMutuallyExclusive("verify", "limit")
	cmd.MarkFlagsMutuallyExclusive("verify", "outcome")
	complete(cmd, "outcome", "allow", "block", "ask")
	cmd.AddCommand(a.logPurgeCommand())

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		h, err := a.guard(cmd.Context())
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("verify") {
			return a.verify(cmd.Context(), h, filter, *answer, *asJSON)
		}
		if !cmd.Flags().Changed("limit") && filter == (host.LogFilter{}) && a.out.IsTerminal() {
			*limit = defaultLogLimit
		}
		show := a.printEvent
		if *asJSON {
			show = func(e host.Event) { a.out.JSON(e) }
		}
		return a.printLog(cmd.Context(), h, filter, int(*limit), *follow, show)
	}
	return cmd
}

func filterFlags(cmd *cobra.Command, f *host.LogFilter) {
	cmd.Flags().StringVar(&f.Run, "run", "", "only the run with this `id`")
	cmd.Flags().StringVar(&f.Agent, "agent", "", "only the agent with this `name`")
	cmd.Flags().StringVar(&f.Host, "host", "", "only this `host` and its subdomains")
	cmd.Flags().Var(timeFlag{&f.Since}, "since", "from this time on: 2h or 7d ago, 2026-12-24, or 2026-12-24T18:00")
	cmd.Flags().Var(timeFlag{&f.Until}, "until", "up to this time")
}

func (a *app) printLog(ctx context.Context, log guard, f host.LogFilter, limit int, follow bool, show func(host.Event)) error {
	events := log.Log(ctx, f)
	if limit > 0 {
		events = lastEvents(ctx, log, f, limit)
	}
	for ; ; events = log.Log(ctx, f) {
		for e, err := range events {
			if follow && ctx.Err() != nil {
				return nil
			} else if err = cmp.Or(err, a.out.Err()); err != nil {
				return err
			}
			show(e)
			f.After = e.Cursor
		}
		if !follow {
			return nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(followEvery):
		}
	}
}

// lastEvents yields the last n events that match f, oldest first.
func lastEvents(ctx context.Context, log guard, f host.LogFilter, n int) iter.Seq2[host.Event, error] {
	return func(yield func(host.Event, error) bool) {
		var last []host.Event
		f.NewestFirst = true
		for e, err := range log.Log(ctx, f) {
			if err != nil {
				yield(e, err)
				return
			}
			if last = append(last, e); len(last) == n {
				break
			}
		}
		for _, e := range slices.Backward(last) {
			if !yield(e, nil) {
				return
			}
		}
	}
}

func (a *app) printEvent(e host.Event) {
	what, subject, notes := describeEvent(e)
	if who := strings.Trim(e.Agent+"/"+e.Run, "/"); who != "" {
		notes = append(notes, who)
	}
	a.out.Printf("%s  %s  %s  %s\n", term.Dim.Of(e.Time.Local().Format(time.DateTime)),
		styleOf(strings.TrimPrefix(what, "would ")).Of(fmt.Sprintf("%-11s", what)),
		shorten(subject, 200), term.Dim.Of("("+strings.Join(notes, ", ")+")"))
}

func describeEvent(e host.Event) (what, subject string, notes []string) {
	switch e.Kind {
	case host.EventDecision:
		what, notes = string(e.Outcome), decisionNotes(e.Decision)
		if e.Would != "" && e.Would != host.Allow {
			what, notes[0] = "would "+string(e.Would), string(e.Code)
		}
		if e.Method != http.MethodGet || e.Action != host.Fetch {
			notes = append(notes, e.Method+" "+string(e.Action))
		}
		if e.Source != "" {
			notes = append(notes, e.Source)
		}
		return what, e.URL, notes
	case host.EventSeen:
		if e.From == host.FromUser {
			return "user", "shared links or named sites", []string{countLinks(e.Links)}
		}
		return string(e.From), strconv.Quote(e.Query), []string{countLinks(e.Links)}
	default:
		return string(e.Kind), e.URL, []string{"request " + e.Approval, string(e.Scope), "by " + cmp.Or(e.By, "someone unnamed")}
	}
}
