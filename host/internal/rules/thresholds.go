package rules

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// Thresholds hold an authority's safe verdicts to the user's own standard.
type Thresholds struct {
	MaxRisk, MinConfidence float64
	Signals                []SignalLimit
}

// A SignalLimit caps one number of a signal.
type SignalLimit struct {
	// Written is the limit's name in the configuration.
	Written string
	// Field is "score", "weight" or "value". Within leads into a value.
	Signal, Field string
	Within        []string
	Most          float64
}

// crossed says which threshold r crosses, or nothing. The text holds only
// numbers and the user's own words.
func (t *Thresholds) crossed(r *abi.Result) string {
	if r.Risk > t.MaxRisk {
		return fmt.Sprintf("risk %g is over max_risk %g", r.Risk, t.MaxRisk)
	}
	if r.Confidence < t.MinConfidence {
		return fmt.Sprintf("confidence %g is under min_confidence %g", r.Confidence, t.MinConfidence)
	}
	for _, limit := range t.Signals {
		for _, s := range r.Signals {
			if !strings.EqualFold(s.Name, limit.Signal) {
				continue
			}
			switch n := limit.read(s); {
			case math.IsNaN(n):
				return limit.Written + " is not a number"
			case n > limit.Most:
				return fmt.Sprintf("%s is %g, over the limit of %g", limit.Written, n, limit.Most)
			}
		}
	}
	return ""
}

// read returns the limited number. An absent one is under every limit, true
// counts as 1, and anything else that is no number is NaN.
func (l SignalLimit) read(s abi.Signal) float64 {
	switch l.Field {
	case "score":
		return s.Score
	case "weight":
		return s.Weight
	}
	switch value := s.Value.Get(l.Within...); value {
	case "", "null":
		return math.Inf(-1)
	case "false":
		return 0
	case "true":
		return 1
	default:
		n, err := strconv.ParseFloat(strings.Trim(string(value), `"`), 64)
		if err != nil {
			return math.NaN()
		}
		return n
	}
}
