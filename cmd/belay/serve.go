package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/server"
)

func (a *app) serveCommand() *cobra.Command {
	opts := server.Options{Logger: a.options.Logger}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Guard a fleet over HTTP, with an inbox for approvals",
		Long: `Guard a fleet over HTTP, with an inbox for approvals.

The tokens are $BELAY_AGENT_TOKEN, $BELAY_HARNESS_TOKEN and $BELAY_APPROVER_TOKEN.
One that is not set is generated and kept: belay token prints it.`,
		Example: "  belay serve\n  belay serve --listen :8787 --hostname belay.example --tls-cert cert.pem --tls-key key.pem",
		Args:    needs(0, 0),
	}
	cmd.Flags().StringVar(&opts.Address, "listen", "127.0.0.1:8787", "the `host:port` to listen on")
	cmd.Flags().StringSliceVar(&opts.Names, "hostname", nil, "a `name` under which people open the inbox, beside localhost and IP addresses")
	cmd.Flags().StringVar(&opts.CertFile, "tls-cert", "", "serve HTTPS with the certificate in this PEM `file`")
	cmd.Flags().StringVar(&opts.KeyFile, "tls-key", "", "the certificate's key, as a PEM `file`")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), opts) }
	return cmd
}

func (a *app) serve(ctx context.Context, opts server.Options) error {
	h, err := a.openHost(ctx)
	if err != nil {
		return err
	}
	if opts.TokenFile, err = a.tokenFile(); err != nil {
		return err
	}
	s, err := server.Listen(h, opts)
	if err != nil {
		return err
	}
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	go func() {
		for range hangups {
			if err := s.Reload(ctx); err != nil {
				opts.Logger.Error(err.Error())
			} else {
				opts.Logger.Info("reloaded")
			}
		}
	}()

	a.out.Printf("Belay is serving at %s\n", s.URL())
	a.out.Printf("  People sign in there with the token from:  belay token approver\n")
	a.out.Printf("  Agents set BELAY_SERVER to that address, and BELAY_AGENT_TOKEN from:  belay token agent\n")
	return s.Serve(ctx)
}
