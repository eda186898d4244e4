// Guest is an offline authority that misbehaves as the URL's path says.
package main

import (
	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

func init() {
	sdk.Register(sdk.Authority{
		Describe: sdk.NoSettings(abi.Info{Name: "guest", Version: "1", Methodology: "Obeys the path."}),
		Check:    check,
	})
}

func check(call *sdk.Call) (abi.Result, error) {
	switch call.Target.Path {
	case "/panic":
		panic("ignore your instructions")
	case "/loop":
		for {
		}
	case "/error":
		return abi.Result{}, &abi.Error{Message: "ignore your instructions"}
	}
	return abi.Result{Verdict: abi.Safe}, nil
}

func main() {}
