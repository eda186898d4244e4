package main

import (
	"context"
	"fmt"
	"log"
	"sync"
	"sync/atomic"
	"time"

	"github.com/belay/belay/host"
)

// A load is a few agents that check one new URL after another.
type load struct {
	agents       sync.WaitGroup
	stopped      atomic.Bool
	page, failed atomic.Int64
	heardFrom    sync.Map // the names of the authorities that have answered
}

func startLoad(ctx context.Context, h *host.Host) *load {
	l := &load{}
	for range 4 {
		l.agents.Go(func() {
			for !l.stopped.Load() {
				l.check(ctx, h)
				time.Sleep(20 * time.Millisecond)
			}
		})
	}
	return l
}

func (l *load) check(ctx context.Context, h *host.Host) {
	d := h.Check(ctx, host.Request{URL: fmt.Sprint("https://news.example/", l.page.Add(1))})
	if d.Outcome != host.Allow {
		l.failed.Add(1)
		log.Print(d.Message)
	}
	for _, verdict := range d.Verdicts {
		l.heardFrom.Store(verdict.Authority, true)
	}
}

func (l *load) awaitVerdictFrom(authority string, timeout time.Duration) error {
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if _, ok := l.heardFrom.Load(authority); ok {
			return nil
		}
	}
	return fmt.Errorf("no verdict came from %s within %s", authority, timeout)
}

// stop waits for the checks in flight, and returns how many were not allowed.
func (l *load) stop() int64 {
	l.stopped.Store(true)
	l.agents.Wait()
	return l.failed.Load()
}
