package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/belay/belay/authorities"
	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
)

// A listedPlugin is one line of plugin list --json.
type listedPlugin struct {
	host.Plugin
	Error string `json:"error,omitempty"`
}

func (a *app) pluginListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [NAME]",
		Short: "List the authorities that are switched on, or show one with its methodology",
		Args:  needs(0, 1),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		all, err := host.Plugins(cmd.Context(), a.options)
		a.status.Clear()
		if all == nil {
			return err
		}
		if len(args) == 1 {
			p, ok := pluginNamed(all, strings.ToLower(args[0]))
			if !ok {
				return notSwitchedOn(args[0])
			}
			all = []host.Plugin{p}
		}
		for _, p := range all {
			line := listedPlugin{Plugin: p}
			if p.Err != nil {
				line.Error, err = p.Err.Error(), errors.Join(err, p.Err)
			}
			if *asJSON {
				a.out.JSON(line)
			}
		}
		switch {
		case *asJSON:
		case len(args) == 0:
			a.printPlugins(all)
		case err == nil:
			a.printPlugin(all[0])
		}
		return err
	}
	return cmd
}

func (a *app) printPlugins(all []host.Plugin) {
	rows := []term.Row{term.Header("NAME", "VERSION", "MODULE", "SHA256", "ENDPOINT", "STATE")}
	unused := authorities.Names()
	for _, p := range all {
		digest := p.Digest[:min(12, len(p.Digest))]
		if p.Pin == p.Digest && p.Pin != "" {
			digest += " (pinned)"
		}
		endpoint := p.Endpoint
		if p.Info.Name != "" && p.Info.Remote == nil {
			endpoint = "offline"
		}
		rows = append(rows, term.Row{p.Name, cmp.Or(p.Info.Version, "-"), moduleOf(p), cmp.Or(digest, "-"), cmp.Or(endpoint, "-"), pluginState(p)})
		unused = slices.DeleteFunc(unused, func(name string) bool { return name == p.Module })
	}
	a.out.Table("", rows...)
	if len(unused) > 0 {
		a.out.Printf("\nAlso bundled, for belay plugin add: %s\n", strings.Join(unused, ", "))
	}
}

func moduleOf(p host.Plugin) string {
	if isPath(p.Module) {
		return p.Module
	}
	return "bundled " + p.Module
}

func pluginState(p host.Plugin) term.Styled {
	changed := p.Pin != "" && p.Digest != "" && p.Pin != p.Digest
	switch {
	case changed && isPath(p.Module):
		return term.Red.Of("wrong pin")
	case p.Err != nil:
		return term.Red.Of("does not load")
	case p.KeyMissing:
		return term.Yellow.Of("no key in " + keyPlace(p))
	case changed:
		return term.Yellow.Of("ready, changed since its pin")
	}
	return term.Green.Of("ready")
}

func (a *app) printPlugin(p host.Plugin) {
	a.out.Printf("%s %s\n", term.Bold.Of(p.Info.Name), p.Info.Version)
	a.out.Lines("  ", wrap(p.Info.Methodology, 96))
	rows := []term.Row{{term.Dim.Of("module"), moduleOf(p)}, {term.Dim.Of("sha256"), p.Digest}}
	if wants := p.Info.Remote; wants == nil {
		rows = append(rows, term.Row{term.Dim.Of("network"), "none: it works offline"})
	} else {
		key := "none"
		if wants.KeyHeader != "" {
			key = keyPlace(p) + ", sent as " + wants.KeyHeader
		}
		rows = append(rows,
			term.Row{term.Dim.Of("endpoint"), cmp.Or(p.Endpoint, "yours to choose, with --endpoint")},
			term.Row{term.Dim.Of("key"), key})
	}
	a.out.Printf("\n")
	a.out.Table("  ", rows...)
	a.out.Printf("\n")
}

func keyPlace(p host.Plugin) string {
	if p.KeyEnv != "" {
		return "$" + p.KeyEnv
	}
	return cmp.Or(p.KeyFile, "yours to choose, with --key-env or --key-file")
}

// wrap fills lines with text's words. Its own line breaks go, so that a module
// cannot push the rest off the screen or imitate it.
func wrap(text string, width int) string {
	lines := []string{""}
	for word := range strings.FieldsSeq(text) {
		if last := &lines[len(lines)-1]; *last == "" || len(*last)+len(word) < width {
			*last = strings.TrimSpace(*last + " " + word)
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}
