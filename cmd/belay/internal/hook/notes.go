package hook

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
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

func (n Notes) markCalled(harness string) {
	if n == "" || os.Chtimes(n.path(harness), time.Time{}, time.Now()) == nil {
		return
	}
	if os.MkdirAll(string(n), 0o700) == nil {
		_ = os.WriteFile(n.path(harness), nil, 0o600)
	}
}

// callKey names a tool call, or is empty if the harness gives no way to.
func (s session) callKey(in intent.Intent) string {
	if s.callID == "" {
		return ""
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q", s.Agent, s.run, s.callID, in.Visits, in.Unclear))
	return hex.EncodeToString(sum[:16])
}

// once gives a call the same verdict each time that it reaches a hook, as it
// does when two settings files name us. Checking it twice would be two strikes.
func (n Notes) once(ctx context.Context, key string, decide func() (verdict, error)) (verdict, error) {
	if n == "" || key == "" || os.MkdirAll(n.path("calls"), 0o700) != nil {
		return decide()
	}
	path := n.path("calls", key)
	lock := flock.New(path + ".lock")
	if locked, _ := lock.TryLockContext(ctx, lockEvery); !locked {
		return decide()
	}
	defer lock.Close()

	if v, ok := readVerdict(path, sameCallWithin); ok {
		return v, nil
	}
	v, err := decide()
	if data, jsonErr := json.Marshal(v); err == nil && jsonErr == nil {
		_ = os.WriteFile(path, data, 0o600)
	}
	if strings.HasPrefix(key, "00") { // one call in 256
		n.sweep()
	}
	return v, err
}

// take returns the verdict that a call was given, and forgets its questions.
func (n Notes) take(key string) verdict {
	if n == "" || key == "" {
		return verdict{}
	}
	path := n.path("calls", key)
	v, _ := readVerdict(path, keepCalls)
	if len(v.Questions) > 0 && os.Remove(path) != nil {
		return verdict{} // another process took it
	}
	return v
}

func readVerdict(path string, maxAge time.Duration) (v verdict, ok bool) {
	if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()).Abs() > maxAge {
		return v, false
	}
	data, err := os.ReadFile(path)
	return v, err == nil && json.Unmarshal(data, &v) == nil
}

func (n Notes) sweep() {
	entries, _ := os.ReadDir(n.path("calls"))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepCalls {
			_ = os.Remove(n.path("calls", entry.Name()))
		}
	}
}
