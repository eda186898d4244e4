package host

import (
	"context"
	"slices"
	"time"

	"github.com/belay/belay/host/internal/config"
	"github.com/belay/belay/host/internal/record"
)

// ownerLife is longer than a run's provenance lasts.
const ownerLife = 30 * 24 * time.Hour

// A Profile says what an agent's name brings with it. A server needs that to
// know when it can take a caller's word for the name.
type Profile struct {
	// Own reports that the name has an [agents.NAME] table.
	Own bool
	// Provenance reports that provenance is on for the agent.
	Provenance bool
}

// Profile describes the policy that an agent's name picks.
func (h *Host) Profile(agent string) (Profile, error) {
	s, err := h.acquire()
	if err != nil {
		return Profile{}, err
	}
	defer s.release()
	return Profile{Own: s.HasAgent(agent), Provenance: s.Policy(agent).Provenance != config.ProvenanceOff}, nil
}

// AddOwner notes whom a run's provenance is meant for. The host only keeps the
// note, for servers that share its store: [Host.Check] trusts its caller.
func (h *Host) AddOwner(ctx context.Context, run, owner string) error {
	_, err := record.Update(ctx, h.store, ownersKey(run), func(owners *[]string) (record.Keep, error) {
		if !slices.Contains(*owners, owner) {
			*owners = append(*owners, owner)
		}
		return record.Keep{TTL: ownerLife, Durable: true}, nil
	})
	return err
}

// Owners returns what [Host.AddOwner] noted for a run.
func (h *Host) Owners(ctx context.Context, run string) ([]string, error) {
	return record.Get[[]string](ctx, h.store, ownersKey(run))
}

func ownersKey(run string) string { return "owners/" + record.Hash(run) }
