package authority

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/belay/belay/authorities"
	"github.com/belay/belay/plugins"
	"github.com/belay/belay/sdk/abi"
)

// maxFile only keeps a wrong path from filling memory. The sandbox has the real
// limit on a module's size.
const maxFile = 256 << 20

// describe finds the module, holds it to its pin and asks it what it is.
func (a *Wasm) describe(ctx context.Context, env Env) error {
	spec := a.spec
	source, err := find(spec)
	if err != nil {
		return &SpecError{Key: "module", Err: err}
	}
	a.digest = source.Digest
	if err := checkPin(spec, a.digest); err != nil {
		return err
	}
	options := plugins.Options{CacheDir: env.CacheDir, Limits: spec.Limits, Compiling: env.Compiling}
	if env.Log != nil {
		options.Log = func(text string) { env.Log.Debug("module output", "authority", spec.Name, "text", text) }
	}
	a.module = plugins.New(source, options)
	a.info, err = a.module.Describe(ctx, spec.Settings)
	if _, refused := errors.AsType[*abi.Error](err); refused {
		return &SpecError{Key: "settings", Err: err}
	} else if err != nil {
		return &SpecError{Key: "module", Err: err}
	}
	return nil
}

// find never turns a name into a path, so that a file in the working directory
// cannot stand in for a bundled module.
func find(spec Spec) (plugins.Source, error) {
	if filepath.IsAbs(spec.Module) {
		// Read once: the bytes that are hashed are the bytes that run.
		wasm, err := readModule(spec.Module)
		return plugins.Bytes(spec.Name, wasm), err
	}
	digest, ok := authorities.Digest(spec.Module)
	if !ok {
		return plugins.Source{}, fmt.Errorf("no module named %q is bundled; use one of %s, or a path such as ./mine.wasm",
			spec.Module, strings.Join(authorities.Names(), ", "))
	}
	read := func() ([]byte, error) { return authorities.Read(spec.Module) }
	return plugins.Source{Name: spec.Name, Digest: digest, Read: read}, nil
}

func readModule(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFile:
		return nil, fmt.Errorf("%s is too large to be a module (%d bytes)", path, info.Size())
	}
	return os.ReadFile(path)
}

// checkPin passes any bundled module, which is as trusted as the binary that it
// came in. To hold one to its pin would stop every check after an upgrade.
func checkPin(spec Spec, digest string) error {
	if spec.SHA256 == "" || strings.EqualFold(spec.SHA256, digest) || !filepath.IsAbs(spec.Module) {
		return nil
	}
	return mistake("sha256", "%s has the digest %s, but the pin is %s; if you changed it on purpose, run `belay plugin add %s`",
		spec.Module, digest, spec.SHA256, spec.Name)
}
