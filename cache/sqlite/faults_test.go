package sqlite_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/sqlite"
)

// wantFault checks that err names the store and says words.
func wantFault(t *testing.T, err error, path, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with the path and %q", err, words)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

// fixture copies the store of format 1, which every later version must open.
func fixture(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "belay.db")
	must(t, os.WriteFile(path, read(t, "testdata/format1.db"), 0o600))
	return path
}

func TestFormat1(t *testing.T) {
	s := open(t, fixture(t))
	if got := get(t, s, "grant/1"); got != "kept" {
		t.Errorf("Get = %q", got)
	}
	var got string
	for e, err := range s.Log(t.Context(), cache.Query{Labels: cache.Labels{Run: "r", Agent: "a", Site: "s.test", Outcome: "allow"}}) {
		must(t, err)
		got += e.Time.UTC().Format(time.DateOnly) + " " + string(e.Data)
	}
	if got != "2026-01-02 {}" {
		t.Errorf("Log = %q", got)
	}
	must(t, set(s, "a/1", "v"))
}

func TestEntriesOfFormat1OutliveTheMigration(t *testing.T) {
	const day = 24 * time.Hour
	for retention, life := range map[time.Duration]time.Duration{time.Second: 30 * day, 365 * day: 365 * day} {
		path := fixture(t)
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)))
			s := open(t, path)
			kept := func() bool {
				must(t, s.Append(t.Context(), time.Second, cache.Entry{Time: time.Now()}))
				found := 0
				for _, err := range s.Log(t.Context(), cache.Query{Labels: cache.Labels{Run: "r"}}) {
					must(t, err)
					found++
				}
				return found > 0
			}
			kept()
			must(t, s.Append(t.Context(), retention, cache.Entry{Time: time.Now()}))
			if time.Sleep(life - day); !kept() {
				t.Errorf("with a retention of %v, they went early", retention)
			}
			if time.Sleep(2 * day); kept() {
				t.Errorf("with a retention of %v, they are still there", retention)
			}
		})
	}
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	path := fixture(t)
	running := open(t, path)
	must(t, set(running, "a/1", "v"))
	newer := raw(t, path)
	execute(t, newer, `PRAGMA user_version = 3`)
	must(t, newer.Close())
	before, wal := read(t, path), read(t, path+"-wal")

	if err := set(running, "a/1", "w"); !errors.Is(err, cache.ErrNewerFormat) {
		t.Errorf("a write after the upgrade: %v", err)
	}
	must(t, running.Close())
	_, err := sqlite.Open(t.Context(), path)
	if wantFault(t, err, path, "upgrade Belay"); !errors.Is(err, cache.ErrNewerFormat) {
		t.Errorf("Open: %v", err)
	}
	if !bytes.Equal(before, read(t, path)) || !bytes.Equal(wal, read(t, path+"-wal")) {
		t.Error("the store was changed")
	}
}

func TestForeignDatabaseIsRefusedUntouched(t *testing.T) {
	for _, setup := range []string{`CREATE TABLE notes (text)`, `PRAGMA application_id = 7`} {
		path := filepath.Join(t.TempDir(), "notes.db")
		execute(t, raw(t, path), setup)
		before := read(t, path)
		_, err := sqlite.Open(t.Context(), path)
		wantFault(t, err, path, "another program")
		if !bytes.Equal(before, read(t, path)) {
			t.Error("the database was changed")
		}
	}
}

func TestDamagedStoreIsKeptUntilSomeoneMovesIt(t *testing.T) {
	good := read(t, "testdata/format1.db")
	for name, damaged := range map[string][]byte{
		"text":        []byte("this is not a database"),
		"truncated":   good[:5000],
		"overwritten": append(good[:4096:4096], bytes.Repeat([]byte{0xff}, len(good)-4096)...),
	} {
		t.Run(name, func(t *testing.T) {
			path := fixture(t)
			must(t, os.WriteFile(path, damaged, 0o600))
			s := open(t, path)
			_, err := s.Get(t.Context(), "grant/1")
			wantFault(t, err, path, "damaged")
			wantFault(t, set(s, "a/1", "v"), path, "damaged")
			wantFault(t, s.Append(t.Context(), 0, entry(1, time.Now())), path, "damaged")
			if !bytes.Equal(damaged, read(t, path)) {
				t.Error("the damaged file was changed")
			}
			must(t, os.Rename(path, path+".damaged"))
			must(t, set(s, "a/1", "v"))
		})
	}
}

func TestLockedStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := fixture(t)
		holder := raw(t, path)
		execute(t, holder, `PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE`)
		var s *sqlite.Store
		within := func(least, most time.Duration, f func()) {
			t.Helper()
			start := time.Now()
			f()
			if waited := time.Since(start); waited < least || waited > most {
				t.Errorf("waited %v, want %v to %v", waited, least, most)
			}
		}
		within(0, time.Second, func() { s = open(t, path) })
		within(time.Second, 1200*time.Millisecond, func() {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			_, err := s.Get(ctx, "grant/1")
			if wantFault(t, err, path, "locked"); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("Get past its deadline: %v", err)
			}
		})
		within(5*time.Second, 5200*time.Millisecond, func() { wantFault(t, set(s, "a/1", "v"), path, "locked") })
		within(0, time.Second, func() { wantFault(t, s.Append(t.Context(), 0), path, "locked") })
		must(t, holder.Close())
		must(t, set(s, "a/1", "v"))
	})
}

func TestRunningProcessFollowsAReplacedStore(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not remove open files")
	}
	synctest.Test(t, func(t *testing.T) {
		path := tempPath(t)
		running := open(t, path)
		must(t, set(running, "grant/1", "old"))
		must(t, os.RemoveAll(filepath.Dir(path)))
		must(t, set(open(t, path), "grant/1", "new"))
		time.Sleep(time.Second)
		must(t, set(running, "a/1", "v"))
		if got := get(t, running, "grant/1") + get(t, open(t, path), "a/1"); got != "newv" {
			t.Errorf("the two processes see %q", got)
		}
	})
}

func TestFileInPlaceOfTheFolder(t *testing.T) {
	path := tempPath(t)
	must(t, os.WriteFile(filepath.Dir(path), nil, 0o600))
	s := open(t, path)
	wantFault(t, set(s, "a/1", "v"), path, "cannot be written")
	must(t, os.Remove(filepath.Dir(path)))
	must(t, set(s, "a/1", "v"))
}
