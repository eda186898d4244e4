package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
)

// A mode is the query of a database URI.
type mode string

const (
	readOnly mode = "mode=ro"
	// In WAL mode, synchronous(NORMAL) can lose the last writes in a power cut,
	// but cannot damage the file. fullfsync is what makes a sync real on macOS.
	readWrite mode = "mode=rw&_pragma=synchronous(NORMAL)&_pragma=fullfsync(1)&_pragma=journal_size_limit(8388608)"
)

// A conn is one connection, which keeps its prepared statements. They are all
// short and take no context, since the driver starts a goroutine for each
// statement that can be cancelled.
type conn struct {
	db     *sql.DB
	conn   *sql.Conn
	stmts  map[string]*sql.Stmt
	synced bool
}

func dial(path string, m mode) (*conn, error) {
	uri := url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: string(m)}
	if !strings.HasPrefix(uri.Path, "/") {
		uri.Path = "/" + uri.Path // a drive letter
	}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	c, err := db.Conn(context.Background())
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &conn{db: db, conn: c, stmts: map[string]*sql.Stmt{}}, nil
}

func (c *conn) close() error {
	for _, stmt := range c.stmts {
		stmt.Close()
	}
	c.conn.Close()
	return c.db.Close()
}

func (c *conn) prepare(query string) (*sql.Stmt, error) {
	if stmt, ok := c.stmts[query]; ok {
		return stmt, nil
	}
	stmt, err := c.conn.PrepareContext(context.Background(), query)
	if err == nil {
		c.stmts[query] = stmt
	}
	return stmt, err
}

func (c *conn) exec(query string, args ...any) error {
	stmt, err := c.prepare(query)
	if err == nil {
		_, err = stmt.Exec(args...)
	}
	return err
}

// scan reads the first row of a query into dest.
func (c *conn) scan(query string, args []any, dest ...any) error {
	stmt, err := c.prepare(query)
	if err != nil {
		return err
	}
	return stmt.QueryRow(args...).Scan(dest...)
}

func (c *conn) query(query string, args ...any) (*sql.Rows, error) {
	stmt, err := c.prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.Query(args...)
}

// transact commits what f does, unless it fails or panics.
func (c *conn) transact(f func() error) error {
	if err := c.exec(`BEGIN IMMEDIATE`); err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			_ = c.exec(`ROLLBACK`) // after some faults SQLite has done so already
		}
	}()
	if err := f(); err != nil {
		return err
	}
	err := c.exec(`COMMIT`)
	committed = err == nil
	return err
}

// setSynced says whether a commit waits for the disk.
func (c *conn) setSynced(synced bool) error {
	if synced == c.synced {
		return nil
	}
	setting := `synchronous = NORMAL`
	if synced {
		setting = `synchronous = FULL`
	}
	err := c.pragma(setting)
	if err == nil {
		c.synced = synced
	}
	return err
}

// pragma runs one that acts when it is prepared, so that it cannot be kept.
func (c *conn) pragma(setting string) error {
	_, err := c.conn.ExecContext(context.Background(), `PRAGMA `+setting)
	return err
}
