package provenance

import (
	"context"
	"slices"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/record"
)

// maxMarks bounds a shelf. Beyond it, the oldest marks are forgotten.
const maxMarks = 4096

// A shelf is one stored record: some of what a run has seen, newest first.
type shelf struct {
	Batches []batch `json:"batches,omitempty"`
	// Ancestors, on the user's shelf, are the runs that this one inherits from.
	Ancestors []string `json:"ancestors,omitempty"`
}

// A batch is the marks that one sighting put on a shelf.
type batch struct {
	Marks   []string  `json:"marks"`
	Page    string    `json:"page,omitempty"`
	Expires time.Time `json:"expires"`
}

func (b batch) expired() bool { return !time.Now().Before(b.Expires) }

func (s shelf) find(marks []string) (batch, bool) {
	for _, b := range s.Batches {
		if !b.expired() && slices.ContainsFunc(marks, func(mark string) bool { return slices.Contains(b.Marks, mark) }) {
			return b, true
		}
	}
	return batch{}, false
}

func shelve(ctx context.Context, store cache.Store, key, page string, marks []string) error {
	fresh := batch{Marks: marks, Page: page, Expires: time.Now().Add(lifetime)}
	_, err := record.Update(ctx, store, key, func(s *shelf) (record.Keep, error) {
		s.Batches = compact(slices.Insert(s.Batches, 0, fresh))
		return record.Keep{TTL: lifetime}, nil
	})
	return err
}

// compact keeps the newest sighting of each mark. Every page of a site repeats
// the same menu.
func compact(batches []batch) []batch {
	var kept []batch
	seen := map[string]bool{}
	for _, b := range batches {
		var marks []string
		for _, mark := range b.Marks {
			if !seen[mark] && len(seen) < maxMarks {
				seen[mark] = true
				marks = append(marks, mark)
			}
		}
		if b.Marks = marks; len(marks) > 0 && !b.expired() {
			kept = append(kept, b)
		}
	}
	return kept
}
