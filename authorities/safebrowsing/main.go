// Safebrowsing asks Google Safe Browsing v5 by hash prefix, so that Google never
// sees the URL.
package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

const (
	prefixBytes = 4
	day         = 24 * 60 * 60
)

var authority = sdk.Authority{
	Describe: sdk.NoSettings(abi.Info{
		Name:    "safebrowsing",
		Version: "1.0.0",
		Methodology: "Hashes the URL's canonical hosts and paths, and sends Google Safe Browsing v5 only the first four bytes " +
			"of each hash. A URL is unsafe if a whole hash is listed for malware, social engineering, unwanted software or a " +
			"harmful application. Canary and frame-only entries are shown but not enforced. Safe means not listed, and is " +
			"cached for as long as Google says. For non-commercial use only.",
		Remote: &abi.Remote{
			Endpoint:          "https://safebrowsing.googleapis.com",
			KeyHeader:         "X-Goog-Api-Key",
			KeyEnv:            "SAFEBROWSING_API_KEY",
			RequestsPerMinute: 300, // Google publishes no limit
		},
	}),
	Check:   check,
	Explain: explain,
}

func init() { sdk.Register(authority) }

func main() {}

func check(call *sdk.Call) (abi.Result, error) {
	ours := map[string]bool{}
	var query []string
	for _, expression := range expressions(call.Target) {
		hash := sha256.Sum256([]byte(expression))
		ours[string(hash[:])] = true
		query = append(query, "hashPrefixes="+sdk.Escape(base64.StdEncoding.EncodeToString(hash[:prefixBytes])))
	}
	slices.Sort(query) // their order would tell which prefix is the whole URL's
	response, err := call.Do(abi.Request{Path: "/v5/hashes:search?" + strings.Join(slices.Compact(query), "&")})
	if err != nil {
		return abi.Result{}, err
	}
	found, err := parseSearch(response)
	if err != nil {
		return abi.Result{}, err
	}
	return judge(found, ours), nil
}

func judge(found search, ours map[string]bool) abi.Result {
	r := abi.Result{Verdict: abi.Safe, Reason: "not listed by Google Safe Browsing", Confidence: 0.8}
	// A TTL of zero would mean the whole day.
	r.TTLSeconds = cmp.Or(int(min(found.cacheSeconds, day)), -1)
	for _, entry := range found.entries {
		// Other URLs' hashes share our prefixes. Only the whole hash counts.
		if !ours[entry.hash] || !entry.understood() {
			continue
		}
		signal := abi.Signal{Name: strings.ToLower(entry.threat), Score: 1, Weight: 1}
		if len(entry.attributes) > 0 {
			signal = abi.Signal{Name: signal.Name, Detail: "not enforced: " + strings.Join(entry.attributes, ", ")}
		} else {
			r.Verdict, r.Risk, r.Confidence = abi.Unsafe, 1, 0.95
			r.Reason = "Google Safe Browsing lists it for " + entry.threat
		}
		if !slices.Contains(r.Signals, signal) {
			r.Signals = append(r.Signals, signal)
		}
	}
	return r
}

func explain(failure abi.Response) abi.Error {
	err := abi.Error{Message: failure.JSON().Get("error", "message").TextOr("")}
	if err.Message == "" && isProtobuf(failure) {
		err.Message = statusMessage(failure.Bytes())
	}
	if failure.Status == 429 {
		err.RetryAfterSeconds = cmp.Or(failure.RetryAfter(), 60)
	}
	return err
}
