package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/belay/belay/host/internal/blocklist"
)

type listTable struct {
	Source     string `toml:"source"`
	KeyEnv     string `toml:"key_env"`
	Subdomains bool   `toml:"subdomains"`
	Every      string `toml:"every"`
}

func (r *reader) lists(tables map[string]listTable) []blocklist.Spec {
	var specs []blocklist.Spec
	for name, t := range sorted(tables) {
		at := key{"lists", name}
		r.name(at, name)
		spec := blocklist.Spec{
			Name:       name,
			Source:     strings.TrimSpace(t.Source),
			KeyEnv:     strings.TrimSpace(t.KeyEnv),
			Subdomains: t.Subdomains,
			Every:      r.duration(at.to("every"), t.Every, 0),
		}
		switch {
		case spec.Source == "":
			r.fail(at, errors.New(`a list needs source = "FILE" or source = "https://…"`))
		case strings.Contains(spec.Source, "://"):
			r.requireDownloadable(at, spec)
		case spec.KeyEnv != "" || spec.Every != 0:
			r.fail(at, errors.New("key_env and every are for a URL; a file is read whenever it changes"))
		default:
			spec.Source = r.resolve(at.to("source"), spec.Source)
		}
		specs = append(specs, spec)
	}
	return specs
}

func (r *reader) requireDownloadable(at key, spec blocklist.Spec) {
	if err := blocklist.CheckURL(spec.Source); err != nil {
		r.fail(at.to("source"), err)
	}
	if strings.Contains(spec.Source, blocklist.KeyMark) != (spec.KeyEnv != "") {
		r.fail(at.to("source"), fmt.Errorf("%s in the URL and key_env go together", blocklist.KeyMark))
	}
	if spec.Every != 0 && spec.Every < blocklist.MinEvery {
		r.fail(at.to("every"), errors.New("feeds refuse such frequent downloads; write 5m or more"))
	}
}
