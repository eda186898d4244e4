package main

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/belay/belay/host"
)

// progressAfter is how long a batch runs before it counts as long.
const progressAfter = 300 * time.Millisecond

func (a *app) checkCommand() *cobra.Command {
	var req host.Request
	cmd := &cobra.Command{
		Use:   "check URL... | -",
		Short: "Decide whether an agent may open each URL",
		Long: `Decide whether an agent may open each URL. With -, read a URL a line from standard input.

The exit code is 0 if all are allowed, 3 if any is blocked, and otherwise 4 if any waits for a person.`,
		Example:           "  belay check https://go.dev/doc/\n  belay check --json - < urls.txt",
		Args:              needs(1, math.MaxInt),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := jsonFlag(cmd)
	cmd.Flags().StringVar(&req.Agent, "agent", "", "the agent's `name`, which picks its policy")
	cmd.Flags().StringVar(&req.Run, "run", "", "the `id` of the conversation or task")
	cmd.Flags().StringVar(&req.Method, "method", "GET", "the HTTP `method`")
	cmd.Flags().StringVar((*string)(&req.Action), "action", "fetch", "fetch, browse, click, download, email_link or api_auth")
	cmd.Flags().Var(durationFlag{&req.Wait}, "wait", "wait up to this long, in all, for a person's answers")
	cmd.Flags().StringVar(&req.Attempt, "attempt", "", "the `id` of one try, such as a tool call: checking it again is no new strike")
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "give the decision, but record nothing and spend no grant")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "wait")
	complete(cmd, "action", "fetch", "browse", "click", "download", "email_link", "api_auth")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := req.Validate(); err != nil {
			return err
		}
		urls := listed(args)
		if slices.Contains(args, "-") {
			if len(args) > 1 {
				return errors.New("give either URLs or -, not both")
			}
			urls = lines(cmd.Context(), os.Stdin)
		}
		checker, err := a.checker(cmd.Context(), req.Wait > 0)
		if err != nil {
			return err
		}
		return a.checkAll(cmd.Context(), checker, req, urls, *asJSON)
	}
	return cmd
}

// checker opens a host that, if it is to wait, says what for.
func (a *app) checker(ctx context.Context, waits bool) (host.Checker, error) {
	if waits {
		a.options.Prompt = func(_ context.Context, _ *host.Host, request host.Approval) {
			a.status.Clear()
			a.errOut.Printf("Waiting for a person to answer request %s (%s).\n", request.ID, request.Host)
		}
		a.waiting = func(d host.Decision) {
			a.status.Clear()
			a.errOut.Printf("Waiting for a person to answer request %s on the server.\n", d.Approval)
		}
	}
	return a.guard(ctx)
}

// checkAll takes the URLs one at a time, so that a batch gives the same
// decisions as so many commands would.
func (a *app) checkAll(ctx context.Context, checker host.Checker, req host.Request, urls batch, asJSON bool) error {
	began, wait := time.Now(), req.Wait
	seen := map[host.Outcome]bool{}
	done := 0
	for item, err := range urls {
		if err != nil {
			return err
		}
		req.URL, req.Wait = item.url, wait-time.Since(began)
		d := checker.Check(ctx, req)
		seen[d.Outcome] = true

		a.status.Clear()
		if asJSON {
			a.out.JSON(d)
		} else {
			a.printDecision(d)
		}
		if a.out.Err() != nil {
			return a.out.Err()
		}
		if done++; time.Since(began) > progressAfter {
			a.status.Progress(done, item.share)
		}
	}
	switch {
	case done == 0:
		return errors.New("there is no URL on standard input")
	case seen[host.Block]:
		return exitBlock
	case seen[host.Ask]:
		return exitAsk
	default:
		return nil
	}
}
