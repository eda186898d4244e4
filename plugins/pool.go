package plugins

import (
	"context"
	"sync"
	"time"
)

// A pool bounds and reuses the instances of one program.
type pool struct {
	life    context.Context
	program *program
	options Options

	// busy holds a token for each call in progress.
	busy  chan struct{}
	close func() error

	mu sync.Mutex
	// idle is a stack, so that a light load keeps using one warm instance.
	idle []*instance
}

func newPool(life context.Context, program *program, options Options) *pool {
	p := &pool{life: life, program: program, options: options}
	p.busy = make(chan struct{}, options.Limits.Instances)
	p.close = sync.OnceValue(p.drain)
	return p
}

func (p *pool) call(ctx context.Context, write func([]byte) []byte, read func([]byte) error) error {
	if err := p.enter(ctx); err != nil {
		return err
	}
	defer func() { <-p.busy }()

	now := time.Now()
	in := p.take(now)
	reusable := false
	defer func() { p.release(in, reusable) }()

	line, err := in.call(ctx, now, write)
	if p.options.Log != nil && len(in.stderr) > 0 {
		p.options.Log(string(in.stderr))
	}
	if p.options.Trace != nil {
		p.options.Trace(in.message, in.stdout)
	}
	if err != nil {
		return err
	}
	if err := read(line); err != nil {
		return err
	}
	reusable = in.reusable()
	return nil
}

// enter waits for the right to use an instance.
func (p *pool) enter(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case p.busy <- struct{}{}: // much cheaper than the select below
		return nil
	default:
	}
	select {
	case p.busy <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-p.life.Done():
		return ErrClosed
	}
}

// take returns an idle instance, or else one that has not started.
func (p *pool) take(now time.Time) *instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) > 0 {
		last := len(p.idle) - 1
		in := p.idle[last]
		p.idle[last] = nil
		p.idle = p.idle[:last]
		if now.Sub(in.born) < p.options.Limits.InstanceAge {
			return in
		}
		in.close()
	}
	return &instance{life: p.life, program: p.program, limits: &p.options.Limits, born: now}
}

func (p *pool) release(in *instance, reusable bool) {
	if !reusable {
		in.close()
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, in)
}

// drain takes every token for good, so that no code or memory is freed under a
// running guest.
func (p *pool) drain() error {
	for range cap(p.busy) {
		p.busy <- struct{}{}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, in := range p.idle {
		in.close()
	}
	p.idle = nil
	return p.program.close()
}
