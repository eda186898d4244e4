package sqlite_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/cachetest"
	"github.com/belay/belay/cache/sqlite"
)

func Example() {
	dir, err := os.MkdirTemp("", "belay")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	store, err := sqlite.Open(context.Background(), filepath.Join(dir, "belay.db"))
	if err != nil {
		fmt.Println(err)
		return
	}
	defer store.Close()
	fmt.Println(store.List(context.Background(), "approval/"))
	// Output: map[] <nil>
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempPath(t testing.TB) string { return filepath.Join(t.TempDir(), "state", "belay.db") }

func open(t testing.TB, path string) *sqlite.Store {
	t.Helper()
	s, err := sqlite.Open(context.Background(), path)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// raw opens the database as another program would.
func raw(t testing.TB, path string) *sql.DB {
	db, err := sql.Open("sqlite", path)
	must(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db
}

func execute(t testing.TB, db *sql.DB, query string) {
	t.Helper()
	_, err := db.Exec(query)
	must(t, err)
}

func set(s cache.Store, key, value string) error {
	return s.Update(context.Background(), key, func([]byte) (cache.Record, error) {
		return cache.Record{Value: []byte(value), TTL: time.Hour}, nil
	})
}

func get(t testing.TB, s cache.Store, key string) string {
	t.Helper()
	values, err := s.Get(context.Background(), key)
	must(t, err)
	return string(values[0])
}

func TestContract(t *testing.T) {
	cachetest.Run(t, func(t *testing.T) cachetest.Backend {
		path := tempPath(t)
		return cachetest.Backend{Shared: true, Open: func() cache.Store { return open(t, path) }}
	})
}

func TestOddPathsAndPrivateModes(t *testing.T) {
	names := []string{"a b", "50%25#1", "ü&mode=ro"}
	if runtime.GOOS != "windows" {
		names = append(names, "what?mode=memory", `back\slash`, "file:x")
	}
	for _, name := range names {
		dir := filepath.Join(t.TempDir(), name)
		path := filepath.Join(dir, name)
		must(t, set(open(t, path), "a/1", "v"))
		for file, want := range map[string]os.FileMode{dir: 0o700, path: 0o600, path + "-wal": 0o600, path + "-shm": 0o600} {
			info, err := os.Stat(file)
			must(t, err)
			if got := info.Mode().Perm(); got != want && runtime.GOOS != "windows" {
				t.Errorf("%s has mode %o, want %o", file, got, want)
			}
		}
	}
}

func TestShortLivedProcessesRemoveExpiredRecords(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := tempPath(t)
		s := open(t, path)
		for i := range 100 {
			must(t, set(s, "old/"+strconv.Itoa(i), "v"))
		}
		time.Sleep(2 * time.Hour)
		for i := range 10 {
			s := open(t, path)
			must(t, set(s, "new/"+strconv.Itoa(i), "v"))
			must(t, s.Close())
		}
		var rows int
		must(t, raw(t, path).QueryRow(`SELECT count(*) FROM records`).Scan(&rows))
		if rows != 10 {
			t.Errorf("%d rows are left, want 10", rows)
		}
	})
}

func TestShortLivedProcessesSeldomCheckpoint(t *testing.T) {
	path := tempPath(t)
	checkpoints := 0
	for range 100 {
		oneShot(t, path)
		if wal, err := os.Stat(path + "-wal"); err != nil {
			checkpoints++
		} else if wal.Size() > 1<<20 {
			t.Fatalf("the write-ahead log has grown to %d bytes", wal.Size())
		}
	}
	if checkpoints == 0 || checkpoints > 10 {
		t.Errorf("%d of 100 processes made a checkpoint", checkpoints)
	}
}

// oneShot does to the store what a hook does for a cached URL.
func oneShot(t testing.TB, path string) {
	s, err := sqlite.Open(context.Background(), path)
	must(t, err)
	get(t, s, "verdict/1")
	must(t, s.Append(context.Background(), 24*time.Hour, entry(1, time.Now())))
	must(t, s.Close())
}

func entry(i int, at time.Time) cache.Entry {
	labels := cache.Labels{
		Run:     "run" + strconv.Itoa(i/100),
		Agent:   "agent" + strconv.Itoa(i%30),
		Site:    "site" + strconv.Itoa(i*7919%5000) + ".test",
		Outcome: "allow",
	}
	if i%1000 == 0 {
		labels.Outcome = "ask"
	}
	return cache.Entry{Time: at, Labels: labels, Data: make([]byte, 300)}
}
