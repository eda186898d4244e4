package host

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"github.com/belay/belay/host/internal/blocklist"
)

// listsEvery is about how often a host looks for block lists that are due. A
// process that makes one check is gone before the first time.
const listsEvery = 5 * time.Second

// A BlockList is the state of one [lists.NAME] table. It holds no key.
type BlockList struct {
	Name string `json:"name"`
	// Source is a path, or the scheme and host of a URL.
	Source string `json:"source"`
	// Updated is zero for a list that is not loaded. Checks then end in [Ask].
	Updated time.Time `json:"updated,omitzero"`
	Entries int       `json:"entries"`
	// Skipped counts the lines that were not understood, and FirstSkipped is
	// the number of the first.
	Skipped      int `json:"skipped"`
	FirstSkipped int `json:"first_skipped,omitempty"`
	// Error says why the list is not loaded, or why its latest update failed.
	Error string `json:"error,omitempty"`
}

// BlockLists describes the configured block lists, by name.
func (h *Host) BlockLists() ([]BlockList, error) {
	set, err := h.blockLists()
	var all []BlockList
	for _, l := range set {
		all = append(all, BlockList(l.Status()))
	}
	return all, err
}

// UpdateBlockLists reads the named lists, or all, from their sources. A list
// that fails stays as it was, and does not stop the others. A host that stays
// open does this by itself, for each list when it is due.
func (h *Host) UpdateBlockLists(ctx context.Context, names ...string) error {
	set, err := h.blockLists()
	if err != nil {
		return err
	}
	for _, name := range names {
		if !slices.ContainsFunc(set, func(l *blocklist.List) bool { return l.Name == name }) {
			return fmt.Errorf("there is no [lists.%s] in %s", name, h.paths.Config)
		}
	}
	return updateLists(ctx, set, func(l *blocklist.List) bool { return len(names) == 0 || slices.Contains(names, l.Name) })
}

func updateLists(ctx context.Context, set blocklist.Set, wanted func(*blocklist.List) bool) error {
	errs := make([]error, len(set))
	sideBySide(len(set), func(i int) {
		if !wanted(set[i]) {
			return
		}
		if err := set[i].Update(ctx); err != nil {
			errs[i] = fmt.Errorf("block list %q was not updated: %w", set[i].Name, err)
		}
	})
	return errors.Join(errs...)
}

// refreshLists keeps the block lists up to date until the host is closed.
func (h *Host) refreshLists() {
	for {
		select {
		case <-h.life.Done():
			return
		case <-time.After(listsEvery + rand.N(time.Second)): // out of step with other processes
		}
		set, _ := h.blockLists() // there are none once the host is closed
		if err := updateLists(h.life, set, (*blocklist.List).Due); err != nil && h.life.Err() == nil {
			h.log.Error(err.Error())
		}
	}
}

// blockLists does not hold on to the setup, so that no reload waits for a download.
func (h *Host) blockLists() (blocklist.Set, error) {
	s, err := h.acquire()
	if err != nil {
		return nil, err
	}
	defer s.release()
	return s.blockLists, nil
}

func (h *Host) listsFolder() string { return filepath.Join(h.paths.State, "lists") }
