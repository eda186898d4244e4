package redis_test

import (
	"bytes"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"

	"github.com/belay/belay/cache"
)

// A relay stands between a store and its server, and fails on request.
type relay struct {
	addr string
	// hung swallows all requests.
	hung atomic.Bool
	// lossy hangs up, when every third script has run, in place of its reply.
	lossy        atomic.Bool
	scripts, cut atomic.Int64
}

func newRelay(t *testing.T, server string) *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	r := &relay{addr: listener.Addr().String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.serve(client, server)
		}
	}()
	return r
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func (r *relay) serve(client net.Conn, addr string) {
	defer client.Close()
	server, err := net.Dial("tcp", addr)
	if err != nil {
		return
	}
	var doomed atomic.Bool
	go func() {
		defer server.Close()
		_, _ = io.Copy(writerFunc(func(request []byte) (int, error) {
			if r.hung.Load() {
				return len(request), nil
			}
			doomed.Store(r.lossy.Load() && bytes.Contains(request, []byte("evalsha")) && r.scripts.Add(1)%3 == 0)
			return server.Write(request)
		}), client)
	}()
	_, _ = io.Copy(writerFunc(func(reply []byte) (int, error) {
		if doomed.Load() {
			r.cut.Add(1)
			return 0, io.ErrClosedPipe
		}
		return client.Write(reply)
	}), server)
}

func TestLostRepliesApplyNothingTwice(t *testing.T) {
	r := newRelay(t, miniredis.RunT(t).Addr())
	s := open(t, address(r.addr))
	r.lossy.Store(true)
	for range 15 {
		must(t, count(s))
		must(t, s.Append(t.Context(), 0, cache.Entry{Time: time.Now()}))
	}
	entries := 0
	for _, err := range s.Log(t.Context(), cache.Query{}) {
		must(t, err)
		entries++
	}
	if got := get(t, s, "count/1"); got != "15" || entries != 15 || r.cut.Load() < 10 {
		t.Errorf("counted %s and logged %d of 15, with %d replies lost", got, entries, r.cut.Load())
	}
}

func TestHungServer(t *testing.T) {
	t.Parallel()
	r := newRelay(t, miniredis.RunT(t).Addr())
	s := open(t, "redis://"+r.addr)
	eventually(t, func() error { return put(s, "grant/1", grant("kept")) })
	r.hung.Store(true)
	// Were each to wait out its own timeout in turn, most would give up as contended.
	var wg sync.WaitGroup
	for range 30 {
		wg.Go(func() { wantError(t, count(s), "can be reached") })
	}
	wg.Wait()
	r.hung.Store(false)
	eventually(t, func() error { return count(s) })
}

func TestOpenWhileTheServerIsDown(t *testing.T) {
	server := miniredis.RunT(t)
	addr := server.Addr()
	r := newRelay(t, addr)
	server.Close()
	s := open(t, address(r.addr))
	wantError(t, count(s), r.addr)
	must(t, server.Restart())
	eventually(t, func() error { return count(s) })
}
