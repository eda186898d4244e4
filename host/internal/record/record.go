// Package record keeps typed values in a [cache.Store], as JSON.
package record

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/belay/belay/cache"
)

// Unchanged is returned by a change function to write nothing. [Update] then
// succeeds.
var Unchanged = errors.New("record unchanged") //nolint:revive,staticcheck // a signal, like fs.SkipDir

// Keep says how a record is kept, as [cache.Record] does. The zero Keep deletes it.
type Keep struct {
	TTL     time.Duration
	Durable bool
}

// Decode reads a stored value. A missing record, nil, is the zero T.
func Decode[T any](value []byte) (T, error) {
	var v, zero T
	if value == nil {
		return zero, nil
	}
	if err := json.Unmarshal(value, &v); err != nil {
		return zero, fmt.Errorf("damaged record in the store: %w", err)
	}
	return v, nil
}

// Get returns the record under key, or the zero T if there is none.
func Get[T any](ctx context.Context, s cache.Store, key string) (T, error) {
	values, err := s.Get(ctx, key)
	if err != nil {
		var zero T
		return zero, err
	}
	return Decode[T](values[0])
}

// Update changes the record under key atomically, and returns it as change left
// it. change may run more than once, each time on a freshly decoded value.
func Update[T any](ctx context.Context, s cache.Store, key string, change func(*T) (Keep, error)) (T, error) {
	var v, zero T
	err := s.Update(ctx, key, func(old []byte) (_ cache.Record, err error) {
		if v, err = Decode[T](old); err != nil {
			return cache.Record{}, err
		}
		keep, err := change(&v)
		if err != nil {
			return cache.Record{}, err
		}
		value, err := json.Marshal(&v)
		return cache.Record{Value: value, TTL: keep.TTL, Durable: keep.Durable}, err
	})
	if err != nil && !errors.Is(err, Unchanged) {
		return zero, err
	}
	return v, nil
}

// Hash returns 32 hex digits that stand for parts in a key. Moving text from one
// part to the next changes the hash.
func Hash(parts ...string) string {
	text := make([]byte, 0, 512) // most fit, and then stay on the stack
	for _, part := range parts {
		text = binary.AppendUvarint(text, uint64(len(part)))
		text = append(text, part...)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}
