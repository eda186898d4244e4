package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/tomledit"
	"github.com/belay/belay/host"
)

func (a *app) pluginRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove NAME",
		Short: "Remove an authority from belay.toml, or switch off one that is on by default",
		Args:  needs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := strings.ToLower(args[0])
			var left []host.Plugin
			var byDefault bool
			path, _, err := a.editConfig(func(doc *tomledit.Document) (err error) {
				left, byDefault, err = a.removePlugin(cmd.Context(), doc, name)
				return err
			})
			switch {
			case err != nil:
				return err
			case byDefault:
				a.out.Printf("%s is switched off in %s\n", name, path)
			default:
				a.out.Printf("Removed [authorities.%s] from %s\n", name, path)
			}
			a.warnOfBroken(left)
			return nil
		},
	}
}

// removePlugin returns the authorities that are left.
func (a *app) removePlugin(ctx context.Context, doc *tomledit.Document, name string) (left []host.Plugin, byDefault bool, err error) {
	empty, _ := tomledit.Parse(nil)
	defaults, err := a.pluginsIn(ctx, empty)
	if err != nil {
		return nil, false, err
	}
	switch _, byDefault = pluginNamed(defaults, name); {
	case byDefault:
		err = doc.Set(false, "authorities", name, "enabled")
	case doc.Get("authorities", name) != nil:
		err = doc.Delete("authorities", name)
	default:
		err = notSwitchedOn(name)
	}
	if err == nil {
		left, err = a.pluginsIn(ctx, doc)
	}
	return left, byDefault, err
}

func notSwitchedOn(name string) error {
	return fmt.Errorf("no authority named %s is switched on; belay plugin list shows those that are", name)
}
