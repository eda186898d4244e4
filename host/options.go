package host

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/authority"
)

// Options configure [Open]. The zero value is what the belay command uses.
type Options struct {
	// Home is the folder for belay.toml and all state. Empty means $BELAY_HOME,
	// or else the platform's usual folders.
	Home string

	// ConfigFile names a file to read in place of belay.toml. It must exist.
	ConfigFile string

	// Config, if not empty, is TOML text that stands in for the file's content.
	Config string

	// Store, if not nil, replaces the configured store. The caller closes it.
	Store cache.Store

	// Prompt, if not nil, puts a pending request to a person, for a harness that
	// has its own way to ask. It answers through h.Approve or h.Deny before it
	// returns, or leaves the request pending. Checks that overlap share one call.
	Prompt func(ctx context.Context, h *Host, a Approval)

	// Logger hears of what happens outside any call, such as a reload that
	// failed. Nil means [slog.Default]. Decisions go to [Host.Log] instead.
	Logger *slog.Logger

	// Compiling, if not nil, is called when a module has to be compiled, which
	// takes a second or so the first time. done is called when that ends.
	Compiling func(name string) (done func())

	// native holds the authorities, by name, that are not to be loaded from a module.
	native map[string]authority.Native
}

// Paths say where Belay keeps its files. All are absolute.
type Paths struct {
	// Config is the configuration file, which need not exist.
	Config string
	// State is the folder for the SQLite store and the block lists.
	State string
	// Cache is the folder for compiled modules. $BELAY_CACHE moves it alone.
	Cache string
}

// Paths returns the places that a host opened with o uses.
func (o Options) Paths() (Paths, error) {
	p, err := pathsIn(cmp.Or(o.Home, os.Getenv("BELAY_HOME")))
	if err != nil {
		return Paths{}, fmt.Errorf("no folder for Belay's files; set BELAY_HOME: %w", err)
	}
	p.Config = cmp.Or(o.ConfigFile, p.Config)
	p.Cache = cmp.Or(os.Getenv("BELAY_CACHE"), p.Cache)
	for _, path := range []*string{&p.Config, &p.State, &p.Cache} {
		if *path, err = filepath.Abs(*path); err != nil {
			return Paths{}, err
		}
	}
	return p, nil
}

func pathsIn(home string) (Paths, error) {
	if home != "" {
		return Paths{filepath.Join(home, "belay.toml"), home, filepath.Join(home, "cache")}, nil
	}
	config, errConfig := os.UserConfigDir()
	state, errState := userStateDir()
	compiled, errCache := os.UserCacheDir()
	return Paths{
		Config: filepath.Join(config, "belay", "belay.toml"),
		State:  filepath.Join(state, "belay"),
		Cache:  filepath.Join(compiled, "belay"),
	}, cmp.Or(errConfig, errState, errCache)
}

func userStateDir() (string, error) {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return os.UserConfigDir()
	}
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}
