// Reputation is the example authority, written once in each language and held to
// the same vectors. It asks an imaginary vendor for a URL's score, and fetches
// the evidence behind a bad one.
package main

import (
	"errors"
	"strings"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

var authority = sdk.Authority{Describe: describe, Check: check, Plan: plan}

func init() { sdk.Register(authority) }

func main() {}

func describe(settings abi.JSON) (abi.Info, error) {
	if limit := settings.Get("max_score"); limit != "" {
		if _, ok := limit.Number(); !ok {
			return abi.Info{}, errors.New("max_score must be a number")
		}
	}
	return abi.Info{
		Name:        "reputation",
		Version:     "1.0.0",
		Methodology: "Login pages are restricted. Any other URL is unsafe if the vendor scores it over max_score.",
		PageTypes:   []string{"login"},
		Remote:      &abi.Remote{Endpoint: "https://vendor.example", KeyHeader: "X-Key", RequestsPerMinute: 60},
	}, sdk.OnlySettings(settings, "max_score")
}

func check(call *sdk.Call) (abi.Result, error) {
	url := call.Target.URL
	if strings.HasPrefix(call.Target.Path, "/login") {
		return abi.Result{Verdict: abi.Restricted, PageType: "login", Reason: url}, nil
	}
	response, err := call.Do(abi.Request{Path: "/v1/score?url=" + sdk.Escape(url), Expect: []int{404}})
	if err != nil {
		return abi.Result{}, err
	}
	if response.Status == 404 {
		return abi.Result{Verdict: abi.Unknown}, nil
	}
	score, ok := response.JSON().Get("score").Number()
	if !ok {
		return abi.Result{}, errors.New("the vendor sent no score")
	}
	if score <= call.Settings.Get("max_score").NumberOr(0.5) {
		signal := abi.Signal{Name: "vendor", Weight: 1, Value: response.JSON()}
		return abi.Result{Verdict: abi.Safe, Risk: score, TTLSeconds: 3600, Signals: []abi.Signal{signal}}, nil
	}

	evidence, err := call.Do(abi.Request{
		Method:  "POST",
		Path:    "/v1/evidence",
		Headers: map[string]string{"X-Idempotency-Key": call.ID},
		Binary:  append([]byte{0xff}, url...), // the vendor's own binary format
	})
	if err != nil {
		return abi.Result{}, err
	}
	signal := abi.Signal{Name: "evidence_bytes", Value: abi.Number(float64(len(evidence.Bytes())))}
	return abi.Result{Verdict: abi.Unsafe, Risk: score, Signals: []abi.Signal{signal}}, nil
}

func plan(call *sdk.Call) (abi.Plan, error) {
	login := abi.Page{Type: "login", URL: "https://" + call.Target.Host + "/login", Verdict: abi.Restricted}
	return abi.Plan{Found: true, Pages: []abi.Page{login}}, nil
}
