package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/doctor"
	"github.com/belay/belay/cmd/belay/internal/install"
	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
)

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Show what is set up, what is broken and what Belay cannot see",
		Long: `Show the configuration, the store, each authority and each harness. No vendor is called.

The exit code is 2 if there is a problem.`,
		Args: needs(0, 0),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		paths, err := a.options.Paths()
		if err != nil {
			return err
		}
		var findings []doctor.Finding
		if serverURL() != "" {
			findings = a.examineServer(cmd.Context())
		} else {
			findings = a.examineHost(cmd.Context(), paths)
		}
		if home, err := os.UserHomeDir(); err == nil {
			for _, h := range install.Harnesses(home) {
				findings = append(findings, doctor.Harness(h, hookNotes(paths).LastCall(h.Name)))
			}
		}
		a.printFindings(findings, *asJSON)
		if slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Status == doctor.Problem }) {
			return exitError
		}
		return nil
	}
	return cmd
}

func problem(part string, err error) []doctor.Finding {
	return []doctor.Finding{{Part: part, Status: doctor.Problem, Detail: err.Error()}}
}

func (a *app) examineHost(ctx context.Context, paths host.Paths) []doctor.Finding {
	h, err := a.host(ctx)
	if err != nil {
		return problem("configuration", err)
	}
	health, errHealth := h.Health(ctx)
	lists, errLists := h.BlockLists()
	if err := errors.Join(errHealth, errLists); err != nil {
		return problem("configuration", err)
	}
	file := doctor.Finding{Part: "configuration", Status: doctor.OK, Detail: paths.Config}
	if _, err := os.Stat(paths.Config); errors.Is(err, fs.ErrNotExist) {
		file.Detail = "the defaults; belay init writes " + paths.Config
	}
	return append([]doctor.Finding{file}, doctor.Host(health, lists)...)
}

func (a *app) examineServer(ctx context.Context) []doctor.Finding {
	g, err := a.guard(ctx)
	if err != nil {
		return problem("server", err)
	}
	server := doctor.Finding{Part: "server", Status: doctor.OK, Detail: "BELAY_SERVER answers"}
	if health, err := g.Health(ctx); err == nil {
		return append([]doctor.Finding{server}, doctor.Host(health, nil)...)
	}
	// Any token may ask this, and no vendor hears of it.
	if d := g.CheckResource(ctx, host.Request{URL: "https://example.com/"}); d.Code == host.CodeUnavailable {
		return problem("server", errors.New(d.Message))
	}
	server.Detail += "; only BELAY_APPROVER_TOKEN may see its parts"
	return []doctor.Finding{server}
}

func (a *app) printFindings(findings []doctor.Finding, asJSON bool) {
	a.status.Clear()
	styles := map[doctor.Status]term.Style{
		doctor.OK: term.Green, doctor.Warning: term.Yellow, doctor.Problem: term.Red, doctor.Absent: term.Dim,
	}
	var rows []term.Row
	for _, f := range findings {
		if asJSON {
			a.out.JSON(f)
			continue
		}
		lines := strings.Split(f.Detail, "\n")
		if len(f.BlindSpots) > 0 {
			lines = append(lines, "blind to: "+strings.Join(f.BlindSpots, "; "))
		}
		rows = append(rows, term.Row{styles[f.Status].Of(f.Status), strings.TrimSpace(f.Part + " " + f.Name), lines[0]})
		for _, line := range lines[1:] {
			rows = append(rows, term.Row{"", "", line})
		}
	}
	a.out.Table("", rows...)
}
