// Virustotal looks a URL up in VirusTotal's past scans. It never submits one,
// because a submitted URL is visited and shared.
package main

import (
	"cmp"
	"encoding/base64"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

const day = 24 * 60 * 60

var authority = sdk.Authority{Describe: describe, Check: check, Explain: explain}

func init() { sdk.Register(authority) }

func main() {}

type settings struct{ minEngines, maxAgeDays int }

func readSettings(raw abi.JSON) (s settings, err error) {
	// One engine in ninety objects to youtube.com.
	if s.minEngines, err = wholeNumber(raw, "min_engines", 2); err != nil {
		return s, err
	}
	if s.maxAgeDays, err = wholeNumber(raw, "max_age_days", 30); err != nil {
		return s, err
	}
	return s, sdk.OnlySettings(raw, "min_engines", "max_age_days")
}

func wholeNumber(raw abi.JSON, name string, fallback int) (int, error) {
	value := raw.Get(name)
	if value == "" {
		return fallback, nil
	}
	n := value.NumberOr(0)
	if n < 1 || n > 10000 || n != math.Trunc(n) {
		return 0, errors.New("setting " + name + " is " + string(value) + ": it must be a whole number from 1 to 10000")
	}
	return int(n), nil
}

func describe(raw abi.JSON) (abi.Info, error) {
	s, err := readSettings(raw)
	return abi.Info{
		Name:    "virustotal",
		Version: "1.0.0",
		Methodology: "Reads VirusTotal's latest scan of the exact URL, and never submits one. Unsafe if at least " +
			strconv.Itoa(s.minEngines) + " engines (min_engines) call it malicious. Otherwise unknown if as many call it " +
			"suspicious, if it was never scanned, or if the scan is over " + strconv.Itoa(s.maxAgeDays) + " days old " +
			"(max_age_days). Most deep links were never scanned. The free key is for non-commercial use only.",
		Remote: &abi.Remote{
			Endpoint:          "https://www.virustotal.com",
			KeyHeader:         "X-Apikey",
			KeyEnv:            "VIRUSTOTAL_API_KEY",
			RequestsPerMinute: 4,
		},
	}, err
}

func check(call *sdk.Call) (abi.Result, error) {
	s, err := readSettings(call.Settings)
	if err != nil {
		return abi.Result{}, err
	}
	response, err := call.Do(abi.Request{
		Path:    "/api/v3/urls/" + base64.RawURLEncoding.EncodeToString([]byte(call.Target.URL)),
		Headers: map[string]string{"Accept": "application/json"},
		Expect:  []int{404},
	})
	if err != nil {
		return abi.Result{}, err
	}
	if response.Status == 404 {
		return abi.Result{Verdict: abi.Unknown, Reason: "VirusTotal has never seen this URL"}, nil
	}
	report := response.JSON().Get("data", "attributes")
	if report == "" {
		return abi.Result{}, errors.New("the answer from VirusTotal is not a URL report")
	}
	return s.judge(report, call.Time), nil
}

func (s settings) judge(report abi.JSON, now int64) abi.Result {
	stats := report.Get("last_analysis_stats")
	count := func(category string) int { return int(min(max(stats.Get(category).NumberOr(0), 0), 1e6)) }
	malicious, suspicious := count("malicious"), count("suspicious")
	engines := malicious + suspicious + count("harmless") + count("undetected")
	if engines == 0 || stats.Get("malicious").NumberOr(-1) < 0 {
		return abi.Result{Verdict: abi.Unknown, Reason: "VirusTotal has no finished scan of this URL"}
	}
	share := func(n int) float64 { return math.Round(1000*float64(n)/float64(engines)) / 1000 }
	tally := func(n int, word string) string {
		return strconv.Itoa(n) + " of " + strconv.Itoa(engines) + " VirusTotal engines call it " + word
	}
	ageDays := (float64(now) - report.Get("last_analysis_date").NumberOr(0)) / day
	r := abi.Result{
		Verdict: abi.Safe, Reason: tally(malicious, "malicious"), Risk: share(malicious), Confidence: 0.9,
		Signals: []abi.Signal{
			{Name: "malicious", Value: abi.Number(float64(malicious)), Score: share(malicious), Weight: 1},
			{Name: "suspicious", Value: abi.Number(float64(suspicious)), Score: share(suspicious)},
			{Name: "engines", Value: abi.Number(float64(engines))},
			{Name: "age_days", Value: abi.Number(math.Floor(max(ageDays, 0)))},
		},
	}
	switch {
	case malicious >= s.minEngines: // age is no excuse
		r.Verdict = abi.Unsafe
	case now == 0 || ageDays > float64(s.maxAgeDays):
		r.Verdict, r.Confidence = abi.Unknown, 0
		r.Reason = "VirusTotal has no scan from the last " + strconv.Itoa(s.maxAgeDays) + " days"
	case suspicious >= s.minEngines:
		r.Verdict, r.Confidence, r.Reason = abi.Unknown, 0, tally(suspicious, "suspicious")
	}
	return r
}

func explain(failure abi.Response) abi.Error {
	problem := failure.JSON().Get("error")
	err := abi.Error{Message: strings.Trim(problem.Get("code").TextOr("")+": "+problem.Get("message").TextOr(""), ": ")}
	switch failure.Status {
	case 400, 414:
		err.URLOnly = true
	case 429: // one code serves the minute's, the day's and the month's quota
		err.RetryAfterSeconds = cmp.Or(failure.RetryAfter(), 60)
	}
	return err
}
