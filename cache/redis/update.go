package redis

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/belay/belay/cache"
)

// contentionWait is how long an update goes on while others change its key.
const contentionWait = 5 * time.Second

//go:embed update.lua
var updateSource string

var updateScript = sync.OnceValue(func() *redis.Script { return redis.NewScript(updateSource) })

var errContended = errors.New("too many agents are changing one record")

// Update implements [cache.Store]. It reads, calls change, and writes if nobody
// else has written meanwhile. When a connection breaks, the write is sent again,
// and a receipt on the server keeps it from being applied twice.
func (s *Store) Update(ctx context.Context, key string, change func([]byte) (cache.Record, error)) error {
	giveUp := time.After(contentionWait + s.timeout)
	turn := s.turns[checksum([]byte(key))%uint32(len(s.turns))]
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return ctx.Err()
	case <-giveUp:
		return s.explain(errContended)
	}
	receipt := s.shardOf(key) + "receipt:" + rand.Text()
	for pause := time.Millisecond; ; pause = min(2*pause, 16*time.Millisecond) {
		if done, err := s.tryUpdate(ctx, key, receipt, change); done || err != nil {
			return err
		}
		select {
		case <-time.After(mathrand.N(pause)):
		case <-giveUp:
			return s.explain(errContended)
		}
	}
}

func (s *Store) tryUpdate(ctx context.Context, key, receipt string, change func([]byte) (cache.Record, error)) (done bool, err error) {
	records, err := s.fetch(ctx, key)
	if err != nil {
		return false, err
	}
	old := records[0]
	r, err := change(old.value)
	if err != nil {
		return false, err
	}
	var value []byte // none deletes
	if r.TTL > 0 {
		value = encode(r)
	} else if old.revision == nil {
		return true, nil
	}
	shard := s.shardOf(key)
	keys := []string{s.recordKey(key), shard + "keys:" + kind(key), shard + "kinds", receipt}
	err = s.call(ctx, func(ctx context.Context) (err error) {
		done, err = updateScript().Run(ctx, s.client, keys,
			key, kind(key), old.revision, value, max(r.TTL.Milliseconds(), 1), s.receiptTTL().Milliseconds(), r.Durable).Bool()
		return err
	})
	if done && s.waitReplicas > 0 && (r.Durable || old.durable) {
		err = s.call(ctx, func(ctx context.Context) error { return s.awaitReplicas(ctx, receipt) })
	}
	return done, err
}

// receiptTTL outlasts the retries of a write, and any copy of it still on its way.
func (s *Store) receiptTTL() time.Duration { return contentionWait + 5*s.timeout }

// awaitReplicas waits until enough replicas have the write with this receipt.
// WAIT covers only its own connection, so that first touches the receipt, which
// also shows that the server is still one that saw the write.
func (s *Store) awaitReplicas(ctx context.Context, receipt string) (err error) {
	master := s.client
	if cluster, ok := s.client.(*redis.ClusterClient); ok {
		if master, err = cluster.MasterForKey(ctx, receipt); err != nil {
			return err
		}
	}
	pipe := master.Pipeline()
	touched := pipe.PExpire(ctx, receipt, s.receiptTTL())
	wait := redis.NewIntCmd(ctx, "WAIT", s.waitReplicas, s.timeout.Milliseconds()/2+1)
	if err := pipe.Process(ctx, wait); err != nil {
		return err
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return err
	}
	if !touched.Val() || wait.Val() < int64(s.waitReplicas) {
		return fmt.Errorf("fewer than %d replicas confirmed the write, so a failover could lose it; check the replicas", s.waitReplicas)
	}
	return nil
}
