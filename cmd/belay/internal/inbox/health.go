package inbox

import (
	"net/http"

	"github.com/belay/belay/host"
)

// showHealth never fails: a failing store is what this page is for.
func showHealth(_ *http.Request, p *page) (any, error) { return p.Health, nil }

func stateOf(a host.AuthorityHealth) chip {
	switch {
	case a.KeyMissing:
		return chip{"key missing", bad}
	case !a.PausedUntil.IsZero():
		return chip{"paused", bad}
	case a.Failures > 0:
		return chip{"failing", warn}
	case a.Endpoint == "":
		return chip{"runs locally", good}
	default:
		return chip{"no failures", good}
	}
}

func failing(c host.ChannelHealth) bool { return c.Error != "" || c.Lost > 0 }
