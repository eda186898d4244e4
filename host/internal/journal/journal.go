// Package journal writes the log in batches, so that a check does not wait for
// a disk or a network to note what it decided.
package journal

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/belay/belay/cache"
)

const (
	// delay is how long an entry waits for company, and so the most that a
	// killed process can lose.
	delay      = 50 * time.Millisecond
	retryDelay = time.Second
	// Whoever fills a batch writes it, which holds a busy host to its store's pace.
	batch = 512
	// backlog is the most entries that are held for a store that is failing.
	backlog      = 20_000
	writeTimeout = 10 * time.Second
)

// A Journal is the writing end of a store's log. It is safe for concurrent use.
type Journal struct {
	store cache.Store
	log   *slog.Logger

	writing sync.Mutex // held across a write, to keep batches in order

	mu        sync.Mutex
	waiting   []cache.Entry
	retention time.Duration
	timer     *time.Timer
	failing   bool
	closed    bool
	lost      int
}

// New returns a journal that reports trouble to log.
func New(store cache.Store, log *slog.Logger) *Journal {
	return &Journal{store: store, log: log}
}

// Add queues an entry, and has entries older than retention removed.
func (j *Journal) Add(e cache.Entry, retention time.Duration) {
	j.mu.Lock()
	if len(j.waiting) >= backlog && j.failing {
		j.waiting = j.waiting[1:]
		j.lost++
	}
	j.waiting, j.retention = append(j.waiting, e), retention
	j.flushAfter(delay)
	full := len(j.waiting)%batch == 0 && !j.failing
	j.mu.Unlock()

	if full {
		j.Flush()
	}
}

func (j *Journal) flushAfter(d time.Duration) {
	if j.timer == nil && !j.closed {
		j.timer = time.AfterFunc(d, j.Flush)
	}
}

// Flush writes what is queued. If that fails, it is kept and tried again.
func (j *Journal) Flush() {
	if first, err := j.write(); first {
		j.log.Warn("the log cannot be written, and is held in memory for now", "error", err)
	}
}

// write also reports whether its failure is the first in a row.
func (j *Journal) write() (first bool, err error) {
	j.writing.Lock()
	defer j.writing.Unlock()
	entries, retention := j.take()
	if len(entries) == 0 {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	err = j.store.Append(ctx, retention, entries...)

	j.mu.Lock()
	defer j.mu.Unlock()
	first, j.failing = err != nil && !j.failing, err != nil
	if err != nil {
		j.waiting = append(entries, j.waiting...)
		j.flushAfter(retryDelay)
	} else if j.lost > 0 {
		j.log.Warn("log entries were lost while the store was failing", "entries", j.lost)
		j.lost = 0
	}
	return first, err
}

func (j *Journal) take() ([]cache.Entry, time.Duration) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.timer != nil {
		j.timer.Stop()
	}
	entries := j.waiting
	j.waiting, j.timer = nil, nil
	return entries, j.retention
}

// Close writes what is queued, or says how much is lost.
func (j *Journal) Close() error {
	j.mu.Lock()
	j.closed = true
	j.mu.Unlock()
	if _, err := j.write(); err != nil {
		entries, _ := j.take()
		return fmt.Errorf("log entries not written: %d: %w", len(entries)+j.lost, err)
	}
	return nil
}
