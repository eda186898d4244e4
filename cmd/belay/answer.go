package main

import (
	"context"
	"errors"
	"fmt"
	"os/user"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
)

// An answerFunc gives one kind of answer to a request.
type answerFunc func(h guard, ctx context.Context, id string, a host.Answer) (host.Approval, error)

func (a *app) approveCommand() *cobra.Command {
	var answer host.Answer
	cmd := a.answerCommand(&answer, guard.Approve, host.StatusPending)
	cmd.Use, cmd.Short = "approve ID", "Say yes to a request"
	cmd.Example = "  belay approve k3f9x2\n  belay approve k3f9x2 --scope host --for 30d"
	cmd.Flags().StringVar((*string)(&answer.Scope), "scope", "once", "once, or every visit to the url, host or site")
	cmd.Flags().Var(durationFlag{&answer.For}, "for", "how long the grant stands (default 24h)")
	complete(cmd, "scope", "once", "url", "host", "site")
	return cmd
}

func (a *app) denyCommand() *cobra.Command {
	var answer host.Answer
	cmd := a.answerCommand(&answer, guard.Deny, host.StatusPending)
	cmd.Use, cmd.Short = "deny ID", "Say no to a request"
	cmd.Flags().Var(durationFlag{&answer.For}, "for", "how long the refusal stands (default 24h)")
	return cmd
}

func (a *app) revokeCommand() *cobra.Command {
	revoke := func(h guard, ctx context.Context, id string, a host.Answer) (host.Approval, error) {
		return h.Revoke(ctx, id, a.By)
	}
	cmd := a.answerCommand(&host.Answer{}, revoke, host.StatusApproved, host.StatusRefused)
	cmd.Use, cmd.Short = "revoke ID", "Take back a grant or a refusal"
	return cmd
}

// answerCommand is what approve, deny and revoke share. The shell is offered
// the requests with the given statuses.
func (a *app) answerCommand(answer *host.Answer, give answerFunc, offered ...host.Status) *cobra.Command {
	cmd := &cobra.Command{Args: needs(1, 1), ValidArgsFunction: a.completeRequests(offered)}
	asJSON := jsonFlag(cmd)
	cmd.Flags().StringVar(&answer.By, "by", "", "your `name` in the log (default: your user name)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("for") && answer.For == 0 {
			return errors.New("--for must be longer than zero")
		}
		answer.Scope = host.Scope(strings.ToLower(string(answer.Scope)))
		if u, err := user.Current(); err == nil && answer.By == "" {
			answer.By = u.Username
		}
		h, err := a.guard(cmd.Context())
		if err != nil {
			return err
		}
		r, err := give(h, cmd.Context(), args[0], *answer)
		switch {
		case errors.Is(err, host.ErrNotFound), errors.Is(err, host.ErrConflict):
			return fmt.Errorf("%w; see belay approvals --all", err)
		case err != nil:
			return err
		case *asJSON:
			a.out.JSON(r)
		default:
			a.printAnswer(r)
		}
		return nil
	}
	return cmd
}

func (a *app) printAnswer(r host.Approval) {
	switch {
	case r.Status == host.StatusRevoked:
		a.out.Printf("Revoked the answer for %s.\n", covered(r))
	case r.Status == host.StatusRefused:
		a.out.Printf("Refused %s until %s.\n", r.URL, localTime(r.Expires))
	case r.Scope == host.ScopeOnce:
		a.out.Printf("Approved %s once.\n", r.URL)
	default:
		a.out.Printf("Approved the %s %s until %s, for this alone: %s.\n",
			r.Scope, covered(r), localTime(r.Expires), strings.Join(r.Findings, "; "))
	}
}

func (a *app) completeRequests(offered []host.Status) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		h, err := a.guard(cmd.Context())
		if err != nil || len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		all, _ := h.Approvals(cmd.Context()) // a shell has nowhere to show an error
		var ids []cobra.Completion
		for _, r := range all {
			if slices.Contains(offered, r.Status) {
				ids = append(ids, cobra.CompletionWithDesc(r.ID, term.Escape(r.Host)))
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}
