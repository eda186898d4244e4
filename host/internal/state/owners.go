package state

import (
	"context"
	"time"

	"github.com/belay/belay/host/internal/record"
)

// ownerLife is longer than a run's provenance lasts.
const ownerLife = 30 * 24 * time.Hour

// AddOwner notes whom a run's provenance is meant for.
func (s *Store) AddOwner(ctx context.Context, run, owner string) error {
	_, err := record.Update(ctx, s.store, ownersKey(run), func(owners *[]string) (record.Keep, error) {
		*owners = appendNew(*owners, owner)
		return record.Keep{TTL: ownerLife, Durable: true}, nil
	})
	return err
}

// Owners returns what [Store.AddOwner] noted for a run.
func (s *Store) Owners(ctx context.Context, run string) ([]string, error) {
	return record.Get[[]string](ctx, s.store, ownersKey(run))
}
