// Kovrex asks Kovrex's url-safety agent, which weighs several threat feeds.
package main

import (
	"unicode/utf8"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

// maxURL is the vendor's limit, in characters.
const maxURL = 4000

var authority = sdk.Authority{
	Describe: sdk.NoSettings(abi.Info{
		Name:    "kovrex",
		Version: "1.0.0",
		Methodology: "Asks Kovrex's url-safety agent, which weighs VirusTotal, PhishTank, IPQualityScore, domain age, TLS and " +
			"other sources, and passes on each signal with its weight. Only the verdict SAFE is safe, whatever the risk score. " +
			"Kovrex may submit an unseen URL to VirusTotal, and may visit it. A test key gives synthetic verdicts.",
		Remote: &abi.Remote{
			Endpoint:          "https://gateway.kovrex.ai",
			KeyHeader:         "Authorization",
			KeyPrefix:         "Bearer ",
			KeyEnv:            "KOVREX_API_KEY",
			RequestsPerMinute: 50,
			TimeoutSeconds:    10,
		},
	}),
	Check:   check,
	Explain: explain,
}

func init() { sdk.Register(authority) }

func main() {}

func check(call *sdk.Call) (abi.Result, error) {
	if utf8.RuneCountInString(call.Target.URL) > maxURL {
		return abi.Result{}, &abi.Error{Message: "Kovrex takes URLs of at most 4000 characters", URLOnly: true}
	}
	headers := map[string]string{"Content-Type": "application/json", "Accept": "application/json"}
	if call.ID != "" {
		headers["X-Idempotency-Key"] = call.ID
	}
	response, err := call.Do(abi.Request{
		Method:  "POST",
		Path:    "/v1/call/url-safety",
		Headers: headers,
		Body: string(abi.Object(map[string]abi.JSON{
			"url":               abi.Quote(call.Target.URL),
			"context":           abi.Quote(vendorContext(call.Target.Action)),
			"include_sources":   abi.Bool(true),
			"include_rationale": abi.Bool(true),
		})),
	})
	if err != nil {
		return abi.Result{}, err
	}
	return result(response.JSON())
}

// vendorContext maps Belay's actions onto the three that the vendor knows.
func vendorContext(action string) string {
	switch action {
	case "browse":
		return "browse"
	case "click", "email_link":
		return "click"
	}
	return "fetch"
}
