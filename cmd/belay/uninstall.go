package main

import (
	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/hook"
	"github.com/belay/belay/cmd/belay/internal/install"
)

func (a *app) uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall [HARNESS...]",
		Short: "Take Belay's hook out again",
		Long: `Take Belay's hook out of the settings of each harness that is named, or else of each that is found.

Other settings stay as they are, and so do Belay's own configuration and log.`,
		ValidArgs: hook.Harnesses(),
	}
	dryRun := dryRunFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		harnesses, err := chosenHarnesses(args)
		if err != nil {
			return err
		}
		return a.changeEach(harnesses, *dryRun, "uninstalled", install.Harness.Uninstall)
	}
	return cmd
}
