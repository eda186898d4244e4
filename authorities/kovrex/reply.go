package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// minute is the wait, in seconds, that clears the agent's own rate limit.
const minute = 60

func result(body abi.JSON) (abi.Result, error) {
	// The gateway's pages disagree on whether an answer is wrapped in "data".
	answer := body
	if body.Get("verdict") == "" {
		answer = cmp.Or(body.Get("data"), body)
	}
	if err := cmp.Or(objection(body), objection(answer)); err != nil {
		return abi.Result{}, err
	}
	said, ok := answer.Get("verdict").Text()
	if !ok {
		return abi.Result{}, errors.New("the answer from Kovrex holds no verdict")
	}
	r := abi.Result{
		Verdict:    verdict(said),
		Reason:     join("Kovrex says "+said, answer.Get("verdict_reason").TextOr(""), answer.Get("recommendation").TextOr("")),
		Risk:       fraction(answer.Get("risk_score")),
		Confidence: fraction(answer.Get("confidence")),
	}
	for s := range answer.Get("signals").Elements() {
		r.Signals = append(r.Signals, signal(s))
	}
	return r, nil
}

// verdict ignores the risk score: an UNKNOWN can score lower than a SAFE.
func verdict(said string) abi.Verdict {
	switch said {
	case "SAFE":
		return abi.Safe
	case "SUSPICIOUS", "MALICIOUS", "UNSAFE":
		return abi.Unsafe
	}
	return abi.Unknown
}

func signal(s abi.JSON) abi.Signal {
	status := s.Get("status").TextOr("ok")
	if status != "ok" && status != "skipped" {
		status = "error"
	}
	return abi.Signal{
		Name:   s.Get("signal").TextOr("unnamed"),
		Status: status,
		Score:  fraction(s.Get("score")),
		Weight: s.Get("weight").NumberOr(0),
		Value:  s.Get("value"),
		Detail: join(s.Get("error_type").TextOr(""), s.Get("error").TextOr("")),
	}
}

// objection finds a refusal or an error in a 200, and returns nil if there is none.
func objection(answer abi.JSON) *abi.Error {
	if refused := answer.Get("refused"); refused != "" && refused != "false" {
		code := answer.Get("refusal_code").TextOr("")
		err := &abi.Error{Message: join("Kovrex refused", code, answer.Get("refusal_reason").TextOr(""), answer.Get("details").TextOr(""))}
		if code == "RATE_LIMITED" {
			err.RetryAfterSeconds = wait(answer, 0)
		} else {
			err.URLOnly = true
		}
		return err
	}
	if problem := answer.Get("error"); problem != "" && problem != "false" && problem != `""` {
		return &abi.Error{Message: join("Kovrex failed", errorText(answer))}
	}
	return nil
}

func explain(failure abi.Response) abi.Error {
	body := failure.JSON()
	err := abi.Error{Message: errorText(body), URLOnly: failure.Status == 400}
	if failure.Status == 429 {
		err.RetryAfterSeconds = wait(body, failure.RetryAfter())
	}
	return err
}

func errorText(body abi.JSON) string {
	details := body.Get("details")
	return join(body.Get("error").TextOr(""), body.Get("limit_type").TextOr(""), body.Get("message").TextOr(""),
		details.TextOr(""), details.Get("field").TextOr(""), details.Get("issue").TextOr(""))
}

// wait prefers the body, which is where Kovrex documents it.
func wait(body abi.JSON, header float64) float64 {
	return cmp.Or(max(0, body.Get("retry_after").NumberOr(0)), header, minute)
}

func fraction(j abi.JSON) float64 { return min(max(j.NumberOr(0), 0), 1) }

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}
