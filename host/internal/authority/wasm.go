package authority

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/outbound"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/plugins"
	"github.com/belay/belay/sdk/abi"
)

const (
	defaultTimeout = 4 * time.Second
	// maxAdvisedTimeout bounds how long a module, rather than the user, can
	// make an agent wait.
	maxAdvisedTimeout = 30 * time.Second
)

// A Spec is what the configuration says of one authority.
type Spec struct {
	Name string
	// Module is a bundled name or an absolute path. SHA256, if set, pins a path.
	Module, SHA256 string

	Endpoint, KeyEnv, KeyFile string
	// Send is how much of a URL the vendor gets. Unset means weburl.SendURL.
	Send weburl.Exposure
	// Timeout covers the whole answer, retries included, but not the loading of
	// the module. Zero means the module's advice, or else 4 seconds.
	Timeout time.Duration
	// PerMinute and PerDay limit the requests to the vendor. Zero means the
	// module's advice and no cap, respectively.
	PerMinute, PerDay int

	Settings abi.JSON
	Limits   plugins.Limits
}

// Env is what all of a host's authorities share.
type Env struct {
	Store cache.Store
	// CacheDir and Compiling are as in [plugins.Options].
	CacheDir  string
	Compiling func(name string) (done func())
	// Log, if set, receives what modules write to standard error.
	Log *slog.Logger
}

// A SpecError is a mistake in a [Spec].
type SpecError struct {
	// Key is the configuration key at fault, such as "endpoint".
	Key string
	Err error
}

func (e *SpecError) Error() string { return e.Err.Error() }
func (e *SpecError) Unwrap() error { return e.Err }

func mistake(key, format string, args ...any) error {
	return &SpecError{Key: key, Err: fmt.Errorf(format, args...)}
}

// Wasm is an [Authority] that runs a module in the sandbox, and makes its calls
// to the vendor for it.
type Wasm struct {
	spec             Spec // with its defaults filled in
	info             abi.Info
	digest, identity string
	module           *plugins.Module
	breaker          *outbound.Breaker
	client           *outbound.Client // nil for an offline authority
	keyErr           error            // why the key could not be read
}

// Open checks spec against its module. It touches neither the store nor the
// network, and loads no module whose description is remembered. A key that is
// missing fails each check instead, so that allow lists go on working.
func Open(ctx context.Context, spec Spec, env Env) (*Wasm, error) {
	a, err := prepare(ctx, spec, env)
	if err != nil {
		_ = a.Close()
		return nil, err
	}
	a.spec.Timeout = cmp.Or(a.spec.Timeout, defaultTimeout)

	var account string
	if a.remote() {
		account = a.client.Quota.Account
	}
	a.identity = record.Hash(a.digest, string(a.spec.Settings), account, fmt.Sprint(int(a.spec.Send)))
	// Whatever the user corrects gives a new breaker, so that it shows at once.
	breaker := record.Hash(spec.Name, a.identity, fmt.Sprint(a.spec.Timeout, spec.Limits))
	a.breaker = outbound.NewBreaker(env.Store, breaker, a.spec.Timeout)
	return a, nil
}

// prepare returns a Wasm to close even if it fails, with what it has learnt.
func prepare(ctx context.Context, spec Spec, env Env) (*Wasm, error) {
	spec.Settings = cmp.Or(spec.Settings, "{}")
	a := &Wasm{spec: spec}
	if err := a.describe(ctx, env); err != nil {
		return a, err
	}
	return a, a.connect(env.Store)
}

// A Description is as much as could be learnt of an authority.
type Description struct {
	Digest string
	// Info is empty unless the module matches its pin and accepts its settings.
	Info abi.Info
	// KeyErr is why the key cannot be read, if it cannot.
	KeyErr error
}

// Inspect fails as [Open] would, but describes the authority all the same.
func Inspect(ctx context.Context, spec Spec, env Env) (Description, error) {
	a, err := prepare(ctx, spec, env)
	_ = a.Close()
	return Description{Digest: a.digest, Info: a.info, KeyErr: a.keyErr}, err
}

// Info returns the module's description of itself.
func (a *Wasm) Info() abi.Info { return a.info }

// Digest returns the module's SHA-256, in hex.
func (a *Wasm) Digest() string { return a.digest }

func (a *Wasm) remote() bool { return a.client != nil }

// Identity covers the module, its settings, its endpoint and its key. A test
// key's synthetic verdicts must not outlive it.
func (a *Wasm) Identity() string { return a.identity }

// Target returns as much of u as the authority may see.
func (a *Wasm) Target(u *weburl.URL, method, action string) abi.Target {
	return u.Target(a.spec.Send, method, action)
}

// Close releases the module and the connections to the vendor.
func (a *Wasm) Close() error {
	if a.remote() {
		a.client.HTTP.CloseIdleConnections()
	}
	if a.module == nil {
		return nil
	}
	return a.module.Close()
}

// Health is how an authority has been doing, in all processes on the store.
type Health struct {
	Endpoint         string
	NeedsKey, HasKey bool
	// PausedUntil is zero unless the authority is paused now.
	PausedUntil time.Time
	// Cause is why its checks fail, if they do, and Failures how many in a row.
	Cause    string
	Failures int
	// CallsToday counts the requests to the vendor since midnight UTC.
	CallsToday int
}

// Health reads the authority's state from the store. It calls no vendor.
func (a *Wasm) Health(ctx context.Context) (Health, error) {
	trouble, err := a.breaker.Trouble(ctx)
	h := Health{Cause: trouble.Cause, Failures: trouble.Failures}
	if trouble.PausedUntil.After(time.Now()) {
		h.PausedUntil = trouble.PausedUntil
	}
	if !a.remote() {
		return h, err
	}
	h.Endpoint = a.client.Endpoint
	h.NeedsKey = a.client.KeyHeader != ""
	h.HasKey = h.NeedsKey && a.keyErr == nil
	if a.keyErr != nil {
		h.Cause = a.keyFailure().Error()
	}
	if err == nil {
		h.CallsToday, err = a.client.Quota.Today(ctx)
	}
	return h, err
}
