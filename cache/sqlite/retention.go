package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// Each call of Append leaves a row in log_batches, which says when its entries
// expire. The entries of format 1 are one batch, whose first is 0.

const (
	// format1Retention is the least for which those outlive the migration. Nobody
	// recorded what their writers asked for, and this was the default.
	format1Retention = 30 * 24 * time.Hour
	// purgeAtOnce bounds how long a purge holds the write lock.
	purgeAtOnce = 5000
)

// addBatch notes when the last n entries of the log expire.
func (c *conn) addBatch(n int, newest time.Time, retention time.Duration) error {
	err := c.exec(`INSERT INTO log_batches (first, last, time, expires) VALUES (last_insert_rowid() - ? + 1, last_insert_rowid(), ?, ?)`,
		n, nanos(newest), nanos(newest.Add(retention)))
	if err != nil || retention <= format1Retention {
		return err
	}
	// Whoever asks for longer now most likely did so then.
	return c.exec(`UPDATE log_batches SET expires = time + ?1 WHERE first = 0 AND expires < time + ?1`, int64(retention))
}

// removeExpiredEntries deletes up to limit.
func (c *conn) removeExpiredEntries(limit int) error {
	for limit > 0 {
		var first, last int64
		err := c.scan(`SELECT first, last FROM log_batches WHERE expires < ? ORDER BY expires LIMIT 1`, []any{nanos(time.Now())}, &first, &last)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		removed, err := c.removeEntries(`id BETWEEN ? AND ?`, limit, first, last)
		if err == nil && removed < limit {
			err = c.exec(`DELETE FROM log_batches WHERE first = ?`, first)
		}
		if err != nil {
			return err
		}
		limit -= max(removed, 1)
	}
	return nil
}

func (c *conn) removeEntries(where string, limit int, args ...any) (removed int, err error) {
	if err := c.exec(`DELETE FROM log WHERE id IN (SELECT id FROM log WHERE `+where+` LIMIT ?)`, append(args, limit)...); err != nil {
		return 0, err
	}
	err = c.scan(`SELECT changes()`, nil, &removed)
	return removed, err
}

// Purge implements [cache.Purger]. It overwrites what it deletes.
func (s *Store) Purge(ctx context.Context, before time.Time) (total int, err error) {
	for removed := purgeAtOnce; removed == purgeAtOnce && err == nil; {
		err = s.write(ctx, true, func(c *conn) (err error) {
			if err := c.pragma(`secure_delete = ON`); err != nil {
				return err
			}
			removed, err = c.removeEntries(`time < ?`, purgeAtOnce, nanos(before))
			return errors.Join(err, c.pragma(`secure_delete = OFF`))
		})
		if err == nil {
			total += removed
		}
	}
	if err != nil {
		return total, err
	}
	// Until it is folded in and cut, the write-ahead log has the old pages.
	return total, s.run(ctx, s.writer, func(c *conn) error { return c.pragma(`wal_checkpoint(TRUNCATE)`) })
}
