package host

import (
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/state"
	"github.com/belay/belay/internal/serving"
)

func init() {
	serving.Of = func(h any) serving.Host { return served{h.(*Host).state, h.(*Host)} }
}

// served is a host as belay serve sees it.
type served struct {
	*state.Store
	host *Host
}

func (v served) Profile(agent string) (serving.Profile, error) {
	s, err := v.host.acquire()
	if err != nil {
		return serving.Profile{}, err
	}
	defer s.release()
	return serving.Profile{Own: s.HasAgent(agent), Provenance: s.Policy(agent).Provenance != rules.ProvenanceOff}, nil
}
