package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/tokens"
)

func (a *app) tokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "token agent|harness|approver [NAME]",
		Short: "Print a token for belay serve, and make it if there is none",
		Long: `Print a token for belay serve, and make it if there is none.

  agent     checks URLs and waits for answers
  harness   also records provenance, and may name any agent
  approver  also answers requests, reads the log and opens the inbox

With NAME, the token can act for that agent alone. An approver's NAME goes in the log.
To revoke a token, delete its line from the file "tokens" beside the store.`,
		Example:           "  belay token approver\n  belay token agent researcher",
		Args:              needs(1, 2),
		ValidArgsFunction: cobra.FixedCompletions([]string{"agent", "harness", "approver"}, cobra.ShellCompDirectiveNoFileComp),
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		role, err := tokens.ParseRole(args[0])
		if err != nil {
			return err
		}
		var name string
		if len(args) > 1 {
			// An empty variable in a script must not yield the token that is bound to nobody.
			if name = args[1]; name == "" {
				return errors.New("the name is empty")
			}
		}
		path, err := a.tokenFile()
		if err != nil {
			return err
		}
		token, err := tokens.Issue(path, role, name)
		if err != nil {
			return err
		}
		a.out.Printf("%s\n", token.Secret)
		return nil
	}
	return cmd
}

func (a *app) tokenFile() (string, error) {
	paths, err := a.options.Paths()
	return filepath.Join(paths.State, "tokens"), err
}
