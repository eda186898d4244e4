package config

import (
	"errors"
	"math"
	"strings"

	"github.com/belay/belay/host/internal/rules"
)

func (r *reader) thresholds(at key, t authorityTable) rules.Thresholds {
	return rules.Thresholds{
		MaxRisk:       r.fraction(at.to("max_risk"), t.MaxRisk, 1),
		MinConfidence: r.fraction(at.to("min_confidence"), t.MinConfidence, 0),
		Signals:       r.signalLimits(at.to("max_signals"), "", t.MaxSignals),
	}
}

// signalLimits takes dotted keys quoted or bare. Bare ones arrive as nested tables.
func (r *reader) signalLimits(at key, prefix string, table map[string]any) []rules.SignalLimit {
	var limits []rules.SignalLimit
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

func parseSignalLimit(written string, value any) (rules.SignalLimit, error) {
	limit := rules.SignalLimit{Written: written, Most: math.NaN()}
	switch n := value.(type) {
	case int64:
		limit.Most = float64(n)
	case float64:
		limit.Most = n
	}
	if math.IsNaN(limit.Most) {
		return limit, errors.New("the limit must be a number")
	}

	parts := strings.Split(written, ".")
	switch {
	case len(parts) == 2 && (parts[1] == "score" || parts[1] == "weight"), len(parts) >= 2 && parts[1] == "value":
		limit.Signal, limit.Field, limit.Within = parts[0], parts[1], parts[2:]
		return limit, nil
	default:
		return limit, errors.New("write SIGNAL.score, SIGNAL.weight, SIGNAL.value or SIGNAL.value.FIELD")
	}
}
