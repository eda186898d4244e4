//go:build linux || darwin

package sqlite_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// alone reports whether the test has a process to itself, and so may change that
// process's limits. If not, it runs the test in one that does.
func alone(t *testing.T) bool {
	if os.Getenv(childVariable) != "" {
		return true
	}
	if out, err := child(t, "alone").Output(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	return false
}

// A limit on the size of files stands in for a full disk: writes stop part way.
func TestFullDisk(t *testing.T) {
	if !alone(t) {
		return
	}
	var roomy syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &roomy))
	large := strings.Repeat("x", 1<<20)
	for _, room := range []uint64{0, 5000, 40_000, 200_000} {
		for _, path := range []string{tempPath(t), fixture(t)} {
			must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: roomy.Max}))
			s := open(t, path)
			wantFault(t, set(s, "a/1", large), path, "free some space")
			must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &roomy))
			if got := get(t, s, "a/1"); got != "" {
				t.Errorf("a failed write left %d bytes", len(got))
			}
			must(t, set(s, "a/1", large))
		}
	}
}

func TestReadOnlyStore(t *testing.T) {
	if !alone(t) {
		return
	}
	if os.Geteuid() == 0 {
		must(t, syscall.Seteuid(65534)) // file modes do not bind root
		if !writable(os.TempDir()) {
			t.Skip("only root can use the temporary folder")
		}
	}
	path := tempPath(t)
	s := open(t, path)
	must(t, set(s, "grant/1", "kept"))
	must(t, s.Close())
	chmod := func(file, folder os.FileMode) {
		for _, suffix := range []string{"", "-wal", "-shm"} {
			must(t, os.Chmod(path+suffix, file))
		}
		must(t, os.Chmod(filepath.Dir(path), folder))
	}
	for _, mode := range []os.FileMode{0o400, 0} {
		chmod(mode, 0o500)
		s = open(t, path)
		wantFault(t, set(s, "a/1", "v"), path, "cannot be written")
		chmod(0o600, 0o700)
		must(t, set(s, "a/1", "v"))
		if got := get(t, s, "grant/1"); got != "kept" {
			t.Errorf("Get = %q", got)
		}
		must(t, s.Close())
	}
}

func writable(dir string) bool {
	probe, err := os.MkdirTemp(dir, "probe")
	return err == nil && os.Remove(probe) == nil
}
