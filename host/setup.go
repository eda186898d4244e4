package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/belay/belay/host/internal/authority"
	"github.com/belay/belay/host/internal/blocklist"
	"github.com/belay/belay/host/internal/config"
	"github.com/belay/belay/host/internal/notify"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
)

// A setup is one configuration with its authorities loaded. A check uses one
// from start to finish, and a reload replaces it as a whole.
type setup struct {
	*config.Config
	// authorities are in the order of the configuration's, and of each policy's.
	authorities []authority.Authority
	blockLists  blocklist.Set
	notifier    *notify.Notifier
	// files are what it was made from, as they were just before they were read.
	files    files
	fromFile bool
	users    sync.WaitGroup
}

// readSetup parses the configuration. A missing belay.toml means the defaults,
// unless the current setup, which may be nil, came from it.
func (h *Host) readSetup(current *setup) (*setup, error) {
	s := &setup{files: files{}}
	text := []byte(h.opts.Config)
	var err error
	if len(text) == 0 {
		s.files.add(h.paths.Config)
		text, err = os.ReadFile(h.paths.Config)
		s.fromFile = err == nil
		// A link to nowhere is a damaged configuration, not an absent one.
		_, linkErr := os.Lstat(h.paths.Config)
		if err != nil && (current != nil && current.fromFile || h.opts.ConfigFile != "" || !errors.Is(linkErr, fs.ErrNotExist)) {
			return nil, fmt.Errorf("reading the configuration: %w", err)
		}
	}
	if s.Config, err = config.Parse(h.paths.Config, text); err == nil && s.fromFile {
		err = h.refuseEmptied(s.Empty, current != nil && !current.Empty)
	}
	return s, err
}

// refuseEmptied fails for a file that is empty and once was not, as a failed
// command's output leaves it. A file in the state folder tells other processes.
func (h *Host) refuseEmptied(empty, hadContent bool) error {
	seen := filepath.Join(h.paths.State, "configurations", record.Hash(h.paths.Config))
	_, err := os.Stat(seen)
	switch {
	case empty && (hadContent || err == nil):
		return fmt.Errorf("%s has been emptied; restore it or, if you want the defaults, put a # comment in it", h.paths.Config)
	case !empty && err != nil && os.MkdirAll(filepath.Dir(seen), 0o700) == nil:
		_ = os.WriteFile(seen, nil, 0o600) // a host must also run where it cannot write
	}
	return nil
}

// load opens the authorities of s, side by side.
func (h *Host) load(ctx context.Context, s *setup) error {
	s.blockLists = blocklist.New(h.listsFolder(), s.Lists)
	env := authority.Env{Store: h.store, CacheDir: h.paths.Cache, Compiling: h.opts.Compiling, Log: h.log}
	for _, a := range s.Authorities {
		s.files.add(a.Module, a.KeyFile)
	}
	for _, c := range s.Channels {
		s.files.add(c.URLFile, c.KeyFile)
	}
	s.authorities = make([]authority.Authority, len(s.Authorities))
	errs := make([]error, len(s.Authorities))
	sideBySide(len(s.Authorities), func(i int) {
		spec := s.Authorities[i].Spec
		if native, ok := h.opts.native[spec.Name]; ok {
			native.Send = spec.Send
			s.authorities[i] = native
		} else if wasm, err := authority.Open(ctx, spec, env); err != nil {
			errs[i] = s.locate(err, spec.Name)
		} else {
			s.authorities[i] = wasm
		}
	})
	err := errors.Join(errs...)
	if err == nil {
		err = s.completePolicies()
	}
	if err != nil {
		return errors.Join(err, s.close())
	}
	s.notifier = h.startNotifier(s)
	return nil
}

// completePolicies tells the policies of the authorities, and holds them to the
// page types that those can report.
func (s *setup) completePolicies() error {
	var all []rules.Authority
	var pageTypes []string
	for i, a := range s.authorities {
		info, table := a.Info(), &s.Authorities[i]
		all = append(all, rules.Authority{
			Name: table.Name, Remote: info.Remote != nil, PageTypes: info.PageTypes, Thresholds: table.Thresholds,
			Config: record.Hash(a.Identity(), fmt.Sprint(table.Thresholds)),
		})
		pageTypes = append(pageTypes, info.PageTypes...)
	}
	s.SetAuthorities(all)
	slices.Sort(pageTypes)
	return s.RequirePageTypes(slices.Compact(pageTypes))
}

// locate places an authority's error, if there is one, in the file.
func (s *setup) locate(err error, name string) error {
	if wrong, ok := errors.AsType[*authority.SpecError](err); ok {
		return s.Mistake(wrong.Err, "authorities", name, wrong.Key)
	} else if err != nil {
		return s.Mistake(err, "authorities", name)
	}
	return nil
}

func (s *setup) release() { s.users.Done() }

// close waits until nobody uses s.
func (s *setup) close() error {
	s.users.Wait()
	if s.notifier != nil {
		s.notifier.Close()
	}
	var errs []error
	for _, a := range s.authorities {
		if closer, ok := a.(io.Closer); ok {
			errs = append(errs, closer.Close())
		}
	}
	return errors.Join(errs...)
}

// sideBySide calls do for 0 to n-1 at the same time, and waits for all.
func sideBySide(n int, do func(i int)) {
	var others sync.WaitGroup
	defer others.Wait()
	for i := 1; i < n; i++ {
		others.Go(func() { do(i) })
	}
	if n > 0 {
		do(0)
	}
}
