package notify

import (
	"context"
	"time"
)

// A sender delivers one channel's queue.
type sender struct {
	*Notifier
	destination
	// unusable is why this process lacks the channel's secrets. It then leaves
	// the queue to a process that has them.
	unusable error
	queue    queue
	wake     chan struct{}
}

func (k *sender) wakeUp() {
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

func (k *sender) run(ctx context.Context) {
	if k.unusable != nil {
		return
	}
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		k.drain(ctx)
		select {
		case <-k.wake:
		case <-ticker.C:
		case <-k.closing:
			if len(k.wake) > 0 {
				k.drain(ctx)
			}
			return
		}
	}
}

// drain delivers until nothing is due. A store that fails ends it in silence,
// since checks report that already, and the next look may go better.
func (k *sender) drain(ctx context.Context) {
	for ctx.Err() == nil {
		l, ok, err := k.queue.claim(ctx)
		if !ok || err != nil {
			return
		}
		sent, failure := k.deliver(ctx, l)
		if failure != nil {
			k.Log.Warn("a notification failed and will be retried", "channel", k.Name, "request", l.ID, "error", failure)
		}
		// Written even as the process ends, or the next one would have to wait.
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
		err = k.queue.settle(last, l, sent, failure)
		cancel()
		if err != nil {
			return
		}
	}
}

func (k *sender) deliver(ctx context.Context, l queuedMessage) (sent bool, err error) {
	r, err := k.Request(ctx, l.ID)
	// A request that has been answered needs nobody. But the message about an
	// outage also stands for the requests that came after it.
	if err != nil || r.ID == "" || !r.Pending && len(l.Down) == 0 {
		return false, err
	}
	err = k.send(ctx, k.HTTP, requestMessage(r, l.Down, k.Inbox))
	return err == nil, err
}
