// Package blocklist matches URLs against subscribed lists of hosts and URLs.
//
// A list is parsed when it is updated, into an index file. A check opens that
// file and reads a few blocks, so its cost does not depend on the list's size,
// and every process sees an update at its next check.
package blocklist

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/weburl"
)

// A Set is the lists of one configuration. It is safe for concurrent use.
type Set []*List

// A List is one subscription and its files.
type List struct {
	Spec
	dir string
	// id names the files. It follows the source, so that the index of one source
	// is never taken for that of another.
	id       string
	indexing sync.Mutex
}

// New returns the lists of specs, with their files in dir. It does no I/O.
func New(dir string, specs []Spec) Set {
	var set Set
	for _, spec := range specs {
		set = append(set, &List{Spec: spec, dir: dir, id: record.Hash(spec.Source)})
	}
	return set
}

// Match returns the name of the first list that holds u, or "". If none does and
// one could not be consulted, that is an error.
func (s Set) Match(u *weburl.URL) (string, error) {
	if len(s) == 0 {
		return "", nil
	}
	p := probesFor(u)
	var first error
	for _, l := range s {
		found, err := l.match(p)
		if found {
			return l.Name, nil
		}
		if err != nil && first == nil {
			first = fmt.Errorf("block list %q: %w", l.Name, err)
		}
	}
	return "", first
}

func (l *List) match(probes []probe) (bool, error) {
	ix, err := l.open()
	if err != nil {
		return false, err
	}
	defer ix.close()
	found, err := ix.holds(probes, l.Subdomains)
	if errors.Is(err, errDamaged) {
		// Only a damaged summary shows at once, and gets the index rebuilt.
		_ = os.Truncate(l.path(indexFile), 0)
	}
	return found, err
}

var errNeverLoaded = errors.New("it has never been loaded; run `belay lists update`")

// open opens the index, after rebuilding that of a local file that has changed.
func (l *List) open() (*index, error) {
	ix, err := openIndex(l.dir, l.id+indexFile)
	if l.remote() {
		if errors.Is(err, fs.ErrNotExist) {
			return nil, errNeverLoaded
		}
		return ix, err
	}
	if err == nil {
		if ix.source == stampOf(l.Source) {
			return ix, nil
		}
		ix.close()
	}
	return l.reindex()
}

// reindex indexes a local file. If that fails the old index stands, as it does
// after a failed download, provided that the failure is on record.
func (l *List) reindex() (*index, error) {
	l.indexing.Lock()
	defer l.indexing.Unlock()
	now := stampOf(l.Source)
	failedLately := func() bool {
		f := l.lastFailure()
		return f.Source == now && time.Since(f.Time).Abs() < time.Minute
	}
	if old, err := l.summary(); err != nil || old.source != now && !failedLately() {
		if failure := l.Update(context.Background()); failure != nil && (err != nil || !failedLately()) {
			return nil, failure
		}
	}
	return openIndex(l.dir, l.id+indexFile)
}

func (l *List) summary() (summary, error) {
	ix, err := openIndex(l.dir, l.id+indexFile)
	if err != nil {
		return summary{}, err
	}
	defer ix.close()
	return ix.summary, nil
}

// Status is what `belay lists` shows.
type Status struct {
	Name string
	// Source is a path, or only the origin of a URL, whose rest may hold a key.
	Source string
	// Updated is zero for a list that is not loaded.
	Updated          time.Time
	Entries, Skipped int
	// FirstSkipped is a line number.
	FirstSkipped int
	// Error says why the last update failed, or why the list is not loaded.
	Error string
}

// Status describes the list as a check would find it now.
func (l *List) Status() Status {
	status := Status{Name: l.Name, Source: l.shownSource()}
	if ix, err := l.open(); err != nil {
		status.Error = err.Error()
	} else {
		defer ix.close()
		status.Updated, status.Entries = ix.updated, ix.entries
		status.Skipped, status.FirstSkipped = ix.skipped, ix.firstSkipped
		if err := ix.verify(); err != nil {
			status.Error = err.Error()
		}
		if !l.remote() && ix.source == stampOf(l.Source) && !ix.merged {
			return status // a file that is back as it was has no failure to report
		}
	}
	if f := l.lastFailure(); f.Cause != "" {
		status.Error = f.Cause
	}
	return status
}
