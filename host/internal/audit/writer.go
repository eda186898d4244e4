// Package audit writes the log, and sums it up.
package audit

import (
	"context"
	"fmt"
	"hash/maphash"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/rules"
)

const (
	// delay is how long an event waits for its batch to fill, and so about the
	// most that a killed process can lose.
	delay      = 50 * time.Millisecond
	retryDelay = time.Second
	// A full batch is written at once. Whoever fills a second one meanwhile waits
	// for that, which holds a busy host to its store's pace.
	batch = 512
	// backlog is the most events that are held for a store that is failing.
	backlog      = 20_000
	writeTimeout = 10 * time.Second
)

// An Event is one entry on its way to the log.
type Event struct {
	Time   time.Time
	Labels cache.Labels
	// Retention is how long the log keeps it.
	Retention time.Duration
	// Value is stored as JSON, with Verdicts in its empty list of them. Neither may
	// change once the event has been added.
	Value    any
	Verdicts []rules.Verdict

	data []byte
}

// A Writer encodes events and appends them to a store's log in batches, so that
// a check waits for neither. It is safe for concurrent use.
type Writer struct {
	store cache.Store
	log   *slog.Logger

	writing sync.Mutex      // held across a write, to keep batches in order
	encoded encodedVerdicts // guarded by writing

	mu      sync.Mutex
	waiting []Event
	timer   *time.Timer
	failing bool
	closed  bool
	lost    int
}

// NewWriter returns a writer that reports trouble to log.
func NewWriter(store cache.Store, log *slog.Logger) *Writer {
	return &Writer{store: store, log: log, encoded: encodedVerdicts{seed: maphash.MakeSeed()}}
}

// Add queues an event.
func (w *Writer) Add(e Event) {
	w.mu.Lock()
	if len(w.waiting) >= backlog && w.failing {
		w.waiting = w.waiting[1:]
		w.lost++
	}
	w.waiting = append(w.waiting, e)
	w.flushAfter(delay)
	if len(w.waiting) == batch && !w.failing && w.timer != nil {
		w.timer.Reset(0)
	}
	behind := len(w.waiting) >= 2*batch && !w.failing
	w.mu.Unlock()

	if behind {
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
	events := w.take()
	if len(events) == 0 {
		return false, nil
	}
	for len(events) > 0 && err == nil {
		// A reload may change the retention within a batch.
		n := slices.IndexFunc(events, func(e Event) bool { return e.Retention != events[0].Retention })
		if n < 0 {
			n = len(events)
		}
		if err = w.append(events[:n]); err == nil {
			events = events[n:]
		}
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	first, w.failing = err != nil && !w.failing, err != nil
	if err != nil {
		w.waiting = append(events, w.waiting...)
		w.flushAfter(retryDelay)
	} else if w.lost > 0 {
		w.log.Warn("log entries were lost while the store was failing", "entries", w.lost)
		w.lost = 0
	}
	return first, err
}

// append leaves each event encoded, in case it has to be tried again.
func (w *Writer) append(events []Event) error {
	entries := make([]cache.Entry, 0, len(events))
	for i := range events {
		e := &events[i]
		if e.data == nil {
			var err error
			if e.data, err = w.encoded.encode(e); err != nil {
				w.log.Error("an event could not be logged", "error", err)
				continue
			}
			e.Value, e.Verdicts = nil, nil
		}
		entries = append(entries, cache.Entry{Time: e.Time, Labels: e.Labels, Data: e.data})
	}
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	return w.store.Append(ctx, events[0].Retention, entries...)
}

func (w *Writer) take() []Event {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
	}
	events := w.waiting
	w.waiting, w.timer = make([]Event, 0, min(len(events), 2*batch)), nil
	return events
}

// Close writes what is queued, or says how much is lost.
func (w *Writer) Close() error {
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	if _, err := w.write(); err != nil {
		return fmt.Errorf("log entries not written: %d: %w", len(w.take())+w.lost, err)
	}
	return nil
}
