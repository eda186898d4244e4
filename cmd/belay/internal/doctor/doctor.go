// Package doctor turns the state of Belay's parts into findings for a person.
package doctor

import (
	"fmt"
	"strings"
	"time"

	"github.com/belay/belay/cmd/belay/internal/install"
	"github.com/belay/belay/host"
)

// A Status says how a part is.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Warning Status = "warning" // it works, but protects less than it could
	Problem Status = "problem"
	Absent  Status = "absent"
)

// A Finding is the state of one part.
type Finding struct {
	// Part is "configuration", "server", "mode", "store", "authority",
	// "reputation", "list", "channel" or "harness".
	Part   string `json:"part"`
	Name   string `json:"name,omitempty"`
	Status Status `json:"status"`
	Detail string `json:"detail"`

	// These describe a harness that has the hook.
	LastCall   time.Time `json:"last_call,omitzero"`
	BlindSpots []string  `json:"blind_spots,omitempty"`
}

func (f Finding) is(s Status, format string, args ...any) Finding {
	f.Status, f.Detail = s, fmt.Sprintf(format, args...)
	return f
}

func when(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// Host reports on a host's parts.
func Host(h host.Health, lists []host.BlockList) []Finding {
	all := []Finding{mode(h), store(h)}
	knowsReputation := len(lists) > 0
	for _, a := range h.Authorities {
		all = append(all, authority(a))
		if a.Pin != "" && a.Pin != a.Digest {
			all = append(all, Finding{Part: "authority", Name: a.Name}.is(Warning,
				"this version of Belay bundles another %s module than the one you pinned, and uses it; to review and pin it, run belay plugin add %s", a.Module, a.Name))
		}
		knowsReputation = knowsReputation || a.Endpoint != ""
	}
	if !knowsReputation {
		all = append(all, Finding{Part: "reputation"}.is(Warning,
			"no reputation authority is configured, so a bad site with an ordinary address passes; see belay plugin add"))
	}
	for _, l := range lists {
		all = append(all, list(l))
	}
	for _, c := range h.Channels {
		all = append(all, channel(c))
	}
	return all
}

func mode(h host.Health) Finding {
	switch f := (Finding{Part: "mode"}); {
	case h.ReloadError != "":
		return f.is(Problem, "%s, by an older configuration: %s", h.Mode, h.ReloadError)
	case h.Mode == "observe":
		return f.is(Warning, "observe: no URL is stopped")
	default:
		return f.is(OK, "%s", h.Mode)
	}
}

func store(h host.Health) Finding {
	switch f := (Finding{Part: "store"}); {
	case h.StoreError != "":
		return f.is(Problem, "%s: %s", h.Store, h.StoreError)
	case h.Store == "memory":
		return f.is(Warning, "memory: a hook forgets everything after each call, so nobody can approve a URL")
	default:
		return f.is(OK, "%s", h.Store)
	}
}

func authority(a host.AuthorityHealth) Finding {
	switch f := (Finding{Part: "authority", Name: a.Name}); {
	case a.Endpoint == "":
		return f.is(OK, "offline")
	case a.KeyMissing:
		return f.is(Problem, "its key is missing, so every new URL waits for a person")
	case !a.PausedUntil.IsZero():
		return f.is(Problem, "paused until %s: %s", when(a.PausedUntil), a.Cause)
	case a.Failures > 0:
		return f.is(Warning, "%s, not paused, failures in a row: %d", a.Endpoint, a.Failures)
	default:
		return f.is(OK, "%s, key present or not needed, not paused", a.Endpoint)
	}
}

func list(l host.BlockList) Finding {
	switch f := (Finding{Part: "list", Name: l.Name}); {
	case l.Updated.IsZero():
		return f.is(Problem, "not loaded: %s", l.Error)
	case l.Error != "":
		return f.is(Warning, "from %s; its update failed: %s", when(l.Updated), l.Error)
	default:
		return f.is(OK, "from %s, entries: %d", when(l.Updated), l.Entries)
	}
}

func channel(c host.ChannelHealth) Finding {
	f := Finding{Part: "channel", Name: c.Name}
	if c.Error == "" && c.Lost == 0 {
		return f.is(OK, "%s, %d waiting", c.Kind, c.Waiting)
	}
	return f.is(Problem, "%s", strings.TrimSuffix(fmt.Sprintf("%s, %d waiting, %d lost: %s", c.Kind, c.Waiting, c.Lost, c.Error), ": "))
}

// Harness reports on a harness that last called its hook at the given time.
func Harness(h install.Harness, lastCall time.Time) Finding {
	f := Finding{Part: "harness", Name: h.Name}
	installed, err := h.Installed()
	if installed {
		f.LastCall, f.BlindSpots = lastCall, h.BlindSpots
	}
	switch {
	case err != nil:
		return f.is(Problem, "%s", err)
	case !h.Found():
		return f.is(Absent, "not on this machine")
	case !installed:
		return f.is(Warning, "not installed; run belay install %s", h.Name)
	case lastCall.IsZero():
		return f.is(Warning, "installed, but it has not called yet. %s", h.Next)
	default:
		return f.is(OK, "installed, last call %s", when(lastCall))
	}
}
