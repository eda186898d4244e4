package redis

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// policyLife is how soon a change of the server's eviction policy is noticed.
const policyLife = 10 * time.Second

// refuseEviction fails for a server that may evict a key without a TTL, as a
// durable record is: a refusal that has gone reads as one that was never given.
func (s *Store) refuseEviction(ctx context.Context) error {
	if last := s.policyRead.Load(); last != nil && time.Since(*last) < policyLife {
		return nil
	}
	err := s.call(ctx, func(ctx context.Context) error {
		if cluster, ok := s.client.(*redis.ClusterClient); ok {
			return cluster.ForEachMaster(ctx, func(ctx context.Context, master *redis.Client) error { return checkPolicy(ctx, master) })
		}
		return checkPolicy(ctx, s.client)
	})
	if now := time.Now(); err == nil {
		s.policyRead.Store(&now)
	}
	return err
}

// checkPolicy asks INFO, since hosted servers seldom offer CONFIG. A server that
// will not say is taken at its owner's word.
func checkPolicy(ctx context.Context, server redis.Cmdable) error {
	info, err := server.Info(ctx, "memory").Result()
	if _, declined := errors.AsType[redis.Error](err); declined {
		return nil
	}
	_, rest, _ := strings.Cut(info, "\nmaxmemory_policy:")
	policy, _, _ := strings.Cut(rest, "\r")
	if strings.HasPrefix(policy, "allkeys-") && !strings.Contains(info, "\nmaxmemory:0\r") {
		return fmt.Errorf("its maxmemory-policy is %s, which can evict a person's refusal; set it to noeviction, or to a volatile- policy", policy)
	}
	return err
}
