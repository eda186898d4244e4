package host

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/alicebob/miniredis/v2"
)

func TestHostsShareOneRedis(t *testing.T) {
	server := miniredis.RunT(t)
	server.RequireAuth("s3cret")
	open := func() *Host {
		config := `store = "redis://:s3cret@` + server.Addr() + `/0?timeout=10s"`
		h, err := Open(t.Context(), Options{Config: config, Logger: slog.New(slog.DiscardHandler)})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { h.Close() })
		return h
	}
	expect := func(h *Host, url string, outcome Outcome, code Code) Decision {
		t.Helper()
		d := h.Check(t.Context(), Request{URL: url})
		if d.Outcome != outcome || d.Code != code || strings.Contains(d.Message, "s3cret") {
			t.Fatalf("got %+v, want %s %s", d, outcome, code)
		}
		return d
	}
	const page, checkout = "https://go.dev/doc/", "https://shop.example/checkout"
	one, other := open(), open()
	expect(one, checkout, Block, CodeRestricted)
	first := expect(other, checkout, Ask, CodeRestricted)
	if second := expect(one, checkout, Ask, CodeRestricted); second.Approval != first.Approval {
		t.Errorf("two requests for one URL: %s and %s", first.Approval, second.Approval)
	}

	expect(one, page, Allow, CodeSafe)
	server.SetError("ERR out of order")
	expect(one, page, Ask, CodeUnavailable)
	server.SetError("")
	if d := expect(other, page, Allow, CodeSafe); !d.Cached {
		t.Error("the other host does not see the cached verdicts")
	}
}

func TestBadRedisURL(t *testing.T) {
	_, err := Open(t.Context(), Options{Config: "\n" + `store = "redis://:s3cret@redis.test/x"`})
	if err == nil || !strings.Contains(err.Error(), "belay.toml:2") || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("Open = %v", err)
	}
}
