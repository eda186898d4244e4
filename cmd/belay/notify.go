package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
)

var errNoChannels = errors.New("no notifications are set up; add a [notify.NAME] table to belay.toml, as in docs/notifications.md")

func (a *app) notifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "notify",
		Short: "Show how notifications are faring, or send a test",
		Args:  cobra.NoArgs,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		_, channels, err := a.channels(cmd.Context())
		switch {
		case err != nil:
			return err
		case *asJSON:
			for _, c := range channels {
				a.out.JSON(c)
			}
		case len(channels) == 0:
			a.out.Printf("%s\n", errNoChannels)
		default:
			a.printChannels(channels)
		}
		return nil
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "test [NAME]",
		Short: "Send a test message through every channel, or through one",
		Args:  needs(0, 1),
		RunE:  func(cmd *cobra.Command, args []string) error { return a.testChannels(cmd.Context(), args) },
	})
	return cmd
}

func (a *app) channels(ctx context.Context) (*host.Host, []host.ChannelHealth, error) {
	h, err := a.host(ctx)
	if err != nil {
		return nil, nil, err
	}
	health, err := h.Health(ctx)
	if err == nil && health.StoreError != "" {
		err = errors.New("the store failed: " + health.StoreError)
	}
	return h, health.Channels, err
}

func (a *app) printChannels(channels []host.ChannelHealth) {
	rows := []term.Row{term.Header("NAME", "KIND", "LAST SENT", "WAITING", "STATE")}
	for _, c := range channels {
		sent := "never"
		if !c.LastSent.IsZero() {
			sent = localTime(c.LastSent)
		}
		rows = append(rows, term.Row{c.Name, c.Kind, sent, c.Waiting, channelState(c)})
	}
	a.out.Table("", rows...)
}

func channelState(c host.ChannelHealth) term.Styled {
	var trouble []string
	if c.Error != "" {
		trouble = append(trouble, c.Error)
	}
	if !c.NextTry.IsZero() {
		trouble = append(trouble, "next try at "+localTime(c.NextTry))
	}
	if c.Lost > 0 {
		trouble = append(trouble, fmt.Sprintf("%d given up", c.Lost))
	}
	if len(trouble) == 0 {
		return term.Green.Of("ok")
	}
	return term.Red.Of(strings.Join(trouble, "; "))
}

func (a *app) testChannels(ctx context.Context, names []string) error {
	h, channels, err := a.channels(ctx)
	if err != nil {
		return err
	}
	if len(channels) == 0 {
		return errNoChannels
	}
	if len(names) == 0 {
		for _, c := range channels {
			names = append(names, c.Name)
		}
	}
	var errs []error
	for _, name := range names {
		if err := h.TestChannel(ctx, strings.ToLower(name)); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", name, err))
		} else {
			a.out.Printf("%s: %s\n", name, term.Green.Of("sent"))
		}
	}
	return errors.Join(errs...)
}
