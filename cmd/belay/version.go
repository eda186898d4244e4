package main

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/belay/belay/sdk/abi"
)

// release is set by the linker in a release build.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  needs(0, 0),
		Run: func(*cobra.Command, []string) {
			a.out.Printf("belay %s (plugin protocol %d, %s, %s/%s)\n",
				version(), abi.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}
