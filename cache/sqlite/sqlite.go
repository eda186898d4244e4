// Package sqlite is a [cache.Store] in one SQLite database, which many processes
// on one machine can share. It is tuned for processes that live for one check.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/belay/belay/cache"
)

const (
	// sweep is how many expired rows one write removes, beyond those it adds.
	sweep = 16
	// keysPerRead bounds the statements that are kept, one for each number of keys.
	keysPerRead = 16
	// maxIdleWAL is the size up to which a write-ahead log is left for the next
	// process. Reading that much at start costs less than one fsync.
	maxIdleWAL = 512 << 10
)

// A Store is an SQLite database. It runs nothing in the background.
type Store struct {
	path   string
	closed atomic.Bool
	// Lists and log queries have their own connection, so that no check waits for one.
	writer, reader, scanner *queue
}

// Open opens the store at path, and creates it, private to the user, if need be.
//
// It fails only for a file that must never be written: one with
// [cache.ErrNewerFormat], or another program's database. Any other fault, such
// as a lock, damage or a full disk, is reported by each call that it stops, for
// as long as it lasts.
func Open(ctx context.Context, path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	s := &Store{
		path:    path,
		writer:  newQueue(path, readWrite),
		reader:  newQueue(path, readOnly),
		scanner: newQueue(path, readOnly),
	}
	ctx, cancel := context.WithTimeout(ctx, briefLockWait)
	defer cancel()
	err = s.run(ctx, s.reader, func(*conn) error { return nil })
	if errors.Is(err, cache.ErrNewerFormat) || errors.Is(err, errForeign) {
		return nil, err
	}
	return s, nil
}

// Get implements [cache.Store].
func (s *Store) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	values := make([][]byte, len(keys))
	err := s.run(ctx, s.reader, func(c *conn) error {
		for i := 0; i < len(keys); i += keysPerRead {
			if err := c.values(keys[i:min(i+keysPerRead, len(keys))], values[i:]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return values, nil
}

// Update implements [cache.Store]. To replace or delete a durable record is
// durable too, so that a power cut cannot bring back a revoked grant.
func (s *Store) Update(ctx context.Context, key string, change func([]byte) (cache.Record, error)) error {
	var refusal error // from change, and so no fault of the store
	var again bool
	// SQLite must be told before a transaction whether to sync it, and only
	// change knows. So a durable update is rehearsed first.
	try := func(synced bool) error {
		return s.write(ctx, synced, func(c *conn) error {
			old, err := c.record(key)
			if err != nil {
				return err
			}
			var r cache.Record
			r, refusal = change(old.Value)
			again = refusal == nil && !synced && (r.Durable || old.Durable)
			if refusal != nil || again {
				return nil
			}
			return c.setRecord(key, r)
		})
	}
	err := try(false)
	if err == nil && again {
		err = try(true)
	}
	if err != nil {
		return err
	}
	return refusal
}

// List implements [cache.Store].
func (s *Store) List(ctx context.Context, prefix string) (map[string][]byte, error) {
	values := map[string][]byte{}
	err := s.run(ctx, s.scanner, func(c *conn) error {
		rows, err := c.query(`SELECT key, value, expires FROM records WHERE key >= ? ORDER BY key`, prefix)
		if err != nil {
			return err
		}
		defer rows.Close()
		now := nanos(time.Now())
		for rows.Next() {
			var key, value string
			var expires int64
			if err := rows.Scan(&key, &value, &expires); err != nil || !strings.HasPrefix(key, prefix) {
				return err
			}
			if expires > now {
				values[key] = []byte(value)
			}
		}
		return rows.Err()
	})
	if err != nil {
		return nil, err
	}
	return values, nil
}

// Close waits for the calls under way, and makes every later one fail.
//
// The last connection to a database folds the write-ahead log into it, which
// costs this process and the next four fsyncs. A read-only connection cannot do
// so. Which one closes last thus decides whether this process pays.
func (s *Store) Close() error {
	s.closed.Store(true)
	order := []*queue{s.writer, s.scanner, s.reader}
	if wal, err := os.Stat(s.path + "-wal"); err == nil && wal.Size() > maxIdleWAL {
		order = []*queue{s.reader, s.scanner, s.writer}
	}
	var err error
	for _, q := range order {
		q.turn <- struct{}{}
		err = errors.Join(err, q.disconnect())
		<-q.turn
	}
	return err
}

// write runs f in a transaction that holds the write lock from its start.
func (s *Store) write(ctx context.Context, synced bool, f func(*conn) error) error {
	return s.run(ctx, s.writer, func(c *conn) error {
		if err := c.setSynced(synced); err != nil {
			return err
		}
		return c.transact(func() error {
			if err := c.upgrade(); err != nil {
				return err
			}
			return f(c)
		})
	})
}

// record returns the value and durability of a live record, or the zero Record.
func (c *conn) record(key string) (cache.Record, error) {
	var value string
	var durable bool
	err := c.scan(`SELECT value, durable FROM records WHERE key = ? AND expires > ?`,
		[]any{key, nanos(time.Now())}, &value, &durable)
	if errors.Is(err, sql.ErrNoRows) {
		return cache.Record{}, nil
	}
	return cache.Record{Value: []byte(value), Durable: durable}, err
}

// values reads the live records of keys in one statement, since most of a
// statement's cost is in taking and releasing the file's lock.
func (c *conn) values(keys []string, into [][]byte) error {
	args := []any{nanos(time.Now())}
	found := make([]sql.NullString, len(keys))
	columns := make([]any, len(keys))
	for i, key := range keys {
		args, columns[i] = append(args, key), &found[i]
	}
	const column = `, (SELECT value FROM records WHERE expires > ?1 AND key = ?)`
	err := c.scan(`SELECT`+strings.Repeat(column, len(keys))[1:], args, columns...)
	for i, value := range found {
		if value.Valid {
			into[i] = []byte(value.String)
		}
	}
	return err
}

func (c *conn) setRecord(key string, r cache.Record) error {
	if r.TTL <= 0 {
		return c.exec(`DELETE FROM records WHERE key = ?`, key)
	}
	now := time.Now()
	err := c.exec(`INSERT INTO records (key, expires, durable, value) VALUES (?, ?, ?, ifnull(?, x''))
		ON CONFLICT DO UPDATE SET expires = excluded.expires, durable = excluded.durable, value = excluded.value`,
		key, nanos(now.Add(r.TTL)), r.Durable, r.Value)
	if err != nil {
		return err
	}
	return c.removeExpiredRecords(now)
}

func (c *conn) removeExpiredRecords(now time.Time) error {
	// Mostly there are none, and asking is much cheaper than an empty DELETE.
	var oldest int64
	err := c.scan(`SELECT ifnull(min(expires), ?) FROM records`, []any{nanos(now)}, &oldest)
	if err != nil || oldest >= nanos(now) {
		return err
	}
	return c.exec(`DELETE FROM records WHERE id IN (SELECT id FROM records WHERE expires < ? LIMIT ?)`, nanos(now), sweep)
}

// nanos is [time.Time.UnixNano], but stops at the ends of its range.
func nanos(t time.Time) int64 { return int64(t.Sub(time.Unix(0, 0))) }
