// Package verdicts caches safe verdicts.
//
// One record holds all that one authority said of one URL, under every method,
// action and fragment, so that a flag discards it all in one step. The record
// is text, because it is read on every check and must decode quickly:
//
//	GENERATION
//	VARIANT FROM UNTIL RESULT
//	...
//
// A flag starts a new generation. A verdict is kept only if the generation is
// still the one that was read before the authority was asked, so that a slow
// safe verdict cannot undo a newer flag, whatever the clocks say.
package verdicts

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/sdk/abi"
)

const (
	longest     = 24 * time.Hour
	maxVariants = 8
	// clockSkew is how far in the future a verdict may seem to have been given.
	// Beyond that a clock has jumped, and its age is anyone's guess.
	clockSkew = 5 * time.Minute
)

var errDiscarded = errors.New("discarded since it was read")

// A Slot is the place of one authority's verdict on one target.
type Slot struct {
	Key        string
	variant    string
	generation []byte
}

// A Page is a URL without its fragment, and its hash.
type Page struct{ URL, Hash string }

// PageAt returns the page with this URL.
func PageAt(url string) Page { return Page{url, record.Hash(url)} }

// For returns the slot for what the authority with this identity says of t,
// which is one spelling of page.
func For(identity string, page Page, t abi.Target) Slot {
	var spelling string
	if t.URL != page.URL {
		spelling = "#" + record.Hash(t.URL)
	}
	return Slot{Key: "verdict/" + page.Hash + "/" + identity, variant: t.Method + "/" + t.Action + spelling + " "}
}

// Read takes the value stored under s.Key, and returns the safe verdict in it
// if there is a fresh one. A damaged value has none.
func (s *Slot) Read(value []byte, now time.Time) (abi.Result, bool) {
	var entries []byte
	s.generation, entries = cut(value, '\n')
	for line := range bytes.Lines(entries) {
		if entry, ok := bytes.CutPrefix(line, []byte(s.variant)); ok {
			return parseEntry(entry, now)
		}
	}
	return abi.Result{}, false
}

func parseEntry(entry []byte, now time.Time) (abi.Result, bool) {
	fromText, entry := cut(entry, ' ')
	untilText, entry := cut(entry, ' ')
	from, errFrom := strconv.ParseInt(string(fromText), 10, 64)
	until, errUntil := strconv.ParseInt(string(untilText), 10, 64)
	if errFrom != nil || errUntil != nil || now.Add(clockSkew).UnixMilli() < from || now.UnixMilli() >= until {
		return abi.Result{}, false
	}
	result, err := abi.ParseResult(entry)
	return result, err == nil && result.Verdict == abi.Safe
}

// Keep caches a safe result that was asked for at the given time, unless the
// slot has been discarded since [Slot.Read].
func (s *Slot) Keep(ctx context.Context, store cache.Store, result abi.Result, asked time.Time) error {
	life := longest
	if result.TTLSeconds < 0 {
		return nil
	} else if result.TTLSeconds > 0 && result.TTLSeconds < int(longest.Seconds()) {
		life = time.Duration(result.TTLSeconds) * time.Second
	}
	err := store.Update(ctx, s.Key, func(old []byte) (cache.Record, error) {
		generation, entries := cut(old, '\n')
		if !bytes.Equal(generation, s.generation) {
			return cache.Record{}, errDiscarded
		}
		value := append(make([]byte, 0, len(old)+256), generation...)
		value = append(append(value, '\n'), s.variant...)
		value = append(strconv.AppendInt(value, asked.UnixMilli(), 10), ' ')
		value = append(strconv.AppendInt(value, asked.Add(life).UnixMilli(), 10), ' ')
		value = append(result.AppendJSON(value), '\n')
		return cache.Record{Value: s.appendOthers(value, entries), TTL: longest}, nil
	})
	if errors.Is(err, errDiscarded) {
		return nil
	}
	return err
}

// appendOthers carries over the newest entries of other variants.
func (s *Slot) appendOthers(value, entries []byte) []byte {
	kept := 1
	for line := range bytes.Lines(entries) {
		if kept < maxVariants && !bytes.HasPrefix(line, []byte(s.variant)) {
			value = append(value, line...)
			kept++
		}
	}
	return value
}

// Discard drops every verdict in the slot's record, and any that is on its way.
func (s *Slot) Discard(ctx context.Context, store cache.Store) error {
	return store.Update(ctx, s.Key, func([]byte) (cache.Record, error) {
		return cache.Record{Value: []byte(rand.Text()), TTL: longest}, nil
	})
}

func cut(text []byte, at byte) (before, after []byte) {
	before, after, _ = bytes.Cut(text, []byte{at})
	return before, after
}
