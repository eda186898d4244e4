package sdktest_test

import (
	"fmt"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
	"github.com/belay/belay/sdk/sdktest"
)

func ExampleCheck() {
	authority := sdk.Authority{
		Describe: sdk.NoSettings(abi.Info{Name: "ports", Version: "1.0.0", Methodology: "Only default ports are safe."}),
		Check: func(call *sdk.Call) (abi.Result, error) {
			if call.Target.Port != "" {
				return abi.Result{Verdict: abi.Unknown, Reason: "port " + call.Target.Port}, nil
			}
			return abi.Result{Verdict: abi.Safe}, nil
		},
	}
	result, err := sdktest.Check(authority, "https://example.com:8443/", nil)
	fmt.Println(result.Verdict, result.Reason, err)
	// Output: unknown port 8443 <nil>
}
