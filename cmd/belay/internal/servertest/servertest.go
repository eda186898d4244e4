// Package servertest starts a server on loopback, for tests.
package servertest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/memory"
	"github.com/belay/belay/cmd/belay/internal/server"
	"github.com/belay/belay/cmd/belay/internal/tokens"
	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/guesttest"
)

// The secrets that a rig accepts.
const (
	Agent    = "agent-secret"
	Harness  = "harness-secret"
	Approver = "approver-secret"
	// Researcher is an agent's token, and ResearchHarness a harness's, both bound to "researcher".
	Researcher      = "researcher-secret"
	ResearchHarness = "research-harness-secret"
	// Oncall is the token of an approver named "on call".
	Oncall = "oncall-secret"
)

const tokenFile = "agent " + Agent + "\nharness " + Harness + "\napprover " + Approver + "\n" +
	"agent " + Researcher + " researcher\nharness " + ResearchHarness + " researcher\napprover " + Oncall + " on call\n"

// A Rig is a running server and what is behind it.
type Rig struct {
	URL, Home string
	Host      *host.Host
	// StoreDown makes the store fail while it is set.
	StoreDown *atomic.Bool
	// Stop shuts the server down. The end of the test does so too.
	Stop func()
}

// Only returns the configuration in which guest is the one authority, named "canned".
// The zero guest calls all safe, which leaves a private host as the way to a flag.
func Only(t testing.TB, guest guesttest.Guest) string {
	return fmt.Sprintf("\n[authorities]\nheuristics.enabled = false\npagetype.enabled = false\ncanned.module = %q\n", guest.File(t))
}

// Start serves a host with the given configuration. It clears the token variables.
func Start(t testing.TB, config string, opts server.Options) *Rig {
	for _, role := range tokens.Roles() {
		t.Setenv(role.Variable(), "")
	}
	store := &faultyStore{Store: memory.New(0)}
	r := &Rig{Home: t.TempDir(), StoreDown: &store.down}
	r.Write(t, "belay.toml", config)
	r.Write(t, "tokens", tokenFile)

	var err error
	opts.Address, opts.TokenFile, opts.Logger = "127.0.0.1:0", filepath.Join(r.Home, "tokens"), slog.New(slog.DiscardHandler)
	r.Host, err = host.Open(t.Context(), host.Options{Home: r.Home, Store: store, Logger: opts.Logger})
	Must(t, err)
	t.Cleanup(func() {
		store.down.Store(false)
		Must(t, r.Host.Close())
	})
	s, err := server.Listen(r.Host, opts)
	Must(t, err)

	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- s.Serve(ctx) }()
	r.URL, r.Stop = s.URL(), sync.OnceFunc(func() {
		cancel()
		Must(t, <-served)
	})
	t.Cleanup(r.Stop)
	return r
}

// Write replaces a file in the server's home.
func (r *Rig) Write(t testing.TB, name, text string) {
	Must(t, os.WriteFile(filepath.Join(r.Home, name), []byte(text), 0o600))
}

// Pending has an agent try until a person is asked, and returns the request's id.
func (r *Rig) Pending(t testing.TB, req host.Request) string {
	t.Helper()
	d := r.Host.Check(t.Context(), req)
	if d.Outcome == host.Block {
		d = r.Host.Check(t.Context(), req)
	}
	if d.Outcome != host.Ask || d.Approval == "" {
		t.Fatalf("no request came of %s: %+v", req.URL, d)
	}
	return d.Approval
}

// Approval returns a request as the host has it.
func (r *Rig) Approval(t testing.TB, id string) host.Approval {
	t.Helper()
	a, err := r.Host.Approval(t.Context(), id)
	Must(t, err)
	return a
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type faultyStore struct {
	cache.Store
	down atomic.Bool
}

var errDown = errors.New("the store is down")

func (s *faultyStore) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	if s.down.Load() {
		return nil, errDown
	}
	return s.Store.Get(ctx, keys...)
}

func (s *faultyStore) List(ctx context.Context, prefix string) (map[string][]byte, error) {
	if s.down.Load() {
		return nil, errDown
	}
	return s.Store.List(ctx, prefix)
}

func (s *faultyStore) Update(ctx context.Context, key string, change func([]byte) (cache.Record, error)) error {
	if s.down.Load() {
		return errDown
	}
	return s.Store.Update(ctx, key, change)
}
