package record_test

import (
	"errors"
	"testing"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/memory"
	"github.com/belay/belay/host/internal/record"
)

type counter struct{ N int }

func TestUpdate(t *testing.T) {
	store := memory.New(0)
	refused := errors.New("refused")
	hour := record.Keep{TTL: time.Hour}
	steps := []struct {
		name             string
		keep             record.Keep
		err, wantErr     error
		returned, stored int
	}{
		{name: "create", keep: hour, returned: 1, stored: 1},
		{name: "change", keep: hour, returned: 2, stored: 2},
		{name: "unchanged", err: record.Unchanged, returned: 3, stored: 2},
		{name: "fail", keep: hour, err: refused, wantErr: refused, stored: 2},
		{name: "delete", returned: 3},
	}
	for _, step := range steps {
		got, err := record.Update(t.Context(), store, "k", func(c *counter) (record.Keep, error) {
			c.N++
			return step.keep, step.err
		})
		if got.N != step.returned || !errors.Is(err, step.wantErr) {
			t.Errorf("%s: Update = %d, %v", step.name, got.N, err)
		}
		if got, err := record.Get[counter](t.Context(), store, "k"); got.N != step.stored || err != nil {
			t.Errorf("%s: Get = %d, %v", step.name, got.N, err)
		}
	}
}

func TestDamagedRecordIsAnError(t *testing.T) {
	store := memory.New(0)
	for _, value := range []string{"", `{"N":1`, `{"N":"1"}`} {
		err := store.Update(t.Context(), "k", func([]byte) (cache.Record, error) {
			return cache.Record{Value: []byte(value), TTL: time.Hour}, nil
		})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := record.Get[counter](t.Context(), store, "k"); err == nil {
			t.Errorf("Get read %q", value)
		}
		keep := func(*counter) (record.Keep, error) { return record.Keep{}, nil }
		if _, err := record.Update(t.Context(), store, "k", keep); err == nil {
			t.Errorf("Update read %q", value)
		}
	}
}

func TestHash(t *testing.T) {
	if record.Hash("ab", "c") == record.Hash("a", "bc") {
		t.Error("the boundary between parts does not count")
	}
	// Hashes are part of stored keys. This one is: printf '\x01a\x02bc' | sha256sum
	if got, want := record.Hash("a", "bc"), "ea1cc672b17a5c99d273503a298965ef"; got != want {
		t.Errorf("Hash = %s, want %s", got, want)
	}
}
