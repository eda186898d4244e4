package host

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/belay/belay/host/internal/notify"
	"github.com/belay/belay/sdk/abi"
)

// ChannelHealth tells how the messages of one [notify] table are faring, in all
// processes on the store.
type ChannelHealth struct {
	Name string `json:"name"`
	// Kind is "ntfy", "slack" or "webhook".
	Kind string `json:"kind"`
	// Waiting messages have yet to be delivered. Lost ones were given up since
	// the last delivery.
	Waiting int `json:"waiting"`
	Lost    int `json:"lost"`
	// Error says why the last try failed, or why this process cannot try.
	Error    string    `json:"error,omitempty"`
	LastSent time.Time `json:"last_sent,omitzero"`
	NextTry  time.Time `json:"next_try,omitzero"`
}

// TestChannel sends a test message through the [notify] table of that name, and
// waits for the service's answer.
func (h *Host) TestChannel(ctx context.Context, name string) error {
	s, err := h.acquire()
	if err != nil {
		return err
	}
	defer s.release()
	return s.notifier.Test(ctx, name)
}

func (s *setup) channelHealth(ctx context.Context) ([]ChannelHealth, error) {
	statuses, err := s.notifier.Status(ctx)
	all := make([]ChannelHealth, len(statuses))
	for i, status := range statuses {
		all[i] = ChannelHealth(status)
	}
	return all, err
}

func (h *Host) startNotifier(s *setup) *notify.Notifier {
	return notify.Start(notify.Config{Channels: s.Channels, Inbox: s.InboxURL, Store: h.store, Request: h.notice, Log: h.log})
}

// notice returns what a message tells of a request.
func (h *Host) notice(ctx context.Context, id string) (notify.Request, error) {
	a, err := h.Approval(ctx, id)
	if errors.Is(err, ErrNotFound) {
		return notify.Request{}, nil
	}
	reasons := slices.Clone(a.Findings)
	for _, v := range a.Verdicts {
		if v.Verdict != abi.Safe && v.Reason != "" {
			reasons = append(reasons, v.Authority+": "+v.Reason)
		}
	}
	return notify.Request{
		ID: a.ID, Pending: a.Status == StatusPending,
		URL: a.URL, Method: a.Method, Agents: a.Agents, Reasons: reasons, Data: a,
	}, err
}
