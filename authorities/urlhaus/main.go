// Urlhaus asks abuse.ch's URLhaus whether a URL is known to spread malware.
package main

import (
	"cmp"
	"errors"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

// hour bounds a safe verdict, since URLhaus adds URLs by the minute.
const hour = 60 * 60

var authority = sdk.Authority{
	Describe: sdk.NoSettings(abi.Info{
		Name:    "urlhaus",
		Version: "1.0.0",
		Methodology: "Looks the exact URL up in abuse.ch's URLhaus, a list of malware downloads. A listed URL is unsafe, " +
			"online or not. Any other is safe with a confidence of 0.5, for an hour: URLhaus does not list phishing, and " +
			"absence from it proves little. Use it beside another authority.",
		Remote: &abi.Remote{
			Endpoint:          "https://urlhaus-api.abuse.ch",
			KeyHeader:         "Auth-Key",
			KeyEnv:            "URLHAUS_AUTH_KEY",
			RequestsPerMinute: 60, // the terms say only "fair use"
		},
	}),
	Check:   check,
	Explain: explain,
}

func init() { sdk.Register(authority) }

func main() {}

func check(call *sdk.Call) (abi.Result, error) {
	response, err := call.Do(abi.Request{
		Method:  "POST",
		Path:    "/v1/url/",
		Headers: map[string]string{"Content-Type": "application/x-www-form-urlencoded"},
		Body:    "url=" + sdk.Escape(call.Target.URL),
	})
	if err != nil {
		return abi.Result{}, err
	}
	body := response.JSON()
	switch status := body.Get("query_status").TextOr(""); status {
	case "ok": // the query found something: this is the bad news
		return listed(body), nil
	case "no_results":
		return abi.Result{Verdict: abi.Safe, Reason: "not listed by URLhaus", Confidence: 0.5, TTLSeconds: hour}, nil
	case "":
		return abi.Result{}, errors.New("the answer from URLhaus is not a look-up")
	default:
		return abi.Result{}, &abi.Error{Message: "URLhaus answered " + status, URLOnly: status == "invalid_url"}
	}
}

func listed(entry abi.JSON) abi.Result {
	r := abi.Result{
		Verdict: abi.Unsafe, Risk: 1, Confidence: 0.95,
		Reason: "URLhaus lists it for " + entry.Get("threat").TextOr("malware"),
	}
	for _, name := range []string{"threat", "url_status", "tags", "date_added", "urlhaus_reference"} {
		if value := entry.Get(name); value != "" {
			r.Signals = append(r.Signals, abi.Signal{Name: name, Value: value})
		}
	}
	return r
}

func explain(failure abi.Response) abi.Error {
	body := failure.JSON()
	status := body.Get("query_status").TextOr(body.Get("error").TextOr(""))
	err := abi.Error{Message: status, URLOnly: status == "invalid_url"}
	if failure.Status == 429 {
		err.RetryAfterSeconds = cmp.Or(failure.RetryAfter(), 60)
	}
	return err
}
