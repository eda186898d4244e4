// Command belay checks a URL before an agent opens it.
//
// It exits with 0 to allow, 3 to block, 4 when a person must decide, and 2 for
// a wrong call or a bad configuration.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"
)

// An exitCode ends the program without a message.
type exitCode int

const (
	exitError exitCode = 2
	exitBlock exitCode = 3
	exitAsk   exitCode = 4
)

func (c exitCode) Error() string { return "exit code " + strconv.Itoa(int(c)) }

func main() { os.Exit(run()) }

func run() int {
	// The first signal ends the work in good order, and the second at once.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	a := newApp()
	err := a.rootCommand().ExecuteContext(ctx)
	a.close()
	if a.out.Err() != nil {
		err = a.out.Err()
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if err != nil {
		a.warn(err)
		return int(exitError)
	}
	return 0
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "belay",
		Short:         "A safety belt for AI agents that browse",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().StringVar(&a.options.ConfigFile, "config", "", "read this `file` in place of belay.toml")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return errors.New(err.Error() + "; see " + cmd.CommandPath() + " --help")
	})

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Check URLs:",
		a.checkCommand(),
		a.planCommand(),
		a.seenCommand(),
		a.hookCommand(),
		a.mcpCommand(),
	)
	group("Answer requests:",
		a.approvalsCommand(),
		a.approveCommand(),
		a.denyCommand(),
		a.revokeCommand(),
	)
	group("Look back:",
		a.logCommand(),
		a.reportCommand(),
	)
	group("Guard a fleet:",
		a.serveCommand(),
		a.onThisMachine(a.tokenCommand()),
	)
	group("Set up:",
		a.installCommand(),
		a.uninstallCommand(),
		a.doctorCommand(),
		a.onThisMachine(a.initCommand()),
		a.listsCommand(),
		a.pluginCommand(),
		a.notifyCommand(),
	)
	root.AddCommand(a.versionCommand())
	return root
}
