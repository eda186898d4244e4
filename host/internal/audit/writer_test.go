package audit

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/memory"
)

type flakyStore struct {
	cache.Store
	down atomic.Bool
}

func (s *flakyStore) Append(ctx context.Context, retention time.Duration, entries ...cache.Entry) error {
	if s.down.Load() {
		return errors.New("down")
	}
	return s.Store.Append(ctx, retention, entries...)
}

func add(w *Writer, n int) {
	for i := range n {
		w.Add(Event{Time: time.Now(), Retention: time.Hour, Value: i})
	}
}

func TestEntriesOutlastAnOutageInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &flakyStore{Store: memory.New(0)}
		var warned strings.Builder
		w := NewWriter(store, slog.New(slog.NewTextHandler(&warned, nil)))
		store.down.Store(true)
		add(w, backlog+3)
		time.Sleep(time.Minute)
		store.down.Store(false)
		time.Sleep(2 * retryDelay)
		synctest.Wait()

		next := 3
		for e, err := range store.Log(t.Context(), cache.Query{}) {
			if err != nil || string(e.Data) != strconv.Itoa(next) {
				t.Fatalf("got %s, %v; want %d", e.Data, err, next)
			}
			next++
		}
		if next != backlog+3 || strings.Count(warned.String(), "\n") != 2 || !strings.Contains(warned.String(), "entries=3") {
			t.Errorf("wrote up to %d, and warned:\n%s", next, &warned)
		}
	})
}

func TestCloseSaysWhatIsLost(t *testing.T) {
	store := &flakyStore{Store: memory.New(0)}
	store.down.Store(true)
	w := NewWriter(store, slog.New(slog.DiscardHandler))
	add(w, 2)
	if err := w.Close(); err == nil || err.Error() != "log entries not written: 2: down" {
		t.Errorf("got %v", err)
	}
}
