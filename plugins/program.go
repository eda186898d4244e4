package plugins

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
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
	entry := newCacheEntry(source, options)
	if entry != nil {
		if p, err := entry.load(ctx); err == nil {
			return p, nil
		}
	}
	if options.Compiling != nil {
		defer options.Compiling(source.Name)()
	}
	if entry != nil {
		// Processes that start together wait for one compile.
		defer entry.lock(ctx)()
		if p, err := entry.load(ctx); err == nil {
			return p, nil
		}
	}
	wasm, err := source.verified(options.Limits.ModuleBytes)
	if err != nil {
		return nil, err
	}
	if entry != nil {
		if p, err := entry.build(ctx, wasm); err == nil {
			return p, nil
		}
	}
	return compile(ctx, wasm, options.Limits, "")
}

// compile makes a program. If dir is not empty, wazero keeps native code there.
func compile(ctx context.Context, wasm []byte, limits Limits, dir string) (_ *program, err error) {
	p := &program{}
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(limits.memoryPages()).WithDebugInfoEnabled(false)
	if dir != "" {
		if p.cache, err = wazero.NewCompilationCacheWithDir(dir); err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(p.cache)
	}
	p.runtime = wazero.NewRuntimeWithConfig(ctx, config)
	defer func() {
		if err != nil {
			_ = p.close()
		}
	}()
	workers := experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0))
	if p.compiled, err = p.runtime.CompileModule(workers, wasm); err != nil {
		return nil, err
	}
	if err := linkWASI(ctx, p.runtime, p.compiled); err != nil {
		return nil, err
	}
	p.entry, err = findEntry(p.compiled)
	return p, err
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
	ctx := context.Background()
	err := p.runtime.Close(ctx)
	if p.cache != nil {
		err = errors.Join(err, p.cache.Close(ctx))
	}
	return err
}
