// Package serving gives belay serve what it needs of a host and nobody else does,
// so that this stays out of the public API.
package serving

import "context"

// A Host tells a server when it can take a caller's word for an agent or a run.
type Host interface {
	// Profile describes the policy that an agent's name picks.
	Profile(agent string) (Profile, error)
	// AddOwner notes whom a run's provenance is meant for. The host only keeps
	// the note, for the servers that share its store: a check trusts its caller.
	AddOwner(ctx context.Context, run, owner string) error
	Owners(ctx context.Context, run string) ([]string, error)
}

// A Profile says what an agent's name brings with it.
type Profile struct {
	// Own reports that the name has an [agents.NAME] table.
	Own bool
	// Provenance reports that provenance is on for the agent.
	Provenance bool
}

// Of takes a *host.Host. Package host sets it, since it imports this one.
var Of func(host any) Host
