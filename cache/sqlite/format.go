package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/belay/belay/cache"
)

const (
	applicationID = 0x424c4159 // "BLAY"
	formatVersion = 2
)

// migrations lead from each format to the next, starting at an empty file.
func migrations() []string { return []string{format1, format2(time.Now())} }

// Times are Unix nanoseconds. AUTOINCREMENT keeps a cursor from being used twice.
const format1 = `
CREATE TABLE records (
	id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
	expires INTEGER NOT NULL, durable INTEGER NOT NULL, value BLOB NOT NULL);
CREATE INDEX records_expires ON records (expires);
CREATE TABLE log (
	id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL,
	run TEXT, site TEXT, agent TEXT, outcome TEXT, data BLOB);
CREATE INDEX log_time ON log (time);
CREATE INDEX log_run ON log (run) WHERE run IS NOT NULL;
CREATE INDEX log_site ON log (site) WHERE site IS NOT NULL;
CREATE INDEX log_agent ON log (agent) WHERE agent IS NOT NULL;
CREATE INDEX log_outcome ON log (outcome) WHERE outcome IS NOT NULL;
`

// format2 also keeps the first release out, which would misread the records.
func format2(now time.Time) string {
	return fmt.Sprintf(`
CREATE TABLE log_batches (first INTEGER PRIMARY KEY, last INTEGER NOT NULL, time INTEGER NOT NULL, expires INTEGER NOT NULL);
CREATE INDEX log_batches_expires ON log_batches (expires);
INSERT INTO log_batches SELECT 0, id, %d, %d FROM log ORDER BY id DESC LIMIT 1;
`, nanos(now), nanos(now.Add(format1Retention)))
}

var errBlank = errors.New("the database is empty")

// creating keeps this process from connecting to a file that ensureFile still
// has open: closing any descriptor of a file drops all the process's locks on it.
var creating sync.Mutex

// ensureFile creates path, private to the user, if it is missing. SQLite gives
// the files that it puts beside it the same mode.
func ensureFile(path string) (os.FileInfo, error) {
	creating.Lock()
	defer creating.Unlock()
	if file, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Stat()
}

// connect opens a database of our format, and gives an empty one that format.
func connect(path string, m mode) (*conn, error) {
	c, err := dialChecked(path, m)
	// A process killed while creating the store leaves a journal, which only a
	// connection that may write can roll back.
	if errors.Is(err, errBlank) || code(err) == sqlite3.SQLITE_READONLY {
		if err := create(path); err != nil {
			return nil, err
		}
		return dialChecked(path, m)
	}
	return c, err
}

func dialChecked(path string, m mode) (*conn, error) {
	c, err := dial(path, m)
	if err != nil {
		return nil, err
	}
	if err := c.checkFormat(); err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

// create writes the schema, unless another process does so first.
func create(path string) (err error) {
	c, err := dial(path, readWrite)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.close()) }()
	if err := c.checkFormat(); !errors.Is(err, errBlank) {
		return err
	}
	if err := c.exec(`PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	return c.transact(func() error {
		if err := c.checkFormat(); !errors.Is(err, errBlank) {
			return err
		}
		return errors.Join(c.upgrade(), c.pragma(fmt.Sprint(`application_id = `, applicationID)))
	})
}

// checkFormat reads the schema's counter first: once that is set, so is the rest.
func (c *conn) checkFormat() error {
	var changes, id int
	if err := c.scan(`PRAGMA schema_version`, nil, &changes); err != nil {
		return err
	}
	if err := c.scan(`PRAGMA application_id`, nil, &id); err != nil {
		return err
	}
	switch {
	case id == applicationID:
		_, err := c.version()
		return err
	case id == 0 && changes == 0:
		return errBlank
	}
	return errForeign
}

// version fails if a newer Belay has upgraded the store.
func (c *conn) version() (version int, err error) {
	if err = c.scan(`PRAGMA user_version`, nil, &version); err == nil && version > formatVersion {
		err = fmt.Errorf("%w (format %d; this version reads %d)", cache.ErrNewerFormat, version, formatVersion)
	}
	return version, err
}

// upgrade begins each transaction that writes, so a migration is part of the
// first and stands or falls with it. Reading needs none.
func (c *conn) upgrade() error {
	version, err := c.version()
	if err != nil || version == formatVersion {
		return err
	}
	if _, err := c.conn.ExecContext(context.Background(), strings.Join(migrations()[max(version, 0):], "")); err != nil {
		return err
	}
	return c.pragma(fmt.Sprint(`user_version = `, formatVersion))
}
