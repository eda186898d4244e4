package hook

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/belay/belay/cmd/belay/internal/intent"
)

const (
	// sameCallWithin is short because some models use a call's id again.
	sameCallWithin = 5 * time.Second
	// keepCalls is how long a prompt may stay open and still have its yes recorded.
	keepCalls = time.Hour
	lockEvery = 2 * time.Millisecond
)

// Notes is a folder of small files, which a hook can use without opening the
// store. No decision depends on being able to write them.
type Notes string

func (n Notes) path(names ...string) string {
	return filepath.Join(append([]string{string(n)}, names...)...)
}

// LastCall returns when a harness last called its hook, or the zero time.
func (n Notes) LastCall(harness string) time.Time {
	info, err := os.Stat(n.path(harness))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// touch sets the time of a file that holds nothing else.
func (n Notes) touch(name string) {
	if n == "" || os.Chtimes(n.path(name), time.Time{}, time.Now()) == nil {
		return
	}
	if os.MkdirAll(string(n), 0o700) == nil {
		_ = os.WriteFile(n.path(name), nil, 0o600)
	}
}

// callKey names a tool call, or is empty if the harness gives no way to.
func (s session) callKey(in intent.Intent) string {
	if s.callID == "" {
		return ""
	}
	// The first word names the note's format: one in another would read as no objection.
	sum := sha256.Sum256(fmt.Appendf(nil, "outcome %q %q %q %q %q", s.Agent, s.run, s.callID, in.Visits, in.Unclear))
	return hex.EncodeToString(sum[:16])
}

// once gives a call the same outcome each time that it reaches a hook, as it
// does when two settings files name us. Checking it twice would be two strikes.
func (n Notes) once(ctx context.Context, key string, decide func() (outcome, error)) (outcome, error) {
	if n == "" || key == "" || os.MkdirAll(n.path("calls"), 0o700) != nil {
		return decide()
	}
	path := n.path("calls", key)
	lock := flock.New(path + ".lock")
	if locked, _ := lock.TryLockContext(ctx, lockEvery); !locked {
		return decide()
	}
	defer lock.Close()

	if o, ok := readOutcome(path, sameCallWithin); ok {
		return o, nil
	}
	o, err := decide()
	if data, jsonErr := json.Marshal(o); err == nil && jsonErr == nil {
		_ = os.WriteFile(path, data, 0o600)
	}
	n.sweep()
	return o, err
}

// take returns the outcome that a call was given, and forgets its questions.
func (n Notes) take(key string) outcome {
	if n == "" || key == "" {
		return outcome{}
	}
	path := n.path("calls", key)
	o, _ := readOutcome(path, keepCalls)
	if len(o.Questions) > 0 && os.Remove(path) != nil {
		return outcome{} // another process took it
	}
	return o
}

func readOutcome(path string, maxAge time.Duration) (o outcome, ok bool) {
	if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()).Abs() > maxAge {
		return o, false
	}
	data, err := os.ReadFile(path)
	return o, err == nil && json.Unmarshal(data, &o) == nil
}

// sweep removes the old notes, once in as long as they are kept.
func (n Notes) sweep() {
	if info, err := os.Stat(n.path("swept")); err == nil && time.Since(info.ModTime()).Abs() < keepCalls {
		return
	}
	n.touch("swept")
	entries, _ := os.ReadDir(n.path("calls"))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepCalls {
			_ = os.Remove(n.path("calls", entry.Name()))
		}
	}
}
