package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"github.com/belay/belay/host/internal/authority"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

// An Authority is one [authorities.NAME] table that is switched on.
type Authority struct {
	authority.Spec
	Thresholds rules.Thresholds
}

type authorityTable struct {
	Enabled       *bool          `toml:"enabled"`
	Module        string         `toml:"module"`
	SHA256        string         `toml:"sha256"`
	Endpoint      string         `toml:"endpoint"`
	KeyEnv        string         `toml:"key_env"`
	KeyFile       string         `toml:"key_file"`
	Send          string         `toml:"send"`
	Timeout       string         `toml:"timeout"`
	PerMinute     *int           `toml:"calls_per_minute"`
	PerDay        *int           `toml:"calls_per_day"`
	MaxRisk       *float64       `toml:"max_risk"`
	MinConfidence *float64       `toml:"min_confidence"`
	MaxSignals    map[string]any `toml:"max_signals"`
	Settings      map[string]any `toml:"settings"`
}

func (r *reader) authorities(written map[string]authorityTable) []Authority {
	tables := map[string]authorityTable{"heuristics": {}, "pagetype": {}}
	maps.Copy(tables, written)

	var on []Authority
	for name, t := range sorted(tables) {
		at := key{"authorities", name}
		r.name(at, name)
		if t.Enabled == nil || *t.Enabled {
			on = append(on, Authority{Spec: r.spec(at, name, t), Thresholds: r.thresholds(at, t)})
		}
	}
	return on
}

func (r *reader) spec(at key, name string, t authorityTable) authority.Spec {
	spec := authority.Spec{
		Name:      name,
		Module:    cmp.Or(strings.TrimSpace(t.Module), name),
		SHA256:    strings.ToLower(strings.TrimSpace(t.SHA256)),
		Endpoint:  strings.TrimSpace(t.Endpoint),
		KeyEnv:    strings.TrimSpace(t.KeyEnv),
		KeyFile:   r.resolve(at.to("key_file"), t.KeyFile),
		Timeout:   r.duration(at.to("timeout"), t.Timeout, 0),
		PerMinute: r.count(at.to("calls_per_minute"), t.PerMinute, 0),
		PerDay:    r.count(at.to("calls_per_day"), t.PerDay, 0),
		Settings:  "{}",
	}
	// A bundled name has neither a dot nor a separator.
	if strings.ContainsAny(spec.Module, `./\`) {
		spec.Module = r.resolve(at.to("module"), spec.Module)
	}
	switch r.choice(at.to("send"), t.Send, "", "url", "path", "origin") {
	case "url":
		spec.Send = weburl.SendURL
	case "path":
		spec.Send = weburl.SendPath
	case "origin":
		spec.Send = weburl.SendOrigin
	}
	if len(t.Settings) > 0 {
		settings, err := json.Marshal(t.Settings)
		if err != nil {
			r.fail(at.to("settings"), errors.New("settings go to the module as JSON, which has no nan or inf"))
		}
		spec.Settings = abi.JSON(settings)
	}
	return spec
}
