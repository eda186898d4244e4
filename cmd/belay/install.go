package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/hook"
	"github.com/belay/belay/cmd/belay/internal/install"
	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/cmd/belay/internal/tomledit"
)

func (a *app) installCommand() *cobra.Command {
	var wait time.Duration
	cmd := &cobra.Command{
		Use:   "install [HARNESS...]",
		Short: "Put Belay in front of the agents on this machine",
		Long: "Add Belay's hook to the settings of each harness that is named, or else of each that is found.\n\n" +
			"The harnesses are " + strings.Join(hook.Harnesses(), ", ") + ".",
		ValidArgs: hook.Harnesses(),
	}
	dryRun := dryRunFlag(cmd)
	localhost := cmd.Flags().Bool("localhost", false, "put this machine on the allow list, for development servers (default: ask)")
	cmd.Flags().Var(durationFlag{&wait}, "wait", "have the hook wait up to this long for a person's answer")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		harnesses, err := chosenHarnesses(args)
		if err != nil {
			return err
		}
		command, err := a.hookCall(wait)
		if err != nil {
			return err
		}
		if err := a.prepare(cmd.Context(), *dryRun); err != nil {
			return fmt.Errorf("%w\nnothing was installed", err)
		}
		err = a.changeEach(harnesses, *dryRun, "installed", func(h install.Harness) (install.Plan, error) { return h.Install(command) })
		codes := slices.ContainsFunc(harnesses, func(h install.Harness) bool { return h.Codes })
		if *localhost || codes && !cmd.Flags().Changed("localhost") {
			err = errors.Join(err, a.offerLocalhost(*localhost, *dryRun))
		}
		return err
	}
	return cmd
}

func dryRunFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("dry-run", false, "show the changes, and make none")
}

// chosenHarnesses returns those that are named, or else those that are found.
func chosenHarnesses(names []string) (chosen []install.Harness, err error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if name, err = harnessNamed(name); err != nil {
			return nil, err
		}
		chosen = append(chosen, install.Named(name, home))
	}
	if len(names) == 0 {
		chosen = slices.DeleteFunc(install.Harnesses(home), func(h install.Harness) bool { return !h.Found() })
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no harness has settings in %s; name one of %s", home, strings.Join(hook.Harnesses(), ", "))
	}
	return chosen, nil
}

// hookCall spells out where the rules are. A harness has its own environment, and a
// hook that missed them would go by the defaults.
func (a *app) hookCall(wait time.Duration) (c install.Command, err error) {
	c.Wait = wait
	if c.Program, err = lastingPath(); err != nil {
		return c, err
	}
	for _, name := range []string{"BELAY_HOME", "BELAY_CACHE", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		if dir := os.Getenv(name); dir != "" {
			if dir, err = filepath.Abs(dir); err != nil {
				return c, err
			}
			c.Flags = append(c.Flags, "--env", name+"="+dir)
		}
	}
	if serverURL() != "" {
		c.Flags = append(c.Flags, "--env", "BELAY_SERVER="+serverURL())
	}
	paths, err := a.options.Paths()
	if a.options.ConfigFile != "" {
		c.Flags = append(c.Flags, "--config", paths.Config)
	}
	return c, err
}

// lastingPath prefers this program's name on the PATH, which is often a link that
// outlives an upgrade.
func lastingPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if linked, err := exec.LookPath("belay"); err == nil && sameFile(linked, self) {
		return filepath.Abs(linked)
	}
	if strings.Contains(self, "go-build") {
		return "", errors.New("go run deletes its program, so a hook could not call it; use go install ./cmd/belay first")
	}
	if !strings.Contains(strings.ToLower(filepath.Base(self)), "belay") {
		return "", errors.New("this program's file must have belay in its name, by which its hooks are found again")
	}
	return self, nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// prepare compiles the modules, and so keeps a broken configuration from being
// put in front of every tool call.
func (a *app) prepare(ctx context.Context, dryRun bool) error {
	if serverURL() != "" {
		a.out.Printf("The hook asks the server, so start the harness with BELAY_AGENT_TOKEN set.\n")
	} else if dryRun {
		return nil
	}
	_, err := a.guard(ctx)
	a.status.Clear()
	return err
}

// changeEach carries on after a harness that fails.
func (a *app) changeEach(harnesses []install.Harness, dryRun bool, done string, plan func(install.Harness) (install.Plan, error)) error {
	var errs []error
	for _, h := range harnesses {
		p, err := plan(h)
		if err == nil && !dryRun {
			err = p.Apply()
		}
		switch title := term.Bold.Of(h.Title); {
		case err != nil:
			errs = append(errs, fmt.Errorf("%s: %w", h.Title, err))
			continue
		case len(p.Changes) == 0:
			a.out.Printf("%s: already %s\n", title, done)
		case dryRun:
			a.out.Printf("%s: would be %s\n", title, done)
		default:
			a.out.Printf("%s: %s. %s\n", title, done, p.Next)
		}
		a.printChanges(p, dryRun)
	}
	return errors.Join(errs...)
}

func (a *app) printChanges(p install.Plan, inFull bool) {
	for _, c := range p.Changes {
		if c.New == nil {
			a.out.Printf("  remove %s\n", c.Path)
			continue
		}
		a.out.Printf("  write  %s\n", c.Path)
		if inFull && !c.Copy {
			a.printDiff(c.Old, c.New)
		}
	}
	if p.ByHand != "" {
		a.out.Printf("  %s\n", term.Yellow.Of(p.ByHand))
	}
}

func (a *app) printDiff(before, after []byte) {
	_, hunks, _ := strings.Cut(string(diff.Diff("old", before, "new", after)), "+++ new\n")
	a.out.Lines("    ", strings.NewReplacer("\r", "", "\t", "    ").Replace(strings.TrimSuffix(hunks, "\n")))
}

// offerLocalhost spares a coding agent a stop at each page of its own server.
func (a *app) offerLocalhost(agreed, dryRun bool) error {
	paths, err := a.options.Paths()
	if err != nil || serverURL() != "" {
		return err
	}
	_, err = tomledit.EditFile(paths.Config, func(doc *tomledit.Document) error {
		if allowed, _ := doc.Get("allow").([]any); slices.Contains(allowed, "localhost") {
			return nil
		}
		if !agreed && (dryRun || !a.confirm("Let agents open servers on this machine without asking?")) {
			a.out.Printf("Servers on this machine are flagged as private. To allow them: belay install --localhost\n")
			return nil
		}
		if dryRun {
			a.out.Printf("Would allow localhost, 127.0.0.1 and [::1] in %s\n", paths.Config)
			return nil
		}
		a.out.Printf("Allowing localhost, 127.0.0.1 and [::1] in %s\n", paths.Config)
		return errors.Join(doc.Append("localhost", "allow"), doc.Append("127.0.0.1", "allow"), doc.Append("[::1]", "allow"))
	})
	return err
}

// confirm takes no for an answer where nobody is there to give one.
func (a *app) confirm(question string) bool {
	if !a.out.IsTerminal() || !term.NewWriter(os.Stdin).IsTerminal() {
		return false
	}
	a.out.Printf("%s [y/N] ", question)
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
}
