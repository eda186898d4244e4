package host

import (
	"context"
	"slices"

	"github.com/belay/belay/host/internal/authority"
	"github.com/belay/belay/sdk/abi"
)

// A Plugin is an authority as the configuration sets it up.
type Plugin struct {
	// Name is the name of its table.
	Name string `json:"name"`
	// Module is a bundled name or a path, and Digest its SHA-256.
	Module string `json:"module"`
	Digest string `json:"digest"`
	// Pin is the digest that the configuration names, if it names one.
	Pin string `json:"pin,omitempty"`
	// Info is what the module says of itself. A file that does not match its pin
	// is not asked.
	Info abi.Info `json:"info,omitzero"`

	Endpoint   string `json:"endpoint,omitempty"`
	KeyEnv     string `json:"key_env,omitempty"`
	KeyFile    string `json:"key_file,omitempty"`
	KeyMissing bool   `json:"key_missing"`

	// Err is the mistake for which [Open] would refuse it.
	Err error `json:"-"`
}

// Plugins describes each authority that is switched on, also where [Open] would
// fail. It touches neither the store nor the network. The error is for a
// mistake that lies with no single authority, and may come with the list.
func Plugins(ctx context.Context, opts Options) ([]Plugin, error) {
	paths, err := opts.Paths()
	if err != nil {
		return nil, err
	}
	s, err := (&Host{opts: opts, paths: paths}).readSetup(nil)
	if err != nil {
		return nil, err
	}
	env := authority.Env{CacheDir: paths.Cache, Compiling: opts.Compiling, Log: opts.Logger}
	all := make([]Plugin, len(s.Authorities))
	sideBySide(len(all), func(i int) {
		spec := s.Authorities[i].Spec
		d, err := authority.Inspect(ctx, spec, env)
		all[i] = Plugin{
			Name: spec.Name, Module: spec.Module, Digest: d.Digest, Pin: spec.SHA256, Info: d.Info,
			Endpoint: spec.Endpoint, KeyEnv: spec.KeyEnv, KeyFile: spec.KeyFile, KeyMissing: d.KeyErr != nil,
			Err: s.locate(err, spec.Name),
		}
	})

	var pageTypes []string
	for _, p := range all {
		if p.Info.Name == "" {
			return all, nil // it may report any page type
		}
		pageTypes = append(pageTypes, p.Info.PageTypes...)
	}
	slices.Sort(pageTypes)
	return all, s.RequirePageTypes(slices.Compact(pageTypes))
}
