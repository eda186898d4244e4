package state

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/sdk/abi"
)

// One record holds the safe verdicts of one authority on one URL, under every
// method, action and fragment, so that a flag discards them all in one step:
//
//	GENERATION
//	VARIANT FROM UNTIL RESULT
//	...
//
// It is text because every check reads it, and need decode only one line.
//
// A flag starts a new generation. A verdict is kept only if the generation is
// still the one that was read before the authority was asked, so that a slow
// safe verdict cannot undo a newer flag, whatever the clocks say.

const (
	verdictLife = 24 * time.Hour
	maxVariants = 8
)

// A verdictSlot is the place of one authority's verdict on one target.
type verdictSlot struct {
	key, variant string
	// generation was read at the time loaded.
	generation []byte
	loaded     time.Time
}

func (rs *Records) slotFor(i int) verdictSlot {
	t, url := &rs.questions[i].Target, rs.facts.Subject.URL
	var spelling string
	switch {
	case t.URL == rs.request.URL.WithoutFragment():
	case rs.policy.Authorities[i].Remote:
		url = record.Hash(t.URL)
	default:
		spelling = "#" + record.Hash(t.URL)
	}
	return verdictSlot{key: verdictKey(url, rs.questions[i].Identity), variant: t.Method + "/" + t.Action + spelling + " "}
}

func (rs *Records) addVerdictKeys(keys []string) []string {
	for i := range rs.slots {
		keys = append(keys, rs.slots[i].key)
	}
	return keys
}

func (rs *Records) readVerdicts(_ context.Context, values [][]byte) error {
	now := rs.now()
	for i, value := range values {
		reply := &rs.facts.Replies[i]
		if reply.Fresh() {
			continue
		}
		*reply = rules.Reply{}
		if text := rs.slots[i].read(value, now); text != nil {
			// A damaged verdict is merely not cached.
			if result, err := rs.parsed.parse(text); err == nil && result.Verdict == abi.Safe {
				reply.Result, reply.Cached = result, true
			}
		}
	}
	return nil
}

// read returns the text of the slot's result in value, or nil if none is fresh.
func (s *verdictSlot) read(value []byte, now time.Time) []byte {
	var entries []byte
	s.generation, entries = cut(value, '\n')
	s.loaded = now
	for line := range bytes.Lines(entries) {
		if entry, ok := bytes.CutPrefix(line, []byte(s.variant)); ok {
			return freshResult(entry, now)
		}
	}
	return nil
}

func freshResult(entry []byte, now time.Time) []byte {
	fromText, entry := cut(entry, ' ')
	untilText, result := cut(entry, ' ')
	from, errFrom := strconv.ParseInt(string(fromText), 10, 64)
	until, errUntil := strconv.ParseInt(string(untilText), 10, 64)
	if errFrom != nil || errUntil != nil || now.Add(clockSkew).UnixMilli() < from || now.UnixMilli() >= until {
		return nil
	}
	return result
}

func (rs *Records) cacheVerdict(ctx context.Context, i int) error {
	s, result := &rs.slots[i], &rs.facts.Replies[i].Result
	life := verdictLife
	if result.TTLSeconds < 0 {
		return nil
	} else if result.TTLSeconds > 0 && result.TTLSeconds < int(verdictLife.Seconds()) {
		life = time.Duration(result.TTLSeconds) * time.Second
	}
	err := rs.store.Update(ctx, s.key, func(old []byte) (cache.Record, error) {
		generation, entries := cut(old, '\n')
		if !bytes.Equal(generation, s.generation) {
			return cache.Record{}, record.Unchanged
		}
		value := append(make([]byte, 0, len(old)+256), generation...)
		value = append(append(value, '\n'), s.variant...)
		value = append(strconv.AppendInt(value, s.loaded.UnixMilli(), 10), ' ')
		value = append(strconv.AppendInt(value, s.loaded.Add(life).UnixMilli(), 10), ' ')
		value = append(result.AppendJSON(value), '\n')
		return cache.Record{Value: s.appendOthers(value, entries), TTL: verdictLife}, nil
	})
	if errors.Is(err, record.Unchanged) {
		return nil
	}
	return err
}

// appendOthers carries over the newest entries of other variants.
func (s *verdictSlot) appendOthers(value, entries []byte) []byte {
	kept := 1
	for line := range bytes.Lines(entries) {
		if kept < maxVariants && !bytes.HasPrefix(line, []byte(s.variant)) {
			value = append(value, line...)
			kept++
		}
	}
	return value
}

// discardVerdicts also turns away any verdict that is on its way.
func (rs *Records) discardVerdicts(ctx context.Context) error {
	for i := range rs.slots {
		err := rs.store.Update(ctx, rs.slots[i].key, func([]byte) (cache.Record, error) {
			return cache.Record{Value: []byte(rand.Text()), TTL: verdictLife}, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func cut(text []byte, at byte) (before, after []byte) {
	before, after, _ = bytes.Cut(text, []byte{at})
	return before, after
}
