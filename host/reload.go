package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"
)

const watchEvery = 500 * time.Millisecond

// Reload reads the configuration and its modules again. A host does so by
// itself a second after they change.
//
// Checks in flight finish as they began, and Reload returns once they have. If
// it fails, the last good configuration stays in force.
func (h *Host) Reload(ctx context.Context) error {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	current, err := h.acquire()
	if err != nil {
		return err
	}
	current.release()

	next, err := h.nextSetup(ctx, current)
	if err != nil {
		err = fmt.Errorf("not reloaded; the last good configuration stays in force: %w", err)
	}
	h.mu.Lock()
	h.reloadErr = err
	h.mu.Unlock()
	if err != nil {
		return err
	}
	return h.swap(next).close()
}

func (h *Host) nextSetup(ctx context.Context, current *setup) (*setup, error) {
	next, err := h.readSetup(current)
	if err != nil {
		return nil, err
	}
	if next.Store != current.Store && h.opts.Store == nil {
		return nil, next.Mistake(errors.New("changing the store takes a restart"), "store")
	}
	return next, h.load(ctx, next)
}

// watch reloads when a file has changed and then kept still for one tick, so
// that a file that is half written is not taken for a shorter one.
func (h *Host) watch() {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	var previous, tried files
	var complaint string // a failure widens what is watched, and so is met twice
	for {
		select {
		case <-h.life.Done():
			return
		case <-ticker.C:
		}
		loaded, current := h.watched()
		if !maps.Equal(current, loaded) && maps.Equal(current, previous) && !maps.Equal(current, tried) {
			tried = current
			if err := h.Reload(h.life); err == nil {
				complaint = ""
				h.log.Info("reloaded the configuration", "file", h.paths.Config)
			} else if h.life.Err() == nil && err.Error() != complaint {
				complaint = err.Error()
				h.log.Error(complaint)
			}
		}
		previous = current
	}
}

// watched returns the files of the setup as they were loaded and as they are.
// Once a reload has failed, that includes the modules that the new text names:
// correcting one of those must be noticed too.
func (h *Host) watched() (loaded, current files) {
	h.mu.RLock()
	loaded, failed := h.setup.files, h.reloadErr != nil
	h.mu.RUnlock()

	current = files{}
	for path := range loaded {
		current.add(path)
	}
	if failed {
		if next, err := h.readSetup(nil); err == nil {
			for _, a := range next.Authorities {
				current.add(a.Module, a.KeyFile)
			}
		}
	}
	return loaded, current
}

// files holds enough about each of some files to tell that it has changed.
type files map[string]fileStamp

type fileStamp struct{ size, modified int64 }

// add skips what is no absolute path, such as a bundled module's name.
func (f files) add(paths ...string) {
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			continue
		}
		f[path] = fileStamp{}
		if info, err := os.Stat(path); err == nil {
			f[path] = fileStamp{info.Size(), info.ModTime().UnixNano()}
		}
	}
}
