package config

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// Thresholds hold an authority's safe verdicts to the user's own standard.
type Thresholds struct {
	maxRisk, minConfidence float64
	signals                []signalLimit
}

// A signalLimit caps one number of a signal: its score, its weight, or its
// value or a field within that.
type signalLimit struct {
	written string
	signal  string
	field   string
	within  []string
	most    float64
}

// Crossed says which threshold r crosses, if any. The text holds only numbers
// and the user's own words.
func (t Thresholds) Crossed(r abi.Result) (string, bool) {
	if r.Risk > t.maxRisk {
		return fmt.Sprintf("risk %g is over max_risk %g", r.Risk, t.maxRisk), true
	}
	if r.Confidence < t.minConfidence {
		return fmt.Sprintf("confidence %g is under min_confidence %g", r.Confidence, t.minConfidence), true
	}
	for _, limit := range t.signals {
		for _, s := range r.Signals {
			if !strings.EqualFold(s.Name, limit.signal) {
				continue
			}
			switch n := limit.read(s); {
			case math.IsNaN(n):
				return limit.written + " is not a number", true
			case n > limit.most:
				return fmt.Sprintf("%s is %g, over the limit of %g", limit.written, n, limit.most), true
			}
		}
	}
	return "", false
}

// read returns the limited number. An absent one is under every limit, true
// counts as 1, and anything else that is no number is NaN.
func (l signalLimit) read(s abi.Signal) float64 {
	switch l.field {
	case "score":
		return s.Score
	case "weight":
		return s.Weight
	}
	switch value := s.Value.Get(l.within...); value {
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

func (r *reader) thresholds(at key, t authorityTable) Thresholds {
	return Thresholds{
		maxRisk:       r.fraction(at.to("max_risk"), t.MaxRisk, 1),
		minConfidence: r.fraction(at.to("min_confidence"), t.MinConfidence, 0),
		signals:       r.signalLimits(at.to("max_signals"), "", t.MaxSignals),
	}
}

// signalLimits takes dotted keys quoted or bare. Bare ones arrive as nested tables.
func (r *reader) signalLimits(at key, prefix string, table map[string]any) []signalLimit {
	var limits []signalLimit
	for name, value := range sorted(table) {
		if nested, ok := value.(map[string]any); ok {
			limits = append(limits, r.signalLimits(at.to(name), prefix+name+".", nested)...)
			continue
		}
		limit, err := parseSignalLimit(prefix+name, value)
		if err != nil {
			r.fail(at.to(name), err)
		}
		limits = append(limits, limit)
	}
	return limits
}

func parseSignalLimit(written string, value any) (signalLimit, error) {
	limit := signalLimit{written: written, most: math.NaN()}
	switch n := value.(type) {
	case int64:
		limit.most = float64(n)
	case float64:
		limit.most = n
	}
	if math.IsNaN(limit.most) {
		return limit, errors.New("the limit must be a number")
	}

	parts := strings.Split(written, ".")
	switch {
	case len(parts) == 2 && (parts[1] == "score" || parts[1] == "weight"), len(parts) >= 2 && parts[1] == "value":
		limit.signal, limit.field, limit.within = parts[0], parts[1], parts[2:]
		return limit, nil
	default:
		return limit, errors.New("write SIGNAL.score, SIGNAL.weight, SIGNAL.value or SIGNAL.value.FIELD")
	}
}
