package main

import (
	"context"
	"iter"

	"github.com/belay/belay/host"
)

// A guard is what a command needs of a host, which may be a server's.
type guard interface {
	host.Checker
	Approvals(ctx context.Context) ([]host.Approval, error)
	Approve(ctx context.Context, id string, a host.Answer) (host.Approval, error)
	Deny(ctx context.Context, id string, a host.Answer) (host.Approval, error)
	Revoke(ctx context.Context, id, by string) (host.Approval, error)
	Log(ctx context.Context, f host.LogFilter) iter.Seq2[host.Event, error]
}

// guard opens the guard, which is closed when the command ends.
func (a *app) guard(ctx context.Context) (guard, error) {
	return a.host(ctx)
}
