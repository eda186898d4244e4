package host

import (
	"slices"
	"strings"

	"github.com/belay/belay/host/internal/pattern"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

const (
	maxSuggestions = 10
	// One stop is an event, not noise.
	minNoise = 2
)

// noise gathers, by host, the stops that an allow pattern would remove.
type noise map[string]*hostNoise

type hostNoise struct {
	stops   counts // by the pattern that would remove them
	suspect bool
}

func (n noise) add(u *weburl.URL, e Event) {
	h := n[u.Host]
	if h == nil {
		h = &hostNoise{stops: counts{}}
		n[u.Host] = h
	}
	unsafe := slices.ContainsFunc(e.Verdicts, func(v Verdict) bool { return v.Verdict == abi.Unsafe })
	// A cloud's credentials are served at a link-local address.
	if unsafe || e.Kind == EventRefused || u.Addr.IsLinkLocalUnicast() {
		h.suspect = true
		return
	}
	origin := u.Scheme + "://" + u.HostPort()
	switch e.Code {
	case CodeDenyList, CodeBlockList, CodeRefused:
		h.suspect = true
	case CodeRestricted:
		// The page is the noise. Its host's other pages for people stay guarded,
		// and a pattern for the root would cover them all.
		if path := strings.TrimSuffix(u.Path, "/"); path != "" {
			h.stops[origin+path]++
		}
	case CodePrivateAddress:
		// With no strike, it was a page that reached for the host, not the agent.
		if e.Strikes > 0 || !u.Private(nil) {
			h.stops[origin]++
		}
	case CodeUnknown, CodeThreshold, CodeUnlisted, CodeProvenance:
		h.stops[origin]++
	}
}

func (n noise) suggestions() []Count {
	all := counts{}
	for _, h := range n {
		for text, stops := range h.stops {
			if _, err := pattern.Parse(text); err == nil && stops >= minNoise && !h.suspect {
				all[text] = stops
			}
		}
	}
	ranked := all.ranked()
	return ranked[:min(len(ranked), maxSuggestions)]
}
