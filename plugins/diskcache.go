package plugins

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// cacheFormat changes whenever the same module must be compiled anew.
const cacheFormat = "1"

// A cacheEntry is the folder that holds one compiled module.
type cacheEntry struct {
	dir    string
	limits Limits
}

func newCacheEntry(source Source, options Options) *cacheEntry {
	if options.CacheDir == "" {
		return nil
	}
	key := digest(fmt.Appendf(nil, "%s %s %d", cacheFormat, source.Digest, options.Limits.ModuleBytes))
	return &cacheEntry{filepath.Join(options.CacheDir, "modules", key[:32]), options.Limits}
}

func (e *cacheEntry) load(ctx context.Context) (*program, error) {
	want, err := os.ReadFile(filepath.Join(e.dir, "sum"))
	if err != nil {
		return nil, err
	}
	got, err := checksum(filepath.Join(e.dir, "code"))
	if err != nil || !bytes.Equal(got, want) {
		return nil, errors.New("damaged")
	}
	wasm, err := os.ReadFile(filepath.Join(e.dir, "code", "module.wasm"))
	if err != nil {
		return nil, err
	}
	return compile(ctx, wasm, e.limits, filepath.Join(e.dir, "code"))
}

func (e *cacheEntry) lock(ctx context.Context) (unlock func()) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	_ = os.MkdirAll(filepath.Dir(e.dir), 0o700)
	lock := flock.New(e.dir + ".lock")
	_, _ = lock.TryLockContext(ctx, 20*time.Millisecond)
	return func() { _ = lock.Close() }
}

func (e *cacheEntry) build(ctx context.Context, wasm []byte) (*program, error) {
	temp, err := os.MkdirTemp(filepath.Dir(e.dir), "tmp")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	code := filepath.Join(temp, "code")
	p, err := compile(ctx, wasm, e.limits, code)
	if err != nil {
		return nil, err
	}
	if os.WriteFile(filepath.Join(code, "module.wasm"), wasm, 0o600) != nil {
		return p, nil
	}
	if sum, err := checksum(code); err == nil && os.WriteFile(filepath.Join(temp, "sum"), sum, 0o600) == nil {
		_ = os.RemoveAll(e.dir)
		_ = os.Rename(temp, e.dir)
	}
	return p, nil
}

func checksum(dir string) ([]byte, error) {
	sum := crc32.NewIEEE()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(sum, file)
		return err
	})
	return sum.Sum(nil), err
}
