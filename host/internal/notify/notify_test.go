package notify

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/memory"
)

const hang = -1

// A world is a store, its requests and a service without a network, for tests
// on a fake clock.
type world struct {
	store   cache.Store
	channel Channel

	mu       sync.Mutex
	status   int
	tries    int
	titles   []string // of the messages that arrived
	answered []string
}

func inWorld(t *testing.T, test func(*testing.T, *world)) {
	synctest.Test(t, func(t *testing.T) {
		channel := Channel{Name: "phone", Kind: Ntfy, URL: "https://ntfy.test/sesame"}
		test(t, &world{store: memory.New(0), channel: channel, status: http.StatusOK})
	})
}

func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	w.mu.Lock()
	status := w.status
	body, _ := io.ReadAll(r.Body)
	if w.tries++; strings.Contains(string(body), "poison") {
		status = http.StatusBadRequest
	}
	if status == http.StatusOK {
		w.titles = append(w.titles, r.Header.Get("Title"))
	}
	w.mu.Unlock()
	if status == hang {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	time.Sleep(50 * time.Millisecond)
	reply := httptest.NewRecorder()
	reply.WriteHeader(status)
	return reply.Result(), nil
}

func (w *world) answer(status int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.status = status
}

// start stands for the start of a process.
func (w *world) start() *Notifier {
	return Start(Config{
		Channels: []Channel{w.channel}, Store: w.store, HTTP: &http.Client{Transport: w}, Log: slog.New(slog.DiscardHandler),
		Request: func(_ context.Context, id string) (Request, error) {
			return Request{ID: id, Pending: !slices.Contains(w.answered, id)}, nil
		},
	})
}

// hook is a process that raises one request, or none, and ends.
func (w *world) hook(id string, down ...string) {
	n := w.start()
	defer n.Close()
	if id != "" {
		n.Announce(context.Background(), id, down)
	}
}

func (w *world) want(t *testing.T, arrived, waiting int, failure string) Status {
	t.Helper()
	n := w.start()
	n.Close()
	all, err := n.Status(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if s := all[0]; len(w.titles) != arrived || s.Waiting != waiting || !strings.Contains(s.Error, failure) || failure == "" && s.Error != "" {
		t.Fatalf("arrived %q, status %+v; want %d, %d waiting and %q", w.titles, s, arrived, waiting, failure)
	}
	return all[0]
}

func TestEachRequestArrivesOnceFromThirtyProcesses(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var wg sync.WaitGroup
		for i := range 30 {
			wg.Go(func() { w.hook(strconv.Itoa(i)) })
		}
		wg.Wait()
		if slices.Sort(w.titles); len(slices.Compact(slices.Clone(w.titles))) != 30 {
			t.Errorf("got %q", w.titles)
		}
		w.want(t, 30, 0, "")
	})
}

func TestOneMessageForAnOutage(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		for hour := range 5 {
			var wg sync.WaitGroup
			for i := range 30 {
				wg.Go(func() { w.hook(fmt.Sprint(hour, "-", i), "kovrex") })
			}
			wg.Wait()
			time.Sleep(outageGap - time.Minute)
		}
		w.want(t, 1, 0, "")
		w.hook("flagged")
		w.hook("second vendor", "kovrex", "other")
		w.hook("both again", "kovrex", "other")
		w.want(t, 3, 0, "")
		time.Sleep(outageGap)
		w.hook("next outage", "kovrex")
		w.want(t, 4, 0, "")
	})
}

func TestFailedDeliveryIsShownAndRetriedByAnotherProcess(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.answer(http.StatusBadGateway)
		w.hook("a")
		s := w.want(t, 0, 1, "HTTP 502")
		w.answer(http.StatusOK)
		w.want(t, 0, 1, "HTTP 502")
		time.Sleep(time.Until(s.NextTry))
		w.want(t, 1, 0, "")
	})
}

func TestServerRetriesWithBackoffThenGivesUp(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.answer(http.StatusNotFound)
		n := w.start()
		n.Announce(t.Context(), "a", nil)
		time.Sleep(giveUpAfter + time.Hour)
		n.Close()
		if s := w.want(t, 0, 0, "HTTP 404 Not Found; check the URL"); s.Lost != 1 || w.tries < 140 || w.tries > 160 {
			t.Errorf("%+v after %d tries", s, w.tries)
		}
	})
}

func TestHangingServiceDelaysOnlyTheEndAndBriefly(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.answer(hang)
		start := time.Now()
		n := w.start()
		n.Announce(t.Context(), "a", nil)
		announced := time.Since(start)
		n.Close()
		w.want(t, 0, 1, "did not answer in time")
		if announced != 0 || time.Since(start) != closeGrace {
			t.Errorf("announced after %v, ended after %v", announced, time.Since(start))
		}
	})
}

func TestKilledSenderIsReplaced(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		q := queue{w.store, "notify/phone"}
		_ = q.add(t.Context(), "a", nil, nil)
		if _, ok, err := q.claim(t.Context()); !ok {
			t.Fatal(err)
		}
		w.want(t, 0, 1, "")
		time.Sleep(claimFor)
		w.want(t, 1, 0, "")
	})
}

func TestRetriesSkipAnsweredRequestsAndPassRejectedOnes(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.answer(http.StatusBadGateway)
		w.hook("poison")
		w.hook("answered")
		w.hook("outage", "kovrex")
		w.hook("pending")
		w.answered = []string{"answered", "outage"}
		w.answer(http.StatusOK)
		for range 2 {
			time.Sleep(lastRetry)
			w.hook("")
		}
		w.want(t, 2, 1, "HTTP 400")
	})
}

func TestProcessWithoutTheSecretLeavesTheMessageToAnother(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.channel.URL, w.channel.URLEnv = "", "NTFY_TEST_URL"
		w.hook("a")
		w.want(t, 0, 1, "NTFY_TEST_URL is not set")
		t.Setenv("NTFY_TEST_URL", "https://ntfy.test/sesame\n")
		w.want(t, 1, 0, "")
	})
}

func TestTestMessageReleasesTheQueue(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.answer(http.StatusForbidden)
		w.hook("a")
		w.answer(http.StatusOK)
		n := w.start()
		if err := n.Test(t.Context(), "phone"); err != nil {
			t.Error(err)
		}
		n.Close()
		w.want(t, 2, 0, "")
	})
}

func TestClockSetBackEndsTheWaitForARetry(t *testing.T) {
	store := memory.New(0)
	inWorld(t, func(_ *testing.T, w *world) {
		time.Sleep(72 * time.Hour)
		w.store = store
		w.answer(http.StatusBadGateway)
		w.hook("a")
	})
	inWorld(t, func(t *testing.T, w *world) {
		w.store = store
		w.want(t, 1, 0, "")
	})
}

func TestQueueIsBounded(t *testing.T) {
	b := queueState{Messages: slices.Repeat([]queuedMessage{{Queued: time.Now()}}, maxQueued+2)}
	if b.dropOld(); len(b.Messages) != maxQueued || b.Lost != 2 {
		t.Errorf("%d messages, %d lost", len(b.Messages), b.Lost)
	}
}
