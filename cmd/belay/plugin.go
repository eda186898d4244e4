package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/tomledit"
	"github.com/belay/belay/host"
)

func (a *app) pluginCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plugin",
		Short: "List, add, remove and write authorities",
		// Without these two, cobra answers a misspelt subcommand with help and exit code 0.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		a.onThisMachine(a.pluginListCommand()),
		a.onThisMachine(a.pluginAddCommand()),
		a.onThisMachine(a.pluginRemoveCommand()),
		a.pluginNewCommand(),
		a.pluginTestCommand(),
	)
	return cmd
}

// editConfig changes the configuration file, unless edit fails.
func (a *app) editConfig(edit func(*tomledit.Document) error) (path string, changed bool, err error) {
	paths, err := a.options.Paths()
	if err != nil {
		return "", false, err
	}
	if changed, err = tomledit.EditFile(paths.Config, edit); err != nil {
		err = fmt.Errorf("nothing was written: %w", err)
	}
	return paths.Config, changed, err
}

// pluginsIn describes the authorities that doc would give, were it written.
func (a *app) pluginsIn(ctx context.Context, doc *tomledit.Document) ([]host.Plugin, error) {
	defer a.status.Clear()
	options := a.options
	options.Config = string(doc.Bytes()) + "\n" // no text at all would mean the file's
	return host.Plugins(ctx, options)
}

func pluginNamed(all []host.Plugin, name string) (host.Plugin, bool) {
	if i := slices.IndexFunc(all, func(p host.Plugin) bool { return p.Name == name }); i >= 0 {
		return all[i], true
	}
	return host.Plugin{}, false
}

// warnOfBroken tells of mistakes that an edit leaves, and must not stop at: two
// stale pins could otherwise never be updated.
func (a *app) warnOfBroken(all []host.Plugin) {
	for _, p := range all {
		if p.Err != nil {
			a.warn(fmt.Errorf("still to fix: %w", p.Err))
		}
	}
}

// isPath tells a file from a name as the configuration does.
func isPath(module string) bool { return strings.ContainsAny(module, `./\`) }
