package sqlite

import (
	"context"
	"fmt"
	"iter"
	"math"
	"strconv"
	"time"

	"github.com/belay/belay/cache"
)

// pageSize is how many entries are read at once. Between pages no lock is held,
// so a slow reader of the log holds up nobody.
const pageSize = 256

// Append implements [cache.Store].
func (s *Store) Append(ctx context.Context, retention time.Duration, entries ...cache.Entry) error {
	return s.write(ctx, false, func(c *conn) error {
		var newest time.Time
		for _, e := range entries {
			if e.Time.After(newest) {
				newest = e.Time
			}
			// An empty label is NULL, and so costs no index entry.
			err := c.exec(`INSERT INTO log (time, run, site, agent, outcome, data)
				VALUES (?, nullif(?, ''), nullif(?, ''), nullif(?, ''), nullif(?, ''), ?)`,
				nanos(e.Time), e.Run, e.Site, e.Agent, e.Outcome, e.Data)
			if err != nil {
				return err
			}
		}
		if retention > 0 && len(entries) > 0 {
			if err := c.addBatch(len(entries), newest, retention); err != nil {
				return err
			}
		}
		return c.removeExpiredEntries(len(entries) + sweep)
	})
}

// Log implements [cache.Store].
func (s *Store) Log(ctx context.Context, q cache.Query) iter.Seq2[cache.Entry, error] {
	return func(yield func(cache.Entry, error) bool) {
		r, err := s.newLogReader(ctx, q)
		for err == nil && r.low <= r.high {
			var page []cache.Entry
			err = s.run(ctx, s.scanner, func(c *conn) (err error) {
				page, err = r.next(c)
				return err
			})
			for _, e := range page {
				if !yield(e, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(cache.Entry{}, err)
		}
	}
}

// A logReader pages through the entries that match a query.
type logReader struct {
	cache.Query
	since, until int64
	low, high    int64 // the ids still to be read, inclusive
}

// newLogReader turns the query's cursor and times into a range of ids. Entries
// may be out of order in time, so each page checks the times again.
func (s *Store) newLogReader(ctx context.Context, q cache.Query) (*logReader, error) {
	r := &logReader{Query: q, since: nanos(q.Since), until: math.MaxInt64}
	if !q.Until.IsZero() {
		r.until = nanos(q.Until)
	}
	var after uint64
	if q.After != "" {
		var err error
		if after, err = strconv.ParseUint(q.After, 10, 62); err != nil {
			return nil, fmt.Errorf("%w: %q", cache.ErrBadCursor, q.After)
		}
	}
	err := s.run(ctx, s.scanner, func(c *conn) error {
		// After a cursor there is seldom enough left to be worth narrowing.
		if q.After != "" || q.Since.IsZero() && q.Until.IsZero() {
			return c.scan(`SELECT 1, ifnull(max(id), 0) FROM log`, nil, &r.low, &r.high)
		}
		return c.scan(`SELECT ifnull(min(id), 1), ifnull(max(id), 0) FROM log INDEXED BY log_time WHERE time >= ? AND time < ?`,
			[]any{r.since, r.until}, &r.low, &r.high)
	})
	r.low = max(r.low, int64(after)+1)
	return r, err
}

func (r *logReader) next(c *conn) ([]cache.Entry, error) {
	query, args := r.statement()
	rows, err := c.query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var page []cache.Entry
	var id, at int64
	for rows.Next() {
		var e cache.Entry
		if err := rows.Scan(&id, &at, &e.Run, &e.Site, &e.Agent, &e.Outcome, &e.Data); err != nil {
			return nil, err
		}
		e.Cursor, e.Time = strconv.FormatInt(id, 10), time.Unix(0, at)
		page = append(page, e)
	}
	switch {
	case rows.Err() != nil:
		return nil, rows.Err()
	case len(page) < pageSize:
		r.low = r.high + 1
	case r.NewestFirst:
		r.high = id - 1
	default:
		r.low = id + 1
	}
	return page, nil
}

// statement returns the SQL for the next page. It names the index, since SQLite
// has no statistics to tell it that a run is rarer than an outcome.
func (r *logReader) statement() (query string, args []any) {
	index, where, order := "NOT INDEXED", "id BETWEEN ? AND ? AND time >= ? AND time < ?", "ASC"
	args = []any{r.low, r.high, r.since, r.until}
	commonestFirst := []struct{ column, value string }{
		{"outcome", r.Outcome}, {"agent", r.Agent}, {"site", r.Site}, {"run", r.Run},
	}
	for _, label := range commonestFirst {
		if label.value != "" {
			index = "INDEXED BY log_" + label.column
			where += " AND " + label.column + " = ?"
			args = append(args, label.value)
		}
	}
	if r.NewestFirst {
		order = "DESC"
	}
	const columns = `id, time, ifnull(run, ''), ifnull(site, ''), ifnull(agent, ''), ifnull(outcome, ''), data`
	return fmt.Sprintf(`SELECT %s FROM log %s WHERE %s ORDER BY id %s LIMIT %d`, columns, index, where, order, pageSize), args
}
