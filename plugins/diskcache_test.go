package plugins

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/belay/belay/internal/guesttest"
	"github.com/belay/belay/plugins/internal/meter"
)

// A cacheTest stands for a series of processes that share a cache folder.
type cacheTest struct {
	*testing.T
	dir   string
	reads atomic.Int32 // of the module's source, one for each compile
}

func newCacheTest(t *testing.T) *cacheTest { return &cacheTest{T: t, dir: t.TempDir()} }

func (c *cacheTest) open() *Module {
	source := Bytes("guest", guesttest.Guest{}.Wasm())
	read := source.Read
	source.Read = func() ([]byte, error) {
		c.reads.Add(1)
		return read()
	}
	return New(source, Options{CacheDir: c.dir})
}

func (c *cacheTest) use() {
	m := c.open()
	defer m.Close()
	if info, err := m.Describe(c.Context(), ""); err != nil || info.Name != "guest" {
		c.Errorf("Describe = %+v, %v", info, err)
	}
	wantSafe(c, m)
}

func (c *cacheTest) wantCompiles(want int32) {
	c.Helper()
	if got := c.reads.Swap(0); got != want {
		c.Errorf("compiled %d times; want %d", got, want)
	}
}

func (c *cacheTest) file(pattern string) string {
	c.Helper()
	names, _ := fs.Glob(os.DirFS(c.dir), pattern)
	if len(names) != 1 {
		c.Fatalf("%s matches %q", pattern, names)
	}
	return filepath.Join(c.dir, names[0])
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestManyColdStartsCompileOnce(t *testing.T) {
	c := newCacheTest(t)
	var starts sync.WaitGroup
	for range 30 {
		starts.Go(c.use)
	}
	starts.Wait()
	c.wantCompiles(1)
}

func TestWarmDescriptionLoadsNothing(t *testing.T) {
	c := newCacheTest(t)
	c.use()
	m := c.open()
	defer m.Close()
	if _, err := m.Describe(t.Context(), ""); err != nil || m.pool.Load() != nil {
		t.Errorf("Describe: %v; loaded: %v", err, m.pool.Load() != nil)
	}
	if _, err := m.Describe(t.Context(), `{"other":1}`); err != nil || m.pool.Load() == nil {
		t.Errorf("with other settings: %v; loaded: %v", err, m.pool.Load() != nil)
	}
}

func TestDamageIsRepaired(t *testing.T) {
	for pattern, compiles := range map[string]int32{"modules/*/outline": 1, "modules/*/native/*/*": 1, "descriptions/*": 0} {
		c := newCacheTest(t)
		c.use()
		c.wantCompiles(1)
		good, err := os.ReadFile(c.file(pattern))
		must(t, err)
		damaged := [][]byte{nil, good[:len(good)/2], good[:len(good)-1]}
		for _, at := range []int{0, 13, 22, 30, len(good) / 2, len(good) - 1} {
			flipped := bytes.Clone(good)
			flipped[at] ^= 0x10
			damaged = append(damaged, flipped)
		}
		for _, content := range damaged {
			must(t, os.WriteFile(c.file(pattern), content, 0o600))
			c.use()
			c.use()
			c.wantCompiles(compiles)
		}
	}
}

// wazero names native code after the processor too, so on another one it finds
// none. It must not then compile the outline, whose every function is a trap.
func TestCodeFromAnotherProcessorIsRebuilt(t *testing.T) {
	c := newCacheTest(t)
	c.use()
	native := c.file("modules/*/native/*/*")
	must(t, os.Rename(native, native+"0"))
	c.use()
	c.use()
	c.wantCompiles(2)
}

func TestUnwritableCacheOnlyCostsSpeed(t *testing.T) {
	c := newCacheTest(t)
	c.dir = filepath.Join(guesttest.Guest{}.File(t), "under a file")
	c.use()
	c.use()
	c.wantCompiles(2)
}

func TestOldEntriesArePruned(t *testing.T) {
	c := newCacheTest(t)
	old, then := filepath.Join(c.dir, "modules", "old"), time.Now().AddDate(0, -2, 0)
	must(t, os.MkdirAll(old, 0o700))
	must(t, os.Chtimes(old, then, then))
	c.use()
	if _, err := os.Stat(old); err == nil {
		t.Error("the old entry is still there")
	}
}

func TestCachedCodeKeepsToItsOwnLimits(t *testing.T) {
	dir := t.TempDir()
	for _, depth := range []int{100, 1, 100} {
		m := openGuest(t, guesttest.Guest{}, Options{CacheDir: dir, Limits: Limits{CallDepth: depth}})
		if _, err := m.Ask(t.Context(), checkMessage, nil); (err != nil) != (depth == 1) {
			t.Errorf("at depth %d: %v", depth, err)
		}
	}
}

func TestCacheFormatFollowsTheMeter(t *testing.T) {
	code := "loop call $f i32.const 0 i32.const 0 i32.const 0 memory.fill return end"
	metered, err := meter.Rewrite(guesttest.Module{Funcs: []guesttest.Func{{Name: "f", Code: code}}}.Wasm(), Limits{}.withDefaults().metered())
	must(t, err)
	if got := fmt.Sprintf("%s %.8s", cacheFormat, digest(metered.Wasm)); got != "4 eddd4bfb" {
		t.Errorf("format and output are %q: if the output changed, raise cacheFormat; then update this test", got)
	}
}
