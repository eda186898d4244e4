// Package notify tells people that a request waits for them.
//
// An announcement goes into a queue in the store, and whichever process is
// running delivers it in the background. So a hook that exits, or a service
// that is down, only delays a message. One may arrive twice, if its sender
// ends before it has heard the reply.
package notify

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/outbound"
	"github.com/belay/belay/host/internal/state"
)

const (
	// pollEvery is how often a long-lived process looks for what is due.
	pollEvery = 5 * time.Second
	// closeGrace is how long deliveries may hold up the end of a process.
	closeGrace   = 3 * time.Second
	sendTimeout  = 10 * time.Second
	storeTimeout = 5 * time.Second
)

// A Request is what a message tells of a request for a person.
type Request struct {
	ID      string
	Pending bool
	// URL, Method, Agents and Reasons are others' text.
	URL, Method string
	Agents      []string
	Reasons     []string
	// Data goes to a webhook as JSON.
	Data any
}

// Config is what a [Notifier] works with.
type Config struct {
	Channels []Channel
	// Inbox is the base URL of the approval inbox, if there is one.
	Inbox string
	Store cache.Store
	// Request returns a request as it stands now. One that has gone is the zero
	// Request.
	Request func(ctx context.Context, id string) (Request, error)
	Log     *slog.Logger
	// HTTP, if nil, is a client that follows no redirect.
	HTTP *http.Client
}

// A Notifier delivers to each channel from a goroutine of its own, so that one
// that is down holds up no other.
type Notifier struct {
	Config
	senders []*sender
	running sync.WaitGroup
	closing chan struct{}
	abort   context.CancelFunc
}

// Start returns a Notifier, which at once delivers what other processes left.
// With no channels it does nothing at all.
func Start(c Config) *Notifier {
	if c.HTTP == nil {
		c.HTTP = outbound.NewHTTPClient()
	}
	ctx, abort := context.WithCancel(context.Background())
	n := &Notifier{Config: c, closing: make(chan struct{}), abort: abort}
	for _, channel := range c.Channels {
		k := &sender{Notifier: n, wake: make(chan struct{}, 1)}
		k.destination, k.unusable = channel.resolve()
		k.queue = queue{c.Store, state.QueueKey(channel.Name)}
		n.senders = append(n.senders, k)
		n.running.Go(func() { k.run(ctx) })
	}
	return n
}

// Announce queues a message about a new request, and does not wait for it.
// down names the unavailable authorities, if they are the request's only cause:
// one outage gets one message, however many requests it raises.
func (n *Notifier) Announce(ctx context.Context, id string, down []string) {
	for _, k := range n.senders {
		// The request is stored, so its caller's giving up changes nothing.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
		if err := k.queue.add(ctx, id, down, k.unusable); err != nil {
			n.Log.Error("a notification could not be queued", "channel", k.Name, "request", id, "error", err)
		}
		cancel()
		k.wakeUp()
	}
}

// Close gives the deliveries that are due a short time to finish.
func (n *Notifier) Close() {
	close(n.closing)
	defer n.abort()
	defer time.AfterFunc(closeGrace, n.abort).Stop()
	n.running.Wait()
	n.HTTP.CloseIdleConnections()
}

// Status is how a channel has been doing, in all processes on the store.
type Status struct {
	Name, Kind string
	// Waiting messages have yet to be delivered. Lost ones were given up since
	// the last delivery.
	Waiting, Lost int
	// Error is why the last try failed, or why this process cannot try.
	Error             string
	LastSent, NextTry time.Time
}

// Status reports on each channel.
func (n *Notifier) Status(ctx context.Context) ([]Status, error) {
	var all []Status
	for _, k := range n.senders {
		b, err := k.queue.read(ctx)
		if err != nil {
			return nil, err
		}
		s := Status{Name: k.Name, Kind: k.Kind, Waiting: len(b.Messages), Lost: b.Lost, Error: b.Error, LastSent: b.LastSent}
		if s.Waiting > 0 && b.RetryAt.After(time.Now()) {
			s.NextTry = b.RetryAt
		}
		if k.unusable != nil {
			s.Error = k.unusable.Error()
		}
		all = append(all, s)
	}
	return all, nil
}

// Test sends a test message to one channel now. If it arrives, the messages
// that wait for a retry follow at once.
func (n *Notifier) Test(ctx context.Context, name string) error {
	for _, k := range n.senders {
		if k.Name != name {
			continue
		}
		if k.unusable != nil {
			return k.unusable
		}
		if err := k.send(ctx, n.HTTP, testMessage(n.Inbox)); err != nil {
			return err
		}
		defer k.wakeUp()
		return k.queue.markDelivered(ctx)
	}
	return errors.New("the configuration has no such [notify] table")
}
