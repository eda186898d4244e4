package host

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"path/filepath"
	"sync"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/memory"
	"github.com/belay/belay/cache/redis"
	"github.com/belay/belay/cache/sqlite"
	"github.com/belay/belay/host/internal/audit"
	"github.com/belay/belay/host/internal/config"
	"github.com/belay/belay/host/internal/flight"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/state"
)

var errClosed = errors.New("the host is closed")

// A Host applies the rules. It is safe for concurrent use.
type Host struct {
	opts   Options
	paths  Paths
	log    *slog.Logger
	now    func() time.Time
	store  cache.Store
	state  *state.Store
	events *audit.Writer

	lookups flight.Group[lookupKey, []rules.Reply]
	prompts flight.Group[string, struct{}]

	// life ends at Close, and with it the background work.
	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup

	reloading sync.Mutex
	reloadErr error // why the latest reload failed; guarded by mu

	mu    sync.RWMutex
	setup *setup // nil once closed
}

// A Checker decides on URLs. [Host] is one, and a client of belay serve another.
type Checker interface {
	Check(ctx context.Context, req Request) Decision
	CheckResource(ctx context.Context, req Request) Decision
	CheckAddresses(ctx context.Context, req Request, addrs []netip.Addr) Decision
}

// Open reads the configuration and returns a host, which the caller must close.
// The host follows changes to the configuration and its modules until then.
//
// A mistake in the configuration is an error that names its file and line. A
// store or a vendor that is down is not: checks end in [Ask] while it lasts.
func Open(ctx context.Context, opts Options) (*Host, error) {
	paths, err := opts.Paths()
	if err != nil {
		return nil, err
	}
	h := &Host{opts: opts, paths: paths, log: cmp.Or(opts.Logger, slog.Default()), now: time.Now}
	s, err := h.readSetup(nil)
	if err != nil {
		return nil, err
	}
	if h.store, err = h.openStore(ctx, s.Config); err != nil {
		return nil, err
	}
	h.state = state.New(h.store, func() time.Time { return h.now() })
	if err := h.load(ctx, s); err != nil {
		return nil, errors.Join(err, h.closeStore())
	}
	h.setup = s
	h.events = audit.NewWriter(h.store, h.log)
	h.life, h.end = context.WithCancel(context.Background())
	h.background.Go(h.watch)
	h.background.Go(h.refreshLists)
	return h, nil
}

func (h *Host) openStore(ctx context.Context, c *config.Config) (cache.Store, error) {
	switch {
	case h.opts.Store != nil:
		return h.opts.Store, nil
	case c.Store == "memory":
		return memory.New(0), nil
	case c.Store == "sqlite":
		return sqlite.Open(ctx, filepath.Join(h.paths.State, "belay.db"))
	}
	store, err := redis.Open(c.Store)
	if err != nil {
		return nil, c.Mistake(err, "store")
	}
	return store, nil
}

func (h *Host) closeStore() error {
	if h.opts.Store != nil {
		return nil
	}
	return h.store.Close()
}

// Close waits for the checks in flight, writes the rest of the log and releases
// everything. Later checks end in [Ask].
func (h *Host) Close() error {
	h.end()
	h.background.Wait()
	h.reloading.Lock()
	defer h.reloading.Unlock()
	s := h.swap(nil)
	if s == nil {
		return nil
	}
	return errors.Join(s.close(), h.events.Close(), h.closeStore())
}

// acquire returns the current setup, which stays whole until it is released.
func (h *Host) acquire() (*setup, error) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if h.setup == nil {
		return nil, errClosed
	}
	h.setup.users.Add(1)
	return h.setup, nil
}

func (h *Host) swap(next *setup) (previous *setup) {
	h.mu.Lock()
	defer h.mu.Unlock()
	previous, h.setup = h.setup, next
	return previous
}
