package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/client"
	"github.com/belay/belay/host"
)

// A guard is what a command needs of a host, which may be a server's.
type guard interface {
	host.Checker
	Seen(ctx context.Context, s host.Sighting) (int, error)
	Inherit(ctx context.Context, run, parent string) error
	Approvals(ctx context.Context) ([]host.Approval, error)
	Approve(ctx context.Context, id string, a host.Answer) (host.Approval, error)
	Deny(ctx context.Context, id string, a host.Answer) (host.Approval, error)
	Revoke(ctx context.Context, id, by string) (host.Approval, error)
	Log(ctx context.Context, f host.LogFilter) iter.Seq2[host.Event, error]
	Report(ctx context.Context, f host.LogFilter) (host.Report, error)
	Health(ctx context.Context) (host.Health, error)
}

// guard opens the guard, which is closed when the command ends.
func (a *app) guard(ctx context.Context) (guard, error) {
	if serverURL() == "" {
		return a.host(ctx)
	}
	if a.options.ConfigFile != "" {
		return nil, errors.New("--config has no effect while BELAY_SERVER is set: the server's configuration applies")
	}
	c, err := client.New(serverURL())
	if err != nil {
		return nil, fmt.Errorf("BELAY_SERVER: %w", err)
	}
	c.Waiting = a.waiting
	a.opened = append(a.opened, c)
	return c, nil
}

// serverURL returns the server that stands in for local state, or "".
func serverURL() string { return strings.TrimSpace(os.Getenv("BELAY_SERVER")) }

// onThisMachine has a command that deals with local files say so, if a server is in use.
func (a *app) onThisMachine(cmd *cobra.Command) *cobra.Command {
	cmd.PreRun = func(*cobra.Command, []string) {
		if serverURL() != "" {
			a.errOut.Printf("belay: BELAY_SERVER is set, but %s works on this machine's files, not the server's\n", cmd.CommandPath())
		}
	}
	return cmd
}
