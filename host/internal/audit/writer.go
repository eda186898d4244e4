// Package audit writes the log, and sums it up.
package audit

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/belay/belay/cache"
)

const (
	// delay is how long an entry waits for its batch to fill, and so the most that a
	// killed process can lose.
	delay      = 50 * time.Millisecond
	retryDelay = time.Second
	// Whoever fills a batch writes it, which holds a busy host to its store's pace.
	batch = 512
	// backlog is the most entries that are held for a store that is failing.
	backlog      = 20_000
	writeTimeout = 10 * time.Second
)

// A Writer appends to a store's log in batches, so that a check does not wait for
// a disk or a network to note what it decided. It is safe for concurrent use.
type Writer struct {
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

// NewWriter returns a writer that reports trouble to log.
func NewWriter(store cache.Store, log *slog.Logger) *Writer {
	return &Writer{store: store, log: log}
}

// Add queues an entry, and has entries older than retention removed.
func (w *Writer) Add(e cache.Entry, retention time.Duration) {
	w.mu.Lock()
	if len(w.waiting) >= backlog && w.failing {
		w.waiting = w.waiting[1:]
		w.lost++
	}
	w.waiting, w.retention = append(w.waiting, e), retention
	w.flushAfter(delay)
	full := len(w.waiting)%batch == 0 && !w.failing
	w.mu.Unlock()

	if full {
		w.Flush()
	}
}

func (w *Writer) flushAfter(d time.Duration) {
	if w.timer == nil && !w.closed {
		w.timer = time.AfterFunc(d, w.Flush)
	}
}

// Flush writes what is queued. If that fails, it is kept and tried again.
func (w *Writer) Flush() {
	if first, err := w.write(); first {
		w.log.Warn("the log cannot be written, and is held in memory for now", "error", err)
	}
}

// write also reports whether its failure is the first in a row.
func (w *Writer) write() (first bool, err error) {
	w.writing.Lock()
	defer w.writing.Unlock()
	entries, retention := w.take()
	if len(entries) == 0 {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	err = w.store.Append(ctx, retention, entries...)

	w.mu.Lock()
	defer w.mu.Unlock()
	first, w.failing = err != nil && !w.failing, err != nil
	if err != nil {
		w.waiting = append(entries, w.waiting...)
		w.flushAfter(retryDelay)
	} else if w.lost > 0 {
		w.log.Warn("log entries were lost while the store was failing", "entries", w.lost)
		w.lost = 0
	}
	return first, err
}

func (w *Writer) take() ([]cache.Entry, time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
	}
	entries := w.waiting
	w.waiting, w.timer = nil, nil
	return entries, w.retention
}

// Close writes what is queued, or says how much is lost.
func (w *Writer) Close() error {
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	if _, err := w.write(); err != nil {
		entries, _ := w.take()
		return fmt.Errorf("log entries not written: %d: %w", len(entries)+w.lost, err)
	}
	return nil
}
