package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/scaffold"
)

func (a *app) pluginNewCommand() *cobra.Command {
	var language string
	cmd := &cobra.Command{
		Use:     "new DIR",
		Short:   "Start a new authority, with test cases and a copy of the SDK",
		Example: "  belay plugin new --lang rust my-authority",
		Args:    needs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			project, err := scaffold.Write(strings.ToLower(language), args[0])
			if err != nil {
				return err
			}
			a.out.Printf("Wrote the authority %s to %s. In that folder, build and test it:\n\n  %s\n  %s\n",
				project.Name, args[0], project.Build, project.Test)
			return nil
		},
	}
	cmd.Flags().StringVar(&language, "lang", "go", "the `language`: "+strings.Join(scaffold.Languages(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions(scaffold.Languages(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
