package host

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/belay/belay/cache/sqlite"
	"github.com/belay/belay/internal/fakevendor"
)

var soakChecks = flag.Int("soak", 1500, "how many checks TestSoak makes")

const (
	soakAgents = 8
	soakURLs   = 150
)

// TestSoak runs the whole stack, from Wasm to SQLite, while the vendor
// misbehaves, the store fails, the clock jumps and a person answers. A hang ends
// it through go test's -timeout.
func TestSoak(t *testing.T) {
	s := newSoak(t)
	sideBySide(soakAgents, func(int) {
		for range *soakChecks / soakAgents {
			s.step()
		}
	})
	s.store.heal()
	s.ahead.Store(0)

	for id, uses := range s.grants {
		a, err := s.Approval(t.Context(), id)
		if err != nil || a.Answered.IsZero() || uses > 1 || uses == 1 && a.Status != StatusUsed {
			t.Errorf("the one-time grant %s was used %d times, and is now %q, %v", id, uses, a.Status, err)
		}
	}
	if s.codes[CodeSafe] == 0 || s.codes[CodeApproved] == 0 || s.codes[CodeUnavailable] == 0 {
		t.Error("some path was never taken")
	}
	t.Logf("decisions by code: %v; grants: %d", s.codes, len(s.grants))
}

type soak struct {
	*Host
	t     *testing.T
	store *faultyStore
	ahead atomic.Int64

	mu     sync.Mutex
	grants map[string]int // uses, by id
	codes  map[Code]int
}

func newSoak(t *testing.T) *soak {
	vendor := fakevendor.NewKovrex("soak-key")
	for i := range soakURLs {
		vendor.Set(fmt.Sprintf("https://bad.test/%d", i), "MALICIOUS")
	}
	server := httptest.NewServer(unreliable(vendor))
	t.Cleanup(server.Close)
	t.Setenv("SOAK_KEY", "soak-key")

	db, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "belay.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	s := &soak{t: t, store: &faultyStore{Store: db}, grants: map[string]int{}, codes: map[Code]int{}}
	s.Host, err = Open(t.Context(), Options{Store: s.store, Logger: slog.New(slog.DiscardHandler), Config: fmt.Sprintf(`
		[authorities.heuristics]
		enabled = false
		[authorities.kovrex]
		endpoint = %q
		key_env = "SOAK_KEY"
		timeout = "1s"
		calls_per_minute = 10_000_000`, server.URL)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	s.now = func() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }
	s.store.fails(func(bool) bool { return rand.N(200) == 0 })
	return s
}

func (s *soak) step() {
	if rand.N(500) == 0 {
		s.ahead.Store(int64(rand.N(96*time.Hour) - 48*time.Hour))
	}
	url := fmt.Sprintf("https://%s.test/%d", []string{"good", "bad"}[rand.N(2)], rand.N(soakURLs))
	d := s.Check(s.t.Context(), Request{URL: url})

	// The lock spans an answer and its entry in s.grants, which a use then finds.
	s.mu.Lock()
	defer s.mu.Unlock()
	s.codes[d.Code]++
	switch _, granted := s.grants[d.Approval]; {
	case d.Outcome == Allow && granted:
		s.grants[d.Approval]++
	case d.Outcome == Allow && (d.Code != CodeSafe || strings.Contains(url, "bad")):
		s.t.Errorf("wrong allow: %+v", d)
	case d.Outcome == Ask && d.Approval != "" && rand.N(4) == 0:
		if _, err := s.Approve(s.t.Context(), d.Approval, Answer{}); err == nil {
			s.grants[d.Approval] = 0
		} else if !errors.Is(err, errStore) && !errors.Is(err, ErrConflict) {
			s.t.Errorf("an announced request was lost: %v", err)
		}
	}
}

// unreliable spoils one exchange in about twenty. What it sends instead says SAFE.
func unreliable(vendor http.Handler) http.Handler {
	const safe = `{"verdict":"SAFE"}`
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch n := rand.N(1000); {
		case n < 2: // drips, then hangs
			fmt.Fprint(w, safe)
			for i := 0; i < 100 && r.Context().Err() == nil; i++ {
				fmt.Fprint(w, " ")
				_ = http.NewResponseController(w).Flush()
				time.Sleep(50 * time.Millisecond)
			}
			panic(http.ErrAbortHandler)
		case n < 6: // floods, with up to a gigabyte
			fmt.Fprint(w, safe)
			for range 1 << 14 {
				if _, err := fmt.Fprint(w, strings.Repeat(" ", 1<<16)); err != nil {
					return
				}
			}
		case n < 16: // truncates
			w.Header().Set("Content-Length", "1000")
			fmt.Fprint(w, safe)
		case n < 26:
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(http.StatusTemporaryRedirect)
			fmt.Fprint(w, safe)
		case n < 46:
			http.Error(w, safe, http.StatusBadGateway)
		case n < 50:
			panic(http.ErrAbortHandler)
		default:
			vendor.ServeHTTP(w, r)
		}
	})
}
