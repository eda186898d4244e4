package redis

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/belay/belay/cache"
)

//go:embed append.lua
var appendSource string

var appendScript = sync.OnceValue(func() *redis.Script { return redis.NewScript(appendSource) })

func (s *Store) logKey(name string) string { return s.prefix + ":{log}:" + name }

// Append implements [cache.Store]. The log lives in the server's memory, so it
// is also cut to about the length that log_entries allows.
func (s *Store) Append(ctx context.Context, retention time.Duration, entries ...cache.Entry) error {
	for page := range slices.Chunk(entries, pageSize) {
		keys := []string{s.logKey("entries"), s.logKey("receipt:" + rand.Text()), s.logKey("format1")}
		args := []any{s.receiptTTL().Milliseconds(), s.logEntries, retention.Milliseconds(), time.Now().UnixMilli()}
		for _, e := range page {
			args = append(args, e.Time.UnixMilli(), e.Time.UTC().Format(time.RFC3339Nano), e.Run, e.Agent, e.Site, e.Outcome, e.Data)
		}
		err := s.call(ctx, func(ctx context.Context) error { return appendScript().Run(ctx, s.client, keys, args...).Err() })
		if err != nil {
			return err
		}
	}
	return nil
}

// Log implements [cache.Store]. It reads the stream from the query's cursor or
// time on, and picks the entries by their labels here.
func (s *Store) Log(ctx context.Context, q cache.Query) iter.Seq2[cache.Entry, error] {
	return func(yield func(cache.Entry, error) bool) {
		for message, err := range s.messages(ctx, q) {
			var e cache.Entry
			if err == nil {
				e, err = s.entry(message)
			}
			if err != nil {
				yield(cache.Entry{}, err)
				return
			}
			if q.Matches(e) && !expired(message, e.Time) && !yield(e, nil) {
				return
			}
		}
	}
}

// expired tells an entry that is left only because an older one lives longer:
// the stream is trimmed from its start.
func expired(m redis.XMessage, at time.Time) bool {
	text, _ := m.Values["retention"].(string)
	millis, _ := strconv.ParseInt(text, 10, 64)
	return millis > 0 && time.Since(at).Milliseconds() > millis
}

// Purge implements [cache.Purger]. It reads the whole log.
func (s *Store) Purge(ctx context.Context, before time.Time) (purged int, err error) {
	var ids []string
	for message, err := range s.messages(ctx, cache.Query{}) {
		if err != nil {
			return 0, err
		}
		if e, err := s.entry(message); err == nil && e.Time.Before(before) {
			ids = append(ids, message.ID)
		}
	}
	for page := range slices.Chunk(ids, pageSize) {
		if err := s.call(ctx, func(ctx context.Context) error { return s.client.XDel(ctx, s.logKey("entries"), page...).Err() }); err != nil {
			return purged, err
		}
		purged += len(page)
	}
	return purged, nil
}

// messages yields the part of the stream in which q's entries lie.
func (s *Store) messages(ctx context.Context, q cache.Query) iter.Seq2[redis.XMessage, error] {
	return func(yield func(redis.XMessage, error) bool) {
		high := "+"
		low, err := start(q)
		for more := true; more && err == nil; {
			var page []redis.XMessage
			page, err = s.page(ctx, low, high, q.NewestFirst)
			for _, message := range page {
				if !yield(message, nil) {
					return
				}
			}
			if more = len(page) == pageSize; more && q.NewestFirst {
				high = "(" + page[pageSize-1].ID
			} else if more {
				low = "(" + page[pageSize-1].ID
			}
		}
		if err != nil {
			yield(redis.XMessage{}, err)
		}
	}
}

func (s *Store) page(ctx context.Context, low, high string, newestFirst bool) (page []redis.XMessage, err error) {
	err = s.call(ctx, func(ctx context.Context) (err error) {
		if newestFirst {
			page, err = s.client.XRevRangeN(ctx, s.logKey("entries"), high, low, pageSize).Result()
		} else {
			page, err = s.client.XRangeN(ctx, s.logKey("entries"), low, high, pageSize).Result()
		}
		return err
	})
	return page, err
}

// start returns the lower bound of the stream ids that q can match.
func start(q cache.Query) (string, error) {
	if q.After == "" {
		return strconv.FormatInt(max(q.Since.UnixMilli(), 0), 10), nil
	}
	millis, sequence, _ := strings.Cut(q.After, "-")
	for _, part := range []string{millis, sequence} {
		if _, err := strconv.ParseUint(part, 10, 63); err != nil {
			return "", fmt.Errorf("%w: %q", cache.ErrBadCursor, q.After)
		}
	}
	return "(" + q.After, nil
}

func (s *Store) entry(m redis.XMessage) (cache.Entry, error) {
	field := func(name string) string {
		value, _ := m.Values[name].(string)
		return value
	}
	at, err := time.Parse(time.RFC3339Nano, field("time"))
	if err != nil {
		return cache.Entry{}, s.explain(fmt.Errorf("entry %s of %q: %w", m.ID, s.logKey("entries"), errDamaged))
	}
	labels := cache.Labels{Run: field("run"), Agent: field("agent"), Site: field("site"), Outcome: field("outcome")}
	return cache.Entry{Cursor: m.ID, Time: at.Local(), Labels: labels, Data: []byte(field("data"))}, nil
}
