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
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/tetratelabs/wazero"

	"github.com/belay/belay/plugins/internal/meter"
)

// cacheFormat must change whenever the meter's output does, or what it refuses.
const cacheFormat = "4"

// A cacheEntry is the folder that holds one compiled module:
//
//	outline    a sealed file: the checksum of the native code, then the outline
//	native/    wazero's cache, with one file
//
// wazero wants the Wasm even when it has the native code, and spends most of a
// warm start on validating and hashing function bodies that it will not use. So
// the native code is filed as that of the module's outline, which has none.
type cacheEntry struct {
	dir string // empty if there is no disk cache
}

const (
	outlineFile = "outline"
	nativeDir   = "native"
)

var errNoCache = errors.New("no disk cache")

func newCacheEntry(source Source, options Options) cacheEntry {
	if options.CacheDir == "" {
		return cacheEntry{}
	}
	limits := options.Limits
	key := cacheKey(source.Digest, engineVersion(), runtime.GOOS, runtime.GOARCH, limits.ModuleBytes, limits.metered())
	return cacheEntry{filepath.Join(options.CacheDir, "modules", key)}
}

// engineVersion is what wazero goes by to accept native code. A test binary knows
// none, and without this it and a program would keep replacing each other's code.
var engineVersion = sync.OnceValue(func() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, dep := range info.Deps {
		if dep.Path == "github.com/tetratelabs/wazero" {
			return dep.Version
		}
	}
	return info.Main.Version
})

func cacheKey(parts ...any) string {
	return digest(fmt.Appendln([]byte(cacheFormat+" "), parts...))[:32]
}

func (e cacheEntry) load() (*program, error) {
	if e.dir == "" {
		return nil, errNoCache
	}
	content, err := readSealed(filepath.Join(e.dir, outlineFile))
	if err != nil {
		return nil, err
	}
	// wazero checks its code, but not the table of where each function begins.
	native := filepath.Join(e.dir, nativeDir)
	sum, err := checksumNative(native)
	if err != nil {
		return nil, err
	}
	outline, ok := bytes.CutPrefix(content, sum)
	if !ok {
		return nil, errDamaged
	}
	// If wazero has no use for the native code, as on another processor, it must
	// not compile or interpret the outline instead. A context that has already
	// ended lets it read its cache, and nothing more.
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	return compile(ended, wazero.NewRuntimeConfigCompiler(), outline, native)
}

// lock makes processes that start together wait for one compile. It only saves
// time, so it gives up rather than fail.
func (e cacheEntry) lock(ctx context.Context) (unlock func()) {
	if e.dir == "" || os.MkdirAll(filepath.Dir(e.dir), 0o700) != nil {
		return func() {}
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	lock := flock.New(e.dir + ".lock")
	_, _ = lock.TryLockContext(ctx, 20*time.Millisecond)
	return func() { _ = lock.Close() }
}

// build compiles a module in a temporary folder, which then replaces the entry.
func (e cacheEntry) build(ctx context.Context, metered meter.Metered) (*program, error) {
	if e.dir == "" {
		return nil, errNoCache
	}
	prune(filepath.Dir(e.dir))
	temp, err := os.MkdirTemp(filepath.Dir(e.dir), "building-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	whole, entry := filepath.Join(temp, "whole"), filepath.Join(temp, "entry")
	p, err := compile(ctx, wazero.NewRuntimeConfig(), metered.Wasm, whole)
	if err != nil {
		return nil, err
	}
	if fillEntry(ctx, entry, metered.Outline, whole) == nil {
		// A failure here costs the next process a compile, and nothing else.
		_ = os.RemoveAll(e.dir)
		_ = os.Rename(entry, e.dir)
	}
	return p, nil
}

// fillEntry compiles the outline, only to learn wazero's name for its file, and
// puts the native code from the folder whole in its place.
func fillEntry(ctx context.Context, entry string, outline []byte, whole string) error {
	native := filepath.Join(entry, nativeDir)
	p, err := compile(ctx, wazero.NewRuntimeConfig(), outline, native)
	if err != nil {
		return err
	}
	defer p.close()
	from, err := nativeFile(whole)
	if err != nil {
		return err
	}
	to, err := nativeFile(native)
	if err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	sum, err := checksumNative(native)
	if err != nil {
		return err
	}
	return writeSealed(filepath.Join(entry, outlineFile), append(sum, outline...))
}

// nativeFile returns the path of the only file in wazero's cache.
func nativeFile(dir string) (string, error) {
	names, _ := fs.Glob(os.DirFS(dir), "*/*") // the pattern is well-formed
	if len(names) != 1 {
		return "", errDamaged
	}
	return filepath.Join(dir, names[0]), nil
}

func checksumNative(dir string) ([]byte, error) {
	path, err := nativeFile(dir)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, file)
	return sum.Sum(nil), err
}

// prune removes what was written to dir over a month ago, so that replaced
// modules do not pile up. One that is still in use is rebuilt.
func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 30*24*time.Hour {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
