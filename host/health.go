package host

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/belay/belay/host/internal/authority"
	"github.com/belay/belay/sdk/abi"
)

// Health is the state of a host's parts. It holds no secret.
type Health struct {
	// Mode is "enforce" or "observe", for agents without a mode of their own.
	Mode string `json:"mode"`
	// Store is "sqlite", "memory", "redis", or "custom" for [Options.Store].
	Store string `json:"store"`
	// StoreError says why the store cannot be written, if it cannot.
	StoreError string `json:"store_error,omitempty"`
	// ReloadError says why the latest reload failed, if it did.
	ReloadError string            `json:"reload_error,omitempty"`
	Authorities []AuthorityHealth `json:"authorities"`
	// Channels are the [notify] tables.
	Channels []ChannelHealth `json:"channels"`
}

// AuthorityHealth describes one authority that is switched on.
type AuthorityHealth struct {
	// Name is the name of its table in the configuration.
	Name string `json:"name"`
	// Module is a bundled name or a path, and Digest its SHA-256.
	Module string `json:"module"`
	Digest string `json:"digest"`
	// Pin is the digest in the configuration, if there is one. It differs from
	// Digest only where an upgrade of Belay has changed a bundled module.
	Pin string `json:"pin,omitempty"`
	// Info is what the module says of itself.
	Info abi.Info `json:"info"`

	// Endpoint is empty for an offline authority.
	Endpoint   string `json:"endpoint,omitempty"`
	KeyMissing bool   `json:"key_missing"`
	CallsToday int    `json:"calls_today"`

	// Failures counts those in a row. PausedUntil is set while the breaker is
	// open or the vendor has asked for a wait, and Cause then says why.
	Failures    int       `json:"failures"`
	PausedUntil time.Time `json:"paused_until,omitzero"`
	Cause       string    `json:"cause,omitempty"`
}

// Health tries the store and reports on each authority. It calls no vendor.
func (h *Host) Health(ctx context.Context) (Health, error) {
	s, err := h.acquire()
	if err != nil {
		return Health{}, err
	}
	defer s.release()

	health := Health{Mode: "enforce", Store: h.storeKind(s), Authorities: []AuthorityHealth{}}
	if s.Policy("").Observe {
		health.Mode = "observe"
	}
	h.mu.RLock()
	if h.reloadErr != nil {
		health.ReloadError = h.reloadErr.Error()
	}
	h.mu.RUnlock()

	storeErr := h.state.Probe(ctx)
	for i, a := range s.authorities {
		report := AuthorityHealth{Name: s.Authorities[i].Name, Module: s.Authorities[i].Module, Pin: s.Authorities[i].SHA256, Info: a.Info()}
		if wasm, ok := a.(*authority.Wasm); ok {
			state, err := wasm.Health(ctx)
			storeErr = cmp.Or(storeErr, err)
			report.Digest, report.Endpoint, report.KeyMissing = wasm.Digest(), state.Endpoint, state.NeedsKey && !state.HasKey
			report.CallsToday, report.Failures, report.PausedUntil, report.Cause = state.CallsToday, state.Failures, state.PausedUntil, state.Cause
		}
		health.Authorities = append(health.Authorities, report)
	}
	health.Channels, err = s.channelHealth(ctx)
	if storeErr = cmp.Or(storeErr, err); storeErr != nil {
		health.StoreError = storeErr.Error()
	}
	return health, nil
}

// storeKind leaves out the rest of a Redis URL, which may hold a password.
func (h *Host) storeKind(s *setup) string {
	switch {
	case h.opts.Store != nil:
		return "custom"
	case strings.Contains(s.Store, "://"):
		return "redis"
	default:
		return s.Store
	}
}
