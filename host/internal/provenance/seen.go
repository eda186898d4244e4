package provenance

import (
	"context"
	"slices"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/record"
)

// maxHashes bounds a record. Beyond it, the oldest hashes are forgotten.
const maxHashes = 4096

// seen is one stored record: some of what a run has seen, newest first.
type seen struct {
	Batches []batch `json:"batches,omitempty"`
	// Ancestors, on the user's record, are the runs that this one inherits from.
	Ancestors []string `json:"ancestors,omitempty"`
}

// A batch is the hashes that one sighting added.
type batch struct {
	Hashes  []string  `json:"marks"`
	Page    string    `json:"page,omitempty"`
	Expires time.Time `json:"expires"`
}

func (b batch) expired() bool { return !time.Now().Before(b.Expires) }

func (s seen) find(hashes []string) (batch, bool) {
	for _, b := range s.Batches {
		if !b.expired() && slices.ContainsFunc(hashes, func(hash string) bool { return slices.Contains(b.Hashes, hash) }) {
			return b, true
		}
	}
	return batch{}, false
}

func remember(ctx context.Context, store cache.Store, key, page string, hashes []string) error {
	fresh := batch{Hashes: hashes, Page: page, Expires: time.Now().Add(lifetime)}
	_, err := record.Update(ctx, store, key, func(s *seen) (record.Keep, error) {
		s.Batches = compact(slices.Insert(s.Batches, 0, fresh))
		return record.Keep{TTL: lifetime}, nil
	})
	return err
}

// compact keeps the newest sighting of each hash. Every page of a site repeats
// the same menu.
func compact(batches []batch) []batch {
	var kept []batch
	have := map[string]bool{}
	for _, b := range batches {
		var hashes []string
		for _, hash := range b.Hashes {
			if !have[hash] && len(have) < maxHashes {
				have[hash] = true
				hashes = append(hashes, hash)
			}
		}
		if b.Hashes = hashes; len(hashes) > 0 && !b.expired() {
			kept = append(kept, b)
		}
	}
	return kept
}
