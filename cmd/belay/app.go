package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
)

// An app is what the subcommands share.
type app struct {
	options     host.Options
	out, errOut *term.Writer
	status      *term.Status
	opened      []io.Closer
	// waiting, if not nil, hears of each wait for a person's answer on a server.
	waiting func(host.Decision)
}

func newApp() *app {
	a := &app{out: term.NewWriter(os.Stdout), errOut: term.NewWriter(os.Stderr)}
	a.status = term.NewStatus(term.NewWriter(os.Stderr))
	a.options.Compiling = a.status.Compiling
	a.options.Logger = slog.New(slog.NewTextHandler(os.Stderr, nil))
	return a
}

// host opens the local host for a command that cannot use a server's.
func (a *app) host(ctx context.Context) (*host.Host, error) {
	if serverURL() != "" {
		return nil, errors.New("this command works on local state, but BELAY_SERVER is set; run it on the server, or unset that")
	}
	return a.openHost(ctx)
}

// openHost opens the local host, which is closed when the command ends.
func (a *app) openHost(ctx context.Context) (*host.Host, error) {
	h, err := host.Open(ctx, a.options)
	if err != nil {
		return nil, err
	}
	a.opened = append(a.opened, h)
	return h, nil
}

// close only warns: the decisions are printed, and the exit code must match them.
func (a *app) close() {
	a.status.Clear()
	for _, c := range slices.Backward(a.opened) {
		if err := c.Close(); err != nil {
			a.warn(err)
		}
	}
}

func (a *app) warn(err error) { a.errOut.Lines("belay: ", err.Error()) }

// needs is [cobra.RangeArgs] with the way out in its message.
func needs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s; see %s --help", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}
