package audit

import (
	"slices"
	"strings"

	"github.com/belay/belay/host/internal/pattern"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

const (
	maxSuggestions = 10
	// A single stop is no reason to change a policy.
	minStops = 2
)

// hostStops are the stops on one host, by the allow pattern that would remove them.
type hostStops struct {
	byPattern Counts
	suspect   bool
}

// noteHost takes in a stop or a refusal.
func (s *Summary) noteHost(e *event) {
	u, err := weburl.Parse(e.URL)
	if err != nil {
		return
	}
	if s.hosts == nil {
		s.hosts = map[string]*hostStops{}
	}
	if s.hosts[u.Host] == nil {
		s.hosts[u.Host] = &hostStops{}
	}
	s.hosts[u.Host].add(u, e)
}

func (h *hostStops) add(u *weburl.URL, e *event) {
	unsafe := slices.ContainsFunc(e.Verdicts, func(v verdict) bool { return v.Verdict == abi.Unsafe })
	// A cloud's credentials are served at a link-local address.
	if unsafe || e.Code == rules.Unsafe || e.Kind == rules.StatusRefused || u.Addr.IsLinkLocalUnicast() {
		h.suspect = true
		return
	}
	switch e.Code {
	case rules.DenyList, rules.BlockList, rules.Refused:
		h.suspect = true
	case rules.Restricted:
		// The host's other pages for people stay guarded, and a pattern for the
		// root would cover them all.
		if path := strings.TrimSuffix(u.Path, "/"); path != "" {
			h.byPattern.add(u.Origin() + path)
		}
	case rules.PrivateAddress:
		// With no strike, it was a page that reached for the host, not the agent.
		if e.Strikes > 0 || !u.Private(nil) {
			h.byPattern.add(u.Origin())
		}
	case rules.Unknown, rules.Threshold, rules.Unlisted, rules.Provenance:
		h.byPattern.add(u.Origin())
	}
}

// Suggestions returns the allow patterns that would remove the most stops. A host
// that was ever unsafe, listed or refused is never among them.
func (s *Summary) Suggestions() []Count {
	all := Counts{}
	for _, h := range s.hosts {
		for text, stops := range h.byPattern {
			if _, err := pattern.Parse(text); err == nil && stops >= minStops && !h.suspect {
				all[text] = stops
			}
		}
	}
	ranked := all.Ranked()
	return ranked[:min(len(ranked), maxSuggestions)]
}
