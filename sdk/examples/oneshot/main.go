// Oneshot is an authority in the _start form: an ordinary program that the host
// starts afresh for each message. Build it without -buildmode=c-shared:
//
//	GOOS=wasip1 GOARCH=wasm go build -o plugin.wasm .
package main

import (
	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

func main() {
	sdk.Serve(sdk.Authority{
		Describe: sdk.NoSettings(abi.Info{Name: "oneshot", Version: "1.0.0", Methodology: "Only https is safe."}),
		Check: func(call *sdk.Call) (abi.Result, error) {
			if call.Target.Scheme == "https" {
				return abi.Result{Verdict: abi.Safe}, nil
			}
			return abi.Result{Verdict: abi.Unsafe, Reason: "not encrypted"}, nil
		},
	})
}
