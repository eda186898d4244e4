// Package redis is a [cache.Store] on a Redis server, a Sentinel group or a
// cluster, for agents on several machines. It caches nothing, so what one
// process writes holds for all at their next call.
package redis

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

// rest is how long calls fail at once after one has timed out. A check makes
// several calls, and should not wait in full for each.
const rest = 500 * time.Millisecond

// A Store is a client of Redis.
type Store struct {
	options
	client redis.UniversalClient
	// turns lets one update of a key go at a time, so that the agents of one
	// process do not spoil each other's attempts.
	turns    [256]chan struct{}
	timedOut atomic.Pointer[time.Time]
	// policyRead is when the eviction policy was last found acceptable.
	policyRead atomic.Pointer[time.Time]
}

// Open returns the store at a redis:// or rediss:// URL, whose options are in
// docs/stores.md. It does not connect: while Redis is away each call fails, and
// when it is back they work again. No error holds a password.
//
// Open switches off go-redis's log, which is global and goes to standard error.
func Open(url string) (*Store, error) {
	o, err := parseURL(url)
	if err != nil {
		return nil, fmt.Errorf("the Redis URL: %w", err)
	}
	logging.Disable()
	s := &Store{options: o, client: redis.NewUniversalClient(&o.connection)}
	for i := range s.turns {
		s.turns[i] = make(chan struct{}, 1)
	}
	return s, nil
}

// Close closes the connections, and makes every later call fail.
func (s *Store) Close() error { return s.client.Close() }

// call runs one exchange with Redis, the client's retries included, within the
// store's timeout.
func (s *Store) call(ctx context.Context, exchange func(context.Context) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if last := s.timedOut.Load(); last != nil && time.Since(*last) < rest {
		return s.explain(context.DeadlineExceeded)
	}
	deadline := time.Now().Add(s.timeout)
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	err := exchange(limited)
	if err == nil {
		return nil
	}
	if now := time.Now(); !now.Before(deadline) {
		s.timedOut.Store(&now)
	}
	if cluster, ok := s.client.(*redis.ClusterClient); ok {
		cluster.ReloadState(ctx) // in the background: a replica may have taken over
	}
	return s.explain(err)
}

// explain adds the server and the way out to err.
func (s *Store) explain(err error) error {
	if way := wayOut(err); way != "" {
		err = fmt.Errorf("%w; %s", err, way)
	}
	// A server that does not know a command repeats its arguments.
	for _, password := range []string{s.connection.Password, s.connection.SentinelPassword} {
		if password != "" && strings.Contains(err.Error(), password) {
			err = errors.New(strings.ReplaceAll(err.Error(), password, "***"))
		}
	}
	return fmt.Errorf("store redis://%s: %w", s.connection.Addrs[0], err)
}

func wayOut(err error) string {
	var network net.Error
	switch {
	case redis.IsAuthError(err):
		return "check the user and the password"
	case redis.IsOOMError(err):
		return "Redis is full: raise maxmemory, or lower log_entries in the store's URL"
	case redis.IsReadOnlyError(err):
		return "this is a replica: name the master, or its Sentinels with master_name"
	case redis.HasErrorPrefix(err, "MOVED"):
		return "this is a cluster: add cluster=true to the store's URL"
	case redis.HasErrorPrefix(err, "WRONGTYPE"):
		return "another program uses the same keys: choose another prefix in the store's URL"
	case errors.As(err, &network):
		return "check that Redis is running and can be reached"
	}
	return ""
}
