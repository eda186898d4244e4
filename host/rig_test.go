package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/memory"
	"github.com/belay/belay/host/internal/authority"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/sdk/abi"
)

// TestMain keeps all state, the examples' too, out of the user's folders, and
// lets the tests share compiled modules.
func TestMain(m *testing.M) {
	if os.Getenv(slowVendorVariable) != "" {
		serveSlowVendor()
		return
	}
	home, err := os.MkdirTemp("", "belay")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	os.Setenv("BELAY_HOME", home)
	if os.Getenv("BELAY_CACHE") == "" {
		os.Setenv("BELAY_CACHE", home)
	}
	m.Run()
}

// A rig is a host whose authorities, store and clock follow a test's script. Its
// offline authority is called pagetype, and its remote one vendor.
type rig struct {
	*Host
	t               testing.TB
	offline, vendor *script
	store           *faultyStore
	ahead           atomic.Int64
}

// newRig puts config before the authorities' tables, and vendorConfig in the vendor's.
func newRig(t testing.TB, config string, vendorConfig ...any) *rig {
	return openRig(t, &faultyStore{Store: memory.New(0)}, Options{}, config, vendorConfig...)
}

func openRig(t testing.TB, store *faultyStore, opts Options, config string, vendorConfig ...any) *rig {
	t.Helper()
	r := &rig{t: t, offline: &script{}, vendor: &script{}, store: store}
	opts.Store, opts.Logger = store, slog.New(slog.DiscardHandler)
	opts.Config = config + "\n[authorities.heuristics]\nenabled = false\n[authorities.vendor]\n" + fmt.Sprint(vendorConfig...)
	opts.native = map[string]authority.Native{
		"pagetype": {Description: abi.Info{Name: "pagetype", PageTypes: []string{"login", "checkout", "upload", "write"}}, Func: r.offline.ask},
		"vendor":   {Description: abi.Info{Name: "vendor", Remote: &abi.Remote{}}, Func: r.vendor.ask},
	}
	var err error
	if r.Host, err = Open(t.Context(), opts); err != nil {
		t.Fatalf("%v", err)
	}
	t.Cleanup(func() { r.Close() })
	r.now = func() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) }
	return r
}

func (r *rig) advance(d time.Duration) { r.ahead.Add(int64(d)) }

// expect checks a URL, and wants a decision that [brief] words as want.
func (r *rig) expect(url, want string) Decision {
	r.t.Helper()
	return r.expectOf(Request{URL: url}, want)
}

func (r *rig) expectOf(req Request, want string) Decision {
	r.t.Helper()
	d := r.Check(r.t.Context(), req)
	if brief(d) != want {
		r.t.Fatalf("%+v: got %q, want %q\n%s", req, brief(d), want, d.Message)
	}
	return d
}

func brief(d Decision) string {
	text := fmt.Sprint(d.Outcome, " ", d.Code)
	if d.Would != "" {
		text += " would " + string(d.Would)
	}
	if d.Cached {
		text += " cached"
	}
	return text
}

// raise checks a flagged URL until it waits for a person.
func (r *rig) raise(url string) (id string) {
	r.t.Helper()
	for range 2 {
		if id = r.Check(r.t.Context(), Request{URL: url}).Approval; id != "" {
			return id
		}
	}
	r.t.Fatalf("%s raised no request", url)
	return ""
}

func (r *rig) approve(id string, a Answer) {
	r.t.Helper()
	if _, err := r.Approve(r.t.Context(), id, a); err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r *rig) expectStatus(id string, want Status) Approval {
	r.t.Helper()
	a, err := r.Approval(r.t.Context(), id)
	if err != nil || a.Status != want {
		r.t.Fatalf("request %s is %q (%v), want %q", id, a.Status, err, want)
	}
	return a
}

func (r *rig) expectCalls(s *script, want int) {
	r.t.Helper()
	if got := len(s.targets()); got != want {
		r.t.Fatalf("the authority was asked %d times, want %d", got, want)
	}
}

func (r *rig) events(f LogFilter) []Event {
	r.t.Helper()
	var all []Event
	for e, err := range r.Log(r.t.Context(), f) {
		if err != nil {
			r.t.Fatalf("%v", err)
		}
		all = append(all, e)
	}
	return all
}

// A script is an authority that says what it was last told to, or else safe.
type script struct {
	mu     sync.Mutex
	answer func(context.Context, abi.Target) abi.Result
	asked  []abi.Target
}

func (s *script) says(v abi.Verdict) { s.gives(abi.Result{Verdict: v}) }

// fails has the script give no verdict, for that kind of cause.
func (s *script) fails(kind rules.Failure) {
	s.gives(abi.Result{Verdict: Unavailable, Reason: string(kind)})
}

func (s *script) gives(r abi.Result) {
	s.does(func(context.Context, abi.Target) abi.Result { return r })
}

func (s *script) does(answer func(context.Context, abi.Target) abi.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

// saysSlowly has the script give v after a second, which is free under synctest.
func (s *script) saysSlowly(v abi.Verdict) {
	s.does(func(ctx context.Context, _ abi.Target) abi.Result {
		select {
		case <-time.After(time.Second):
			return abi.Result{Verdict: v}
		case <-ctx.Done():
			return abi.Result{Verdict: Unavailable}
		}
	})
}

func (s *script) targets() []abi.Target {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked
}

func (s *script) ask(ctx context.Context, t abi.Target) (abi.Result, error) {
	s.mu.Lock()
	s.asked = append(s.asked, t)
	answer := s.answer
	s.mu.Unlock()
	if answer == nil {
		return abi.Result{Verdict: abi.Safe}, nil
	}
	result := answer(ctx, t)
	if result.Verdict != Unavailable {
		return result, nil
	}
	kind := cmp.Or(rules.Failure(result.Reason), rules.FailureDown)
	return abi.Result{}, &authority.Failure{Kind: kind, Cause: cmp.Or(result.Reason, "HTTP 503"), Detail: "the vendor's own words", Called: true}
}

func restrictedAs(pageTypes ...string) abi.Result {
	return abi.Result{Verdict: abi.Restricted, PageTypes: pageTypes}
}

var errStore = errors.New("the disk is on fire")

// A faultyStore fails each call for which its fault, if it has one, says so.
type faultyStore struct {
	cache.Store
	fault atomic.Pointer[func(write bool) bool]

	mu sync.Mutex
	// written has the keys that were updated while there was a fault.
	written []string
}

func (s *faultyStore) fails(when func(write bool) bool) { s.fault.Store(&when) }

func (s *faultyStore) heal() { s.fault.Store(nil) }

func (s *faultyStore) failing(write bool) bool {
	fault := s.fault.Load()
	return fault != nil && (*fault)(write)
}

func (s *faultyStore) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	if s.failing(false) {
		return nil, errStore
	}
	return s.Store.Get(ctx, keys...)
}

func (s *faultyStore) Update(ctx context.Context, key string, change func([]byte) (cache.Record, error)) error {
	if s.failing(true) {
		return errStore
	}
	if s.fault.Load() != nil {
		s.mu.Lock()
		s.written = append(s.written, key)
		s.mu.Unlock()
	}
	return s.Store.Update(ctx, key, change)
}

// together runs n calls at once and counts their results.
func together[T comparable](n int, call func(i int) T) map[T]int {
	results := make([]T, n)
	sideBySide(n, func(i int) { results[i] = call(i) })
	counts := map[T]int{}
	for _, r := range results {
		counts[r]++
	}
	return counts
}

func always(bool) bool { return true }
