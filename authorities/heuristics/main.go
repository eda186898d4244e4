// Command heuristics is the offline authority that flags suspicious sites,
// judging by the URL's text alone.
package main

import (
	"strings"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

func init() { sdk.Register(sdk.Authority{Describe: describe, Check: check}) }

func main() {}

func describe(abi.JSON) (abi.Info, error) {
	return abi.Info{
		Name:        "heuristics",
		Version:     "0.1.0",
		Methodology: "Flags userinfo that poses as a host, names that mix scripts, and a few look-alikes.",
	}, nil
}

func check(call *sdk.Call) (abi.Result, error) {
	t := &call.Target
	name, _, _ := strings.Cut(t.Site, ".")
	switch {
	case strings.Contains(t.Userinfo, "."):
		return unsafe("userinfo", "the text before @ poses as the host"), nil
	case mixesScripts(t.UnicodeHost):
		return unsafe("mixed_scripts", "the name mixes Latin letters with others that look the same"), nil
	case isLookalike(name):
		return unsafe("lookalike", "the name imitates a well-known brand"), nil
	}
	return abi.Result{Verdict: abi.Safe, Reason: "nothing in the URL looks suspicious"}, nil
}

func unsafe(signal, reason string) abi.Result {
	return abi.Result{Verdict: abi.Unsafe, Risk: 0.9, Reason: reason, Signals: []abi.Signal{{Name: signal, Score: 1, Weight: 1}}}
}

func mixesScripts(host string) bool {
	for label := range strings.SplitSeq(host, ".") {
		if strings.ContainsAny(label, "аеорсхіο") && strings.ContainsAny(label, "abcdefghijklmnopqrstuvwxyz") {
			return true
		}
	}
	return false
}

func isLookalike(name string) bool {
	read := strings.NewReplacer("0", "o", "1", "l", "rn", "m").Replace(name)
	return read != name && strings.Contains(" paypal google microsoft apple amazon github ", " "+read+" ")
}
