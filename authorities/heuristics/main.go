// Command heuristics is the offline authority that flags suspicious sites,
// judging by the URL's text alone.
package main

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/belay/belay/authorities/heuristics/internal/risk"
	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

var authority = sdk.Authority{Describe: describe, Check: check}

func init() { sdk.Register(authority) }

func main() {}

const methodology = "Adds up weighted signals in the URL's text: rules for look-alikes, homographs and other tricks, and a " +
	"logistic regression on the host, path and query. Trained on Phishing.Database, Hannousse and Yahiouche's data, public " +
	"lists of ordinary links and the Chrome UX Report. It never sees the page, so it misses hacked sites and plain names."

// strong is the score from which a flagged URL is unsafe, not just unknown.
const strong = 3

func describe(settings abi.JSON) (abi.Info, error) {
	if err := sdk.OnlySettings(settings, "sensitivity"); err != nil {
		return abi.Info{}, err
	}
	_, err := threshold(settings)
	return abi.Info{Name: "heuristics", Version: "1.0.0", Methodology: methodology}, err
}

// threshold returns the score above which a URL is flagged.
func threshold(settings abi.JSON) (float64, error) {
	sensitivity := settings.Get("sensitivity")
	switch level, _ := sensitivity.Text(); {
	case level == "low":
		return 1.5, nil
	case level == "medium", sensitivity == "":
		return 0, nil
	case level == "high":
		return -1, nil
	case level == "highest":
		return -2, nil
	}
	return 0, errors.New("sensitivity is " + string(sensitivity) + `: use "low", "medium", "high" or "highest"`)
}

// A module has one thread, so its checks can share their buffers.
var evidence risk.Evidence

func check(call *sdk.Call) (abi.Result, error) {
	limit, err := threshold(call.Settings)
	if err != nil {
		return abi.Result{}, err
	}
	if risk.IsLocal(call.Target.Host) {
		return abi.Result{Verdict: abi.Safe, Reason: "a private host is not for this authority to judge"}, nil
	}
	score := risk.Trained().Score(&evidence, &call.Target)
	return result(evidence.Clues, score, limit), nil
}

func result(clues []risk.Clue, score, limit float64) abi.Result {
	r := abi.Result{Risk: squash(score), Confidence: squash(math.Abs(score - limit))}
	if score <= limit {
		// Text can show that a site is bad, but never that it is good.
		r.Verdict, r.Reason, r.Confidence = abi.Safe, "too little in the URL looks like phishing", min(r.Confidence, 0.9)
	} else {
		slices.SortStableFunc(clues, mostTellingFirst)
		r.Verdict, r.Reason = abi.Unknown, reason(clues)
	}
	if score >= strong {
		r.Verdict = abi.Unsafe
	}
	r.Signals = signals(clues)
	return r
}

// squash maps a score to between 0 and 1, where 0.5 stands for zero.
func squash(score float64) float64 { return round(1 / (1 + math.Exp(-score))) }

func round(x float64) float64 { return math.Floor(100*x+0.5) / 100 }

func signals(clues []risk.Clue) []abi.Signal {
	list := make([]abi.Signal, 0, len(clues))
	for _, clue := range clues {
		s := abi.Signal{Name: clue.Name, Weight: round(clue.Weight)}
		if clue.Text != "" {
			s.Value = abi.Quote(clue.Text)
		}
		list = append(list, s)
	}
	return list
}

// mostTellingFirst puts rules before weights, because a person can check them.
func mostTellingFirst(a, b risk.Clue) int {
	return cmp.Or(cmp.Compare(b.Decides, a.Decides), cmp.Compare(b.Weight, a.Weight))
}

// reason puts the first few clues into words.
func reason(clues []risk.Clue) string {
	var parts []string
	for i, clue := range clues[:min(len(clues), 3)] {
		if clue.Says == "" || i > 0 && clue.Decides == 0 && clue.Weight < 1 {
			continue
		}
		part := clue.Says
		if clue.Text != "" {
			part += " (" + clue.Text + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}
