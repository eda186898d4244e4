package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/belay/belay/host/internal/authority"
	"github.com/belay/belay/host/internal/blocklist"
	"github.com/belay/belay/host/internal/config"
	"github.com/belay/belay/host/internal/notify"
	"github.com/belay/belay/sdk/abi"
)

// A setup is one configuration with its authorities loaded. A check uses one
// from start to finish, and a reload replaces it as a whole.
type setup struct {
	*config.Config
	authorities []*member
	blockLists  blocklist.Set
	notifier    *notify.Notifier
	// files are what it was made from, as they were just before they were read.
	files    files
	fromFile bool
	users    sync.WaitGroup
}

// A member is an authority with the user's thresholds for it.
type member struct {
	*authority.Authority
	thresholds config.Thresholds
	// ask is the authority's Check. Tests of the rules put a script in its place.
	ask func(context.Context, abi.Target) (abi.Result, error)
}

// readSetup parses the configuration. A missing belay.toml means the defaults,
// unless it is required.
func (h *Host) readSetup(required bool) (*setup, error) {
	s := &setup{files: files{}}
	text := []byte(h.opts.Config)
	var err error
	if len(text) == 0 {
		s.files.add(h.paths.Config)
		text, err = os.ReadFile(h.paths.Config)
		s.fromFile = err == nil
		// A link to nowhere is a damaged configuration, not an absent one.
		_, linkErr := os.Lstat(h.paths.Config)
		if err != nil && (required || h.opts.ConfigFile != "" || !errors.Is(linkErr, fs.ErrNotExist)) {
			return nil, fmt.Errorf("reading the configuration: %w", err)
		}
	}
	s.Config, err = config.Parse(h.paths.Config, text)
	return s, err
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
	s.authorities = make([]*member, len(s.Authorities))
	errs := make([]error, len(s.Authorities))
	sideBySide(len(s.Authorities), func(i int) {
		a := s.Authorities[i]
		opened, err := authority.Open(ctx, a.Spec, env)
		if errs[i] = s.locate(err, a.Name); err == nil {
			s.authorities[i] = &member{opened, a.Thresholds, opened.Check}
		}
	})
	s.authorities = slices.DeleteFunc(s.authorities, func(m *member) bool { return m == nil })

	if err := cmp.Or(errors.Join(errs...), s.RequirePageTypes(s.pageTypes())); err != nil {
		return errors.Join(err, s.close())
	}
	s.notifier = h.startNotifier(s)
	return nil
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

// pageTypes returns the page types that the authorities can report.
func (s *setup) pageTypes() []string {
	var all []string
	for _, m := range s.authorities {
		all = append(all, m.Info().PageTypes...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (s *setup) release() { s.users.Done() }

// close waits until nobody uses s.
func (s *setup) close() error {
	s.users.Wait()
	if s.notifier != nil {
		s.notifier.Close()
	}
	var errs []error
	for _, m := range s.authorities {
		errs = append(errs, m.Close())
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
