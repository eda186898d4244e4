// Package cache is the contract between the host and the place where it keeps
// verdicts, strikes, approvals and its log. The backends are in the packages
// below it, and cachetest holds them all to the same behaviour.
//
// The contract is narrow on purpose: a store knows nothing of the rules, so
// each rule is written once.
package cache

import (
	"context"
	"errors"
	"iter"
	"time"
)

// ErrNewerFormat reports a store that a later version of Belay wrote. Such a
// store is left untouched.
var ErrNewerFormat = errors.New("the store was written by a newer version of Belay")

// ErrBadCursor reports a [Query] whose After is not a cursor of this store.
var ErrBadCursor = errors.New("not a place in the log")

// A Store holds expiring records and an append-only log. It is safe for
// concurrent use. Callers do not modify the bytes that they pass or receive.
type Store interface {
	// Get returns the value of each key, in order, and nil for a key that is
	// missing or has expired.
	Get(ctx context.Context, keys ...string) ([][]byte, error)

	// Update replaces one record atomically, against every process that shares
	// the store. change receives the current value, or nil. It may run more
	// than once, and must not call the store. If it fails, nothing is written
	// and Update returns its error. After an error of the store's own, the record
	// may have been written, once.
	Update(ctx context.Context, key string, change func(old []byte) (Record, error)) error

	// List returns the values whose keys begin with prefix, by key. Keys look
	// like "kind/rest", and listing one kind costs no more for there being others.
	List(ctx context.Context, prefix string) (map[string][]byte, error)

	// Append adds entries to the log, in order, to be kept until retention after
	// their Time, or for good if it is not positive. It never shortens the life of
	// earlier entries. A store may take several calls to let go of many.
	Append(ctx context.Context, retention time.Duration, entries ...Entry) error

	// Log yields the entries that match q. An error ends the sequence. The
	// caller may use the store while it iterates.
	Log(ctx context.Context, q Query) iter.Seq2[Entry, error]

	Close() error
}

// A Purger is a [Store] whose log can be cut short on request.
type Purger interface {
	// Purge deletes the entries whose Time is earlier than before, whatever their
	// retention, and returns how many there were.
	Purge(ctx context.Context, before time.Time) (int, error)
}

// A Record is what [Store.Update] writes. The zero Record deletes the key.
type Record struct {
	Value []byte
	// TTL is how long the record lives. One that is not positive deletes it.
	TTL time.Duration
	// Durable records hold a person's word, and survive a power cut once Update
	// has returned. A store that has to forget things never forgets them early.
	Durable bool
}

// An Entry is one line of the log.
type Entry struct {
	// Cursor is the entry's place in the log. The store sets it.
	Cursor string
	Time   time.Time
	Labels
	Data []byte
}

// Labels are what the log can be searched by.
type Labels struct {
	Run, Agent, Site, Outcome string
}

// A Query selects log entries. Its zero fields select everything.
type Query struct {
	Labels
	// Since is inclusive and Until exclusive.
	Since, Until time.Time
	// After selects the entries appended after the one with this cursor.
	After string
	// NewestFirst reverses the order, which is otherwise that of appending.
	NewestFirst bool
}

// Matches reports whether e has the labels and the time that q asks for.
func (q Query) Matches(e Entry) bool {
	label := func(want, got string) bool { return want == "" || want == got }
	return label(q.Run, e.Run) && label(q.Agent, e.Agent) &&
		label(q.Site, e.Site) && label(q.Outcome, e.Outcome) &&
		(q.Since.IsZero() || !e.Time.Before(q.Since)) &&
		(q.Until.IsZero() || e.Time.Before(q.Until))
}
