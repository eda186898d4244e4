package redis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// pageSize is how many records or log entries one exchange asks for.
const pageSize = 500

// Get implements [cache.Store].
func (s *Store) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	values := make([][]byte, 0, len(keys))
	for page := range slices.Chunk(keys, pageSize) {
		records, err := s.fetch(ctx, page...)
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			values = append(values, r.value)
		}
	}
	return values, nil
}

func (s *Store) fetch(ctx context.Context, keys ...string) ([]stored, error) {
	if err := s.refuseEviction(ctx); err != nil {
		return nil, err
	}
	values := make([]*redis.StringCmd, len(keys))
	err := s.pipeline(ctx, func(pipe redis.Pipeliner) {
		for i, key := range keys {
			values[i] = pipe.Get(ctx, s.recordKey(key))
		}
	})
	if err != nil {
		return nil, err
	}
	records := make([]stored, len(keys))
	for i, value := range values {
		if errors.Is(value.Err(), redis.Nil) {
			continue
		}
		if records[i], err = decode([]byte(value.Val())); err != nil {
			return nil, s.explain(fmt.Errorf("key %q: %w", s.recordKey(keys[i]), err))
		}
		if err := s.expire(ctx, keys[i], &records[i]); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// expire empties a record that has outlived its time. The server's clock decides,
// unless the key has no TTL.
func (s *Store) expire(ctx context.Context, key string, r *stored) error {
	if time.Now().Before(r.expires) {
		return nil
	}
	return s.call(ctx, func(ctx context.Context) error {
		ttl, err := s.client.PTTL(ctx, s.recordKey(key)).Result()
		if ttl < 0 {
			*r = stored{revision: r.revision}
		}
		return err
	})
}

// pipeline sends the commands that queue adds, and fails if any of them does. A
// missing key is no failure, and must not hide a later one.
func (s *Store) pipeline(ctx context.Context, queue func(redis.Pipeliner)) error {
	return s.call(ctx, func(ctx context.Context) error {
		pipe := s.client.Pipeline()
		queue(pipe)
		commands, err := pipe.Exec(ctx)
		if !errors.Is(err, redis.Nil) {
			return err
		}
		for _, command := range commands {
			if err := command.Err(); err != nil && !errors.Is(err, redis.Nil) {
				return err
			}
		}
		return nil
	})
}

// List implements [cache.Store]. It reads an index and never scans the server.
func (s *Store) List(ctx context.Context, prefix string) (map[string][]byte, error) {
	keys, err := s.keys(ctx, prefix)
	if err != nil {
		return nil, err
	}
	values, err := s.Get(ctx, keys...)
	if err != nil {
		return nil, err
	}
	live := map[string][]byte{}
	for i, key := range keys {
		if values[i] != nil {
			live[key] = values[i]
		}
	}
	return live, nil
}

// keys returns the keys that begin with prefix, some of which may have expired.
func (s *Store) keys(ctx context.Context, prefix string) (keys []string, err error) {
	kinds := []string{kind(prefix)}
	if kind(prefix) == "" {
		more, err := s.members(ctx, "kinds", prefix)
		if err != nil {
			return nil, err
		}
		kinds = append(kinds, more...)
		slices.Sort(kinds)
	}
	for _, kind := range slices.Compact(kinds) {
		more, err := s.members(ctx, "keys:"+kind, prefix)
		if err != nil {
			return nil, err
		}
		keys = append(keys, more...)
	}
	return keys, nil
}

// members returns those members of an index, in all shards, that begin with prefix.
func (s *Store) members(ctx context.Context, index, prefix string) ([]string, error) {
	var replies [shards]*redis.StringSliceCmd
	err := s.pipeline(ctx, func(pipe redis.Pipeliner) {
		for n := range uint32(shards) {
			replies[n] = pipe.ZRange(ctx, s.shard(n)+index, 0, -1)
		}
	})
	if err != nil {
		return nil, err
	}
	var members []string
	for _, reply := range replies {
		members = append(members, reply.Val()...)
	}
	return slices.DeleteFunc(members, func(m string) bool { return !strings.HasPrefix(m, prefix) }), nil
}
