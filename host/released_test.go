package host

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/redis"
	"github.com/belay/belay/cache/sqlite"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/sdk/abi"
)

// The first release wrote the stores in testdata/released. See write_test.go there.

var releasedAt = time.Date(2100, 1, 1, 0, 10, 0, 0, time.UTC)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func releasedDatabase(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "belay.db")
	if err := os.WriteFile(path, must(os.ReadFile("testdata/released/belay.db")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func releasedRedis(t *testing.T) *miniredis.Miniredis {
	server := miniredis.RunT(t)
	for line := range bytes.Lines(must(os.ReadFile("testdata/released/redis.jsonl"))) {
		var k struct {
			Key    string
			TTL    time.Duration
			String []byte
			ZSet   map[string]int64
			Stream [][]string
		}
		if err := json.Unmarshal(line, &k); err != nil {
			t.Fatal(err)
		}
		if k.String != nil {
			must(0, server.Set(k.Key, string(k.String)))
		}
		for member, fromNow := range k.ZSet {
			must(server.ZAdd(k.Key, float64(time.Now().UnixMilli()+fromNow), member))
		}
		for _, entry := range k.Stream {
			must(server.XAdd(k.Key, entry[0], entry[1:]))
		}
		server.SetTTL(k.Key, k.TTL*time.Millisecond)
	}
	return server
}

// openReleased has today's pagetype, and a vendor that says what it said then.
func openReleased(t *testing.T, store cache.Store) *rig {
	t.Cleanup(func() { store.Close() })
	r := openRig(t, &faultyStore{Store: store}, Options{}, `agents.strict = { provenance = "strict", budget = { pages = 2, vendor_calls = 9 } }`)
	delete(r.opts.native, "pagetype")
	must(0, r.Reload(t.Context()))
	r.advance(time.Until(releasedAt))
	r.vendor.does(func(_ context.Context, target abi.Target) abi.Result {
		for prefix, verdict := range map[string]abi.Verdict{"/bad": abi.Unsafe, "/new": abi.Unknown, "/down": Unavailable} {
			if strings.HasPrefix(target.Path, prefix) {
				return abi.Result{Verdict: verdict}
			}
		}
		return abi.Result{Verdict: abi.Safe}
	})
	return r
}

func TestReleasedStoresOpenWhole(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) {
		expectWhole(openReleased(t, must(sqlite.Open(t.Context(), releasedDatabase(t)))))
	})
	t.Run("redis", func(t *testing.T) {
		server := releasedRedis(t)
		expectWhole(openReleased(t, must(redis.Open("redis://"+server.Addr()+"?timeout=10s"))))
		for _, key := range server.Keys() {
			if durable := strings.Contains(key, ":approval/") || strings.Contains(key, ":answers/"); durable && server.TTL(key) != 0 {
				t.Errorf("%s can still be evicted", key)
			}
		}
	})
}

func expectWhole(r *rig) {
	r.t.Helper()
	ctx := r.t.Context()
	events, statuses := map[EventKind]int{}, map[Status]int{}
	for _, e := range r.events(LogFilter{Until: releasedAt.Add(-time.Minute)}) {
		events[e.Kind]++
	}
	pending := map[string]string{}
	for _, a := range must(r.Approvals(ctx)) {
		if statuses[a.Status]++; a.Status == StatusPending {
			pending[a.URL] = a.ID
		}
		if strings.Contains(a.URL, "q7Xk2") {
			r.t.Errorf("a request still shows a secret: %s", a.URL)
		}
	}
	if want := (map[EventKind]int{EventDecision: 34, EventApproved: 11, EventRefused: 2, EventRevoked: 1, EventSeen: 1}); !maps.Equal(events, want) {
		r.t.Errorf("the log has %v, want %v", events, want)
	}
	if want := (map[Status]int{StatusPending: 2, StatusApproved: 9, StatusRefused: 2}); !maps.Equal(statuses, want) {
		r.t.Errorf("the requests are %v, want %v", statuses, want)
	}
	if owners := must(r.state.Owners(ctx, "1")); len(owners) != 1 {
		r.t.Errorf("the run's owners are %v", owners)
	}

	if id := r.expect("https://pending.test/login", "ask restricted").Approval; id != pending["https://pending.test/login"] {
		r.t.Errorf("request %s was raised beside %v", id, pending)
	}
	must(r.Deny(ctx, pending["https://pending.test/new/?token=REDACTED"], Answer{For: 30 * day}))

	const token = "q7Xk2Lp9Vw4Zr8Tn3Bm6Yc1Hd5Gf0Js"
	for _, c := range [][2]string{
		{"GET https://struck.test/login/", "ask restricted"},
		{"GET https://refused.test/checkout/%61", "block refused"},
		{"POST http://refused.test/checkout/a/", "block refused"},
		{"GET https://refused.test/new?token=hunter2", "block refused"},
		{"GET https://revoked.test/login", "ask restricted"},
		{"GET https://used.test/login", "ask restricted"},

		// Each grant opens what it did, and nothing more.
		{"GET https://once.test/login", "allow approved"},
		{"GET https://once.test/login", "ask restricted"},
		{"POST https://once.test/v1/refunds mail", "ask restricted"},
		{"POST https://once.test/v1/refunds billing", "allow approved"},
		{"GET https://url.test/new#access_token=hunter2", "allow approved"},
		{"GET https://url.test/new#access_token=other", "ask unknown"},
		{"GET https://url.test/new/invite/" + token, "allow approved"},
		{"GET https://url.test/new/invite/" + token + "2", "block unknown"},
		{"POST https://host.test/checkout/b", "allow approved"},
		{"POST https://host.test/v1/orders", "block restricted"},
		{"GET https://host.test/checkout/b", "block restricted"},
		{"GET https://host.test/users/sign_in", "allow approved"},
		{"GET https://host.test/admin#/login", "block restricted"},
		{"GET http://host.test/users/sign_in", "block restricted"},
		{"GET https://other.site.test/new", "allow approved"},
		{"GET https://other.site.test/bad", "block unsafe"},
		{"GET http://localhost:3000/app", "allow approved"},
		{"GET http://localhost:3001/", "block private_address"},

		// The run was shown three links, and has opened one of its two pages.
		{"GET https://seen.test/d strict 1", "block provenance"},
		{"GET https://seen.test/b strict 1", "allow safe"},
		{"GET https://seen.test/c strict 1", "block budget"},
		{"GET https://seen.test/c strict 2", "allow safe"},
	} {
		words := append(strings.Fields(c[0]), "", "")
		r.expectOf(Request{Method: words[0], URL: words[1], Agent: words[2], Run: words[3]}, c[1])
	}

	download := func(path string) Request { return Request{URL: "https://outage.test" + path, Action: Download} }
	r.vendor.says(Unavailable)
	r.expectOf(download("/other"), "allow approved")
	r.expectOf(download("/bad.zip"), "ask unavailable")
	r.vendor.fails(rules.FailureDeclined)
	r.expectOf(download("/other"), "ask unavailable")

	r.advance(20 * day)
	r.expect("https://pending.test/new/?token=hunter2", "block refused")
}

// A process that dies after any number of writes leaves the next one all that it needs.
func TestMigrationStoppedAtEveryWrite(t *testing.T) {
	for writes := 0; ; writes += 3 {
		path := releasedDatabase(t)
		dying, left := openRig(t, &faultyStore{Store: must(sqlite.Open(t.Context(), path))}, Options{}, ""), writes
		dying.advance(time.Until(releasedAt))
		dying.store.fails(func(write bool) bool {
			if write {
				left--
			}
			return left < 0
		})
		_, err := dying.Approvals(t.Context())
		dying.store.Close()
		if err == nil {
			if writes < 30 {
				t.Errorf("the migration took only %d writes", writes)
			}
			return
		}
		t.Run(fmt.Sprint(writes), func(t *testing.T) { expectWhole(openReleased(t, must(sqlite.Open(t.Context(), path)))) })
	}
}

func TestThirtyProcessesMigrateWhileSomeAreKilled(t *testing.T) {
	const variable = "BELAY_TEST_MIGRATE"
	if path := os.Getenv(variable); path != "" {
		r := openRig(t, &faultyStore{Store: must(sqlite.Open(t.Context(), path))}, Options{}, "")
		r.advance(time.Until(releasedAt))
		fmt.Println("ready")
		must(io.Copy(io.Discard, os.Stdin))
		r.expect("http://refused.test/checkout/a", "block refused")
		return
	}
	path := releasedDatabase(t)
	gate, start, err := os.Pipe()
	must(0, err)
	defer gate.Close()
	var children []*exec.Cmd
	var outputs []io.Reader
	for range 40 {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env, cmd.Stdin = append(os.Environ(), variable+"="+path, "TMPDIR="+filepath.Dir(path), "GORACE=atexit_sleep_ms=0"), gate
		out := must(cmd.StdoutPipe())
		must(0, cmd.Start())
		must(fmt.Fscanln(out, new(string)))
		children, outputs = append(children, cmd), append(outputs, out)
	}
	must(0, start.Close())
	for i, cmd := range children {
		if i < 10 {
			time.Sleep(5 * time.Millisecond)
			_ = cmd.Process.Kill() // it may have finished
		}
		output := must(io.ReadAll(outputs[i]))
		if err := cmd.Wait(); err != nil && i >= 10 {
			t.Errorf("%v: %s", err, output)
		}
	}
	expectWhole(openReleased(t, must(sqlite.Open(t.Context(), path))))
}
