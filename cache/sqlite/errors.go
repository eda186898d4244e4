package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/belay/belay/cache"
)

var (
	errClosed  = errors.New("it is closed")
	errBusy    = errors.New("database is busy")
	errForeign = errors.New("it is another program's database")
)

// code returns SQLite's primary result code for err, or 0.
func code(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func locked(err error) bool {
	return errors.Is(err, errBusy) || code(err) == sqlite3.SQLITE_BUSY || code(err) == sqlite3.SQLITE_PROTOCOL
}

// explain adds the path and the way out to err.
func explain(path string, err error) error {
	if way := wayOut(err); way != "" {
		return fmt.Errorf("store %s: %w; %s", path, err, way)
	}
	return fmt.Errorf("store %s: %w", path, err)
}

func wayOut(err error) string {
	c := code(err)
	switch {
	case errors.Is(err, cache.ErrNewerFormat):
		return "upgrade Belay, or give this version a BELAY_HOME of its own"
	case errors.Is(err, errForeign):
		return "move it away, or choose another BELAY_HOME"
	case locked(err):
		return "another process keeps it locked: let that process finish, or end it"
	case c == sqlite3.SQLITE_FULL, errors.Is(err, syscall.ENOSPC):
		return "the disk is full: free some space"
	case c == sqlite3.SQLITE_IOERR:
		return "the disk is full or failing: free some space, or check the disk"
	case c == sqlite3.SQLITE_CORRUPT, c == sqlite3.SQLITE_NOTADB, c == sqlite3.SQLITE_ERROR:
		return "it is damaged: move it away with its -wal and -shm files, and Belay starts a new one, without the old approvals"
	case c == sqlite3.SQLITE_READONLY, c == sqlite3.SQLITE_CANTOPEN, c == sqlite3.SQLITE_PERM, isPathError(err):
		return "it cannot be written: let this user write to it, its -wal and -shm files and its folder, or choose another BELAY_HOME"
	}
	return ""
}

func isPathError(err error) bool {
	var pathErr *fs.PathError
	return errors.As(err, &pathErr)
}
