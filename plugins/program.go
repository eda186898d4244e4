package plugins

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/belay/belay/plugins/internal/meter"
)

// A program is a module compiled and linked, in a runtime of its own.
type program struct {
	cache    wazero.CompilationCache // nil without a disk cache
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
	// entry is the export that handles a message.
	entry string
}

// loadProgram reads a program from the disk cache, or else compiles it.
func loadProgram(ctx context.Context, source Source, options Options) (*program, error) {
	cached := newCacheEntry(source, options)
	if p, err := cached.load(); err == nil {
		return p, nil
	}
	if options.Compiling != nil {
		defer options.Compiling(source.Name)()
	}
	defer cached.lock(ctx)()
	if p, err := cached.load(); err == nil {
		return p, nil // another process has just compiled it
	}
	wasm, err := source.verified(options.Limits.ModuleBytes)
	if err != nil {
		return nil, err
	}
	metered, err := meter.Rewrite(wasm, options.Limits.metered())
	if err != nil {
		return nil, err
	}
	limit := options.Limits.CompileTime
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it takes over %v", limit))
	defer cancel()
	if p, err := cached.build(ctx, metered); err == nil {
		return p, nil
	}
	return compile(ctx, wazero.NewRuntimeConfig(), metered.Wasm, "")
}

// compile makes a program. If dir is not empty, wazero keeps native code there.
func compile(ctx context.Context, config wazero.RuntimeConfig, wasm []byte, dir string) (_ *program, err error) {
	p := &program{}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the compiler failed: %v", cause)
		}
		if err != nil {
			_ = p.close()
		}
	}()
	if err := p.newRuntime(ctx, config, dir); err != nil {
		return nil, err
	}
	// wazero heeds ctx only when it has more than one worker.
	ctx = experimental.WithCompilationWorkers(ctx, min(max(runtime.GOMAXPROCS(0), 2), 4))
	if p.compiled, err = p.runtime.CompileModule(ctx, wasm); err != nil {
		return nil, fmt.Errorf("it does not compile: %s", firstLine(err.Error()))
	}
	if p.entry, err = findEntry(p.compiled); err != nil {
		return nil, err
	}
	if err := link(p.runtime, p.compiled); err != nil {
		return nil, err
	}
	return p, nil
}

// constructing guards a global that wazero's constructors fill in without a lock.
var constructing sync.Mutex

func (p *program) newRuntime(ctx context.Context, config wazero.RuntimeConfig, dir string) (err error) {
	constructing.Lock()
	defer constructing.Unlock()
	if dir != "" {
		if p.cache, err = wazero.NewCompilationCacheWithDir(dir); err != nil {
			return err
		}
		config = config.WithCompilationCache(p.cache)
	}
	p.runtime = wazero.NewRuntimeWithConfig(ctx, config)
	return nil
}

func findEntry(compiled wazero.CompiledModule) (string, error) {
	if len(compiled.ExportedMemories()) == 0 {
		return "", errors.New("it exports no memory")
	}
	exports := compiled.ExportedFunctions()
	for _, name := range []string{exportHandle, exportStart, exportInitialize} {
		if f := exports[name]; f != nil && len(f.ParamTypes())+len(f.ResultTypes()) > 0 {
			return "", fmt.Errorf("its export %s must have no parameters and no results", name)
		}
	}
	// A command's other exports are no use before its _start has run. Go's
	// linker keeps belay_handle in a command.
	command := exports[exportStart] != nil && exports[exportInitialize] == nil
	switch {
	case exports[exportHandle] != nil && !command:
		return exportHandle, nil
	case exports[exportStart] != nil:
		return exportStart, nil
	}
	return "", fmt.Errorf("it exports neither %s nor %s", exportHandle, exportStart)
}

func (p *program) close() error {
	var err error
	if p.runtime != nil {
		err = p.runtime.Close(context.Background())
	}
	if p.cache != nil {
		err = errors.Join(err, p.cache.Close(context.Background()))
	}
	return err
}
