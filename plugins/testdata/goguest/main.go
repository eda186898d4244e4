//go:build wasip1

// Command goguest is a Go guest for the tests. It tries what its target's path
// names, and gives what it saw as its reason.
package main

import (
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

func init() { sdk.Register(sdk.Authority{Describe: describe, Check: check}) }

func main() {}

func describe(abi.JSON) (abi.Info, error) {
	return abi.Info{Name: "goguest", Version: "1", Methodology: "none"}, nil
}

func check(call *sdk.Call) (abi.Result, error) {
	return abi.Result{Verdict: abi.Safe, Reason: try(call.Target.Path)}, nil
}

func try(what string) string {
	switch what {
	case "/sleep":
		start := time.Now()
		time.Sleep(time.Hour)
		return time.Since(start).Round(time.Hour).String()
	case "/file":
		_, err := os.ReadDir("/")
		return outcome(err)
	case "/environment":
		return fmt.Sprint(os.Environ())
	case "/socket":
		_, _, err := syscall.Accept(3)
		return outcome(err)
	case "/panic":
		panic("on purpose")
	case "/recurse":
		return try(what) + "."
	case "/hoard":
		for {
			what += what
		}
	}
	return what
}

func outcome(err error) string {
	if err != nil {
		return "refused"
	}
	return "granted"
}
