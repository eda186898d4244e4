// Package plugins runs authorities: WebAssembly modules that speak the protocol
// of package [abi]. It loads, verifies, meters, pools and calls them.
//
// Make a [Module] with [New], then [Module.Describe] it and [Module.Ask] it. A
// module is treated as a stranger's code. It has no files, environment, sockets
// or sleep, it stops when its caller's context ends, and all else that it can
// use is bounded by [Limits]. This package does no networking: a module's
// requests go to the caller's [Sender].
package plugins

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
)

// Options configure a [Module]. The zero value works.
type Options struct {
	// CacheDir keeps compiled code and descriptions between processes. It holds
	// native code, so only its user may be able to write to it. Empty means no
	// disk cache. A folder that cannot be written only costs speed.
	CacheDir string
	Limits   Limits
	// Compiling, if set, is called before a compile, which takes about a
	// second. The function that it returns is called afterwards. Neither runs on
	// the caller's goroutine.
	Compiling func(name string) (done func())
	// Log, if set, receives what the module wrote to standard error during one
	// message. The text is the module's own: escape it before showing it.
	Log func(text string)
	// Trace, if set, receives each message and all that the module wrote in
	// answer, even if the call failed. It must not keep or change either.
	Trace func(message, output []byte)
}

// A Module is one authority's code and its instances. It is safe for concurrent
// use.
type Module struct {
	source  Source
	options Options

	// life ends with Close, which then waits for work in progress.
	life context.Context
	end  context.CancelFunc

	pool atomic.Pointer[pool] // nil until loaded

	mu          sync.Mutex
	loading     *loading
	description *description
}

// loading is one attempt to load, shared by all who wait for it.
type loading struct {
	done chan struct{}
	err  error
}

// New returns a Module. It does no work until the Module is first used.
func New(source Source, options Options) *Module {
	options.Limits = options.Limits.withDefaults()
	m := &Module{source: source, options: options}
	m.life, m.end = context.WithCancel(context.Background())
	return m
}

// Limits returns the limits in force, with the defaults filled in.
func (m *Module) Limits() Limits { return m.options.Limits }

// Load compiles the module, or reads it from the disk cache. Once it has
// succeeded it is nearly free. The other methods load as needed; call Load first
// to keep a compile out of their deadline. If ctx ends first, the work goes on
// for the next caller.
func (m *Module) Load(ctx context.Context) error {
	if m.life.Err() != nil {
		return ErrClosed
	}
	if m.pool.Load() != nil {
		return nil
	}
	attempt, err := m.startLoading()
	if err != nil {
		return err
	}
	select {
	case <-attempt.done:
		return attempt.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (m *Module) startLoading() (*loading, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.life.Err() != nil {
		return nil, ErrClosed
	}
	if m.loading == nil {
		m.loading = &loading{done: make(chan struct{})}
		go m.load(m.loading)
	}
	return m.loading, nil
}

func (m *Module) load(attempt *loading) {
	defer close(attempt.done)
	program, err := loadProgram(m.life, m.source, m.options)
	if err == nil {
		m.pool.Store(newPool(m.life, program, m.options))
		return
	}
	attempt.err = fmt.Errorf("cannot load module %q: %w", m.source.Name, err)
	if m.life.Err() != nil {
		attempt.err = ErrClosed
	}
	// The cause may pass, as when a file is being replaced.
	m.mu.Lock()
	m.loading = nil
	m.mu.Unlock()
}

// Call sends one raw message and returns the module's one line of output,
// without its line ending. It applies the limits, but not the protocol's rules.
func (m *Module) Call(ctx context.Context, line []byte) ([]byte, error) {
	var output []byte
	err := m.call(ctx,
		func(input []byte) []byte { return append(input, bytes.TrimRight(line, "\r\n")...) },
		func(line []byte) error {
			output = bytes.Clone(line)
			return nil
		})
	return output, err
}

// call runs one message in an instance's own buffers. write appends the message.
// read gets the reply, must not keep it, and retires the instance by failing.
func (m *Module) call(ctx context.Context, write func([]byte) []byte, read func([]byte) error) error {
	if err := m.Load(ctx); err != nil {
		return err
	}
	return m.pool.Load().call(ctx, write, read)
}

// Close stops the calls in flight, which return [ErrClosed], and frees every
// instance and the compiled code. It returns when nothing of the module runs.
func (m *Module) Close() error {
	m.mu.Lock()
	m.end()
	attempt := m.loading
	m.mu.Unlock()
	if attempt != nil {
		<-attempt.done
	}
	if pool := m.pool.Load(); pool != nil {
		return pool.close()
	}
	return nil
}
