package host

// This file wrote belay.db and redis.jsonl, from the host folder of commit 3cfdc48,
// with a Redis server at $REDIS and one that answers 503 at $DOWN. Never regenerate
// them: every later version must open them as they are. Its clock stood in the year
// 2100, so that nothing expires.

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/belay/belay/host/internal/outbound"
	"github.com/belay/belay/sdk/abi"
)

func TestWriteFixtures(t *testing.T) {
	out := os.Getenv("OUT")
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)))
		writeFixture(t, out, "sqlite")
		writeFixture(t, t.TempDir(), "redis://"+os.Getenv("REDIS"))
		dump(t, out+"/redis.jsonl")
	})
}

func writeFixture(t *testing.T, home, store string) {
	t.Setenv("FIXTURE_KEY", "key")
	h, err := Open(t.Context(), Options{Home: home, Config: `store = "` + store + `"
		log_retention = "365d"
		agents.strict = { provenance = "strict", budget = { pages = 2, vendor_calls = 2 } }
		authorities.heuristics.enabled = false
		authorities.vendor = { module = "kovrex", endpoint = "` + os.Getenv("DOWN") + `", key_env = "FIXTURE_KEY" }
		notify.ops = { kind = "slack", url_env = "DOWN" }`})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	h.setup.authorities[1].ask = func(_ context.Context, target abi.Target) (abi.Result, error) {
		switch {
		case strings.HasPrefix(target.Path, "/bad"):
			return abi.Result{Verdict: abi.Unsafe}, nil
		case strings.HasPrefix(target.Path, "/new"):
			return abi.Result{Verdict: abi.Unknown}, nil
		case strings.HasPrefix(target.Path, "/down"):
			return abi.Result{}, outbound.StatusFailure(503)
		}
		return abi.Result{Verdict: abi.Safe}, nil
	}
	must := func(_ any, err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx := t.Context()
	raise := func(req Request) string {
		h.Check(ctx, req)
		return h.Check(ctx, req).Approval
	}
	yes := func(req Request, scope Scope) string {
		id := raise(req)
		must(h.Approve(ctx, id, Answer{Scope: scope, For: 30 * 24 * time.Hour, By: "operator"}))
		return id
	}
	const token = "q7Xk2Lp9Vw4Zr8Tn3Bm6Yc1Hd5Gf0Js"

	h.Check(ctx, Request{URL: "https://struck.test/login/"})
	h.Check(ctx, Request{URL: "https://outage.test/bad.zip"})
	raise(Request{URL: "https://pending.test/login", Agent: "scout", Run: "7"})
	raise(Request{URL: "https://pending.test/new/?token=hunter2"})
	must(h.Deny(ctx, raise(Request{URL: "https://refused.test/checkout/%61"}), Answer{For: 30 * 24 * time.Hour, By: "operator"}))
	must(h.Deny(ctx, raise(Request{URL: "https://refused.test/new?token=hunter2"}), Answer{For: 30 * 24 * time.Hour}))

	yes(Request{URL: "https://once.test/login"}, ScopeOnce)
	yes(Request{URL: "https://once.test/v1/refunds", Method: "POST", Agent: "billing"}, ScopeOnce)
	yes(Request{URL: "https://url.test/new#access_token=hunter2"}, ScopeURL)
	yes(Request{URL: "https://url.test/new/invite/" + token}, ScopeURL)
	yes(Request{URL: "https://host.test/checkout", Method: "POST"}, ScopeHost)
	yes(Request{URL: "https://host.test/login"}, ScopeHost)
	yes(Request{URL: "https://www.site.test/new"}, ScopeSite)
	yes(Request{URL: "http://localhost:3000/"}, ScopeSite)
	yes(Request{URL: "https://outage.test/down", Action: Download}, ScopeHost)

	must(h.Revoke(ctx, yes(Request{URL: "https://revoked.test/login"}, ScopeURL), "operator"))
	yes(Request{URL: "https://used.test/login"}, ScopeOnce)
	h.Check(ctx, Request{URL: "https://used.test/login"})

	must(h.Seen(ctx, Sighting{From: FromSearch, Agent: "strict", Run: "1", Query: "go", Text: "https://seen.test/a https://seen.test/b https://seen.test/c"}))
	must(nil, h.Inherit(ctx, "2", "1"))
	must(nil, h.AddOwner(ctx, "1", "strict"))
	h.Check(ctx, Request{URL: "https://seen.test/a", Agent: "strict", Run: "1"})

	// The real module fails here, which leaves a breaker and a count of calls.
	h.setup.authorities[1].Check(ctx, abi.Target{URL: "https://a.test/", Scheme: "https", Host: "a.test", Path: "/"})
	must(h.Health(ctx))
}

// dump writes a key a line. Times of expiry are milliseconds from now.
func dump(t *testing.T, path string) {
	c, ctx := goredis.NewClient(&goredis.Options{Addr: os.Getenv("REDIS")}), t.Context()
	defer c.Close()
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	now := c.Time(ctx).Val().UnixMilli()
	for _, key := range c.Keys(ctx, "*").Val() {
		line := map[string]any{"key": key, "ttl": c.PTTL(ctx, key).Val().Milliseconds()}
		switch c.Type(ctx, key).Val() {
		case "string":
			line["string"] = []byte(c.Get(ctx, key).Val())
		case "zset":
			members := map[string]int64{}
			for _, z := range c.ZRangeWithScores(ctx, key, 0, -1).Val() {
				members[z.Member.(string)] = int64(z.Score) - now
			}
			line["zset"] = members
		case "stream":
			var entries [][]any
			for _, e := range c.Do(ctx, "XRANGE", key, "-", "+").Val().([]any) {
				entries = append(entries, append([]any{e.([]any)[0]}, e.([]any)[1].([]any)...))
			}
			line["stream"] = entries
		}
		if !strings.Contains(key, "receipt:") {
			_ = json.NewEncoder(file).Encode(line)
		}
	}
}
