package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/hook"
	"github.com/belay/belay/cmd/belay/internal/install"
	"github.com/belay/belay/cmd/belay/internal/intent"
	"github.com/belay/belay/cmd/belay/internal/tokens"
	"github.com/belay/belay/cmd/belay/internal/tomledit"
	"github.com/belay/belay/host"
)

// hookTimeout is the shortest default among the harnesses that run the tool when
// a hook times out.
const hookTimeout = time.Minute

func (a *app) hookCommand() *cobra.Command {
	var h hook.Hook
	timeout := hookTimeout
	cmd := &cobra.Command{
		Use:   "hook " + strings.Join(hook.Harnesses(), "|"),
		Short: "Answer a harness's event on standard input",
		Long: `Answer a harness's event on standard input, in that harness's dialect.

The harness runs this command, once belay install has set it up.`,
		Args:      needs(1, 1),
		ValidArgs: hook.Harnesses(),
	}
	cmd.Flags().StringVar(&h.Agent, "agent", "", "the agent's `name`, which picks its policy (default: the harness)")
	env := cmd.Flags().StringArray("env", nil, "set `NAME=VALUE` in the environment, which a harness may not pass on")
	cmd.Flags().Var(durationFlag{&h.Wait}, "wait", "wait up to this long for a person's answer")
	cmd.Flags().Var(durationFlag{&timeout}, "timeout", "when the harness gives up on the hook, which answers before that")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if h.Harness, err = harnessNamed(args[0]); err != nil {
			return err
		}
		for _, variable := range *env {
			if name, value, ok := strings.Cut(variable, "="); !ok || os.Setenv(name, value) != nil {
				return fmt.Errorf("--env needs NAME=VALUE, not %q", variable)
			}
		}
		h.Wait = min(h.Wait, timeout*7/10)
		ctx, cancel := context.WithTimeout(cmd.Context(), timeout*8/10)
		defer cancel()
		reply := a.connect(h).Answer(ctx, os.Stdin)
		return a.sendReply(reply, timeout/10)
	}
	return cmd
}

func harnessNamed(name string) (string, error) {
	if name := strings.ToLower(strings.TrimSpace(name)); slices.Contains(hook.Harnesses(), name) {
		return name, nil
	}
	return "", fmt.Errorf("unknown harness %q; the harnesses are %s", name, strings.Join(hook.Harnesses(), ", "))
}

// connect joins a hook to this machine. If Belay has no folder here, that is an
// error only once the hook needs the guard.
func (a *app) connect(h hook.Hook) hook.Hook {
	h.Open = func(ctx context.Context) (hook.Guard, error) { return a.guard(ctx) }
	h.MayApprove = a.mayApprove()
	h.Provenance, h.Observing = a.mayUseProvenance, a.observes
	if paths, err := a.options.Paths(); err == nil {
		h.Files, h.Notes = a.ownFiles(paths), hookNotes(paths)
	}
	return h
}

// sendReply gives closing the store only so long, since the harness acts on the
// reply only when the process ends.
func (a *app) sendReply(reply hook.Reply, closeWithin time.Duration) error {
	if reply.Output != nil {
		a.out.JSON(reply.Output)
	}
	if reply.Unread {
		return reply.Failure
	}
	if reply.Failure != nil {
		a.warn(reply.Failure)
	}
	if a.out.Err() == nil {
		time.AfterFunc(closeWithin, func() { os.Exit(0) })
	}
	return nil
}

// mayApprove reports whether the guard would record a person's answer.
func (a *app) mayApprove() bool {
	return serverURL() == "" || os.Getenv("BELAY_APPROVER_TOKEN") != ""
}

// mayUseProvenance spares a prompt the opening of the store where provenance is
// plainly off.
func (a *app) mayUseProvenance() bool {
	doc, err := a.peekAtConfig()
	if err != nil {
		return !errors.Is(err, os.ErrNotExist)
	}
	on := func(value any) bool { return value != nil && value != "off" }
	agents, _ := doc.Get("agents").(map[string]any)
	for agent := range agents {
		if on(doc.Get("agents", agent, "provenance")) {
			return true
		}
	}
	return on(doc.Get("provenance"))
}

// observes goes by the file alone, for when the host cannot be opened.
func (a *app) observes(agent string) bool {
	doc, err := a.peekAtConfig()
	if err != nil {
		return false
	}
	mode := doc.Get("mode")
	agents, _ := doc.Get("agents").(map[string]any)
	for name := range agents {
		if tokens.SameName(name, agent) {
			mode = cmp.Or(doc.Get("agents", name, "mode"), mode)
		}
	}
	text, _ := mode.(string)
	return strings.EqualFold(strings.TrimSpace(text), "observe")
}

// peekAtConfig reads the configuration without checking it or loading a module.
func (a *app) peekAtConfig() (*tomledit.Document, error) {
	if serverURL() != "" {
		return nil, errors.New("the server's configuration applies")
	}
	paths, err := a.options.Paths()
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(paths.Config)
	if err != nil {
		return nil, err
	}
	return tomledit.Parse(text)
}

func hookNotes(paths host.Paths) hook.Notes { return hook.Notes(filepath.Join(paths.State, "hooks")) }

func (a *app) ownFiles(paths host.Paths) intent.Files {
	files := intent.Files{Readable: []string{paths.Config}, Private: []string{paths.State, paths.Cache}}
	files.Home, _ = os.UserHomeDir()
	// The folder of a file named with --config is not Belay's.
	if usual, err := (host.Options{}).Paths(); err == nil {
		files.Private = append(files.Private, filepath.Dir(usual.Config))
	}
	if program, err := os.Executable(); err == nil {
		files.Readable = append(files.Readable, program)
	}
	openClaw := install.Named(hook.OpenClaw, files.Home)
	files.Readable = append(files.Readable, openClaw.PluginDir())
	return files
}
