package outbound

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sony/gobreaker/v2"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/state"
)

const (
	// After tripAfter failed checks in a row, the breaker opens for openFor.
	tripAfter = 5
	openFor   = 30 * time.Second
	// MaxPause caps a vendor's wait, so that a wrong one ends by itself.
	MaxPause = time.Hour
	// Trouble is forgotten when nothing has been heard for this long.
	forgetAfter = 10 * time.Minute
	// probeSlack is the time that a probe has beyond its timeout, to load the
	// module, before another process takes it for dead.
	probeSlack = 5 * time.Second
	// Other checks wait for a probe during its first probeWait. Most probes
	// succeed, and a check that is turned away bothers a person.
	probeWait = 2 * time.Second
	probePoll = 50 * time.Millisecond
	// settleTimeout bounds the write after a check, which outlives its caller.
	settleTimeout = 5 * time.Second
)

// A Breaker pauses an authority that keeps failing or asked for a wait.
//
// It has two layers. gobreaker watches this process, and holds even when the
// store cannot be written, or when other machines reach a vendor that this one
// cannot. A record in the store carries the same rule between processes.
// gobreaker's own distributed form would hold a lock through each call.
type Breaker struct {
	local   *gobreaker.TwoStepCircuitBreaker[struct{}]
	last    atomic.Pointer[Trouble] // why local opened
	store   cache.Store
	key     string
	timeout time.Duration
}

// Trouble is the stored record. A healthy authority has none.
type Trouble struct {
	// Failures counts the failed checks in a row.
	Failures int           `json:"failures"`
	Kind     rules.Failure `json:"kind,omitempty"`
	Cause    string        `json:"cause"`
	Detail   string        `json:"detail,omitempty"`
	// PausedUntil stays set after it has passed, until a probe succeeds.
	PausedUntil time.Time `json:"paused_until,omitzero"`
	// ProbeUntil keeps other checks out while one tries the authority again.
	ProbeUntil time.Time `json:"probe_until,omitzero"`
	Written    time.Time `json:"written"`
}

// NewBreaker returns the breaker that all processes know as id, for checks
// that take at most timeout.
func NewBreaker(store cache.Store, id string, timeout time.Duration) *Breaker {
	local := gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:     openFor - time.Nanosecond, // it opens for strictly longer
		ReadyToTrip: func(c gobreaker.Counts) bool { return c.ConsecutiveFailures >= tripAfter },
		IsExcluded: func(err error) bool {
			f, ok := errors.AsType[*Failure](err)
			return ok && !f.counts()
		},
	})
	return &Breaker{local: local, store: store, key: state.BreakerKey(id), timeout: timeout}
}

// counts reports whether f adds to the streak. A vendor that names its wait is
// paused for just that long.
func (f *Failure) counts() bool { return !f.Blameless && f.Wait == 0 }

// Do runs check, which must not panic, unless the authority is paused. For a
// healthy authority it costs one read of the store.
func (b *Breaker) Do(ctx context.Context, check func() *Failure) *Failure {
	done, err := b.local.Allow()
	if errors.Is(err, gobreaker.ErrTooManyRequests) {
		return b.shared(ctx, check) // the store knows whether a probe is still needed
	} else if err != nil {
		return b.last.Load().refusal()
	}
	f := b.shared(ctx, check)
	if f == nil {
		done(nil)
		return nil
	}
	if f.counts() {
		b.last.Store(&Trouble{Kind: f.Kind, Cause: f.Cause, Detail: f.Detail})
	}
	done(f)
	return f
}

// Trouble returns what the store holds against the authority.
func (b *Breaker) Trouble(ctx context.Context) (Trouble, error) {
	t, err := record.Get[Trouble](ctx, b.store, b.key)
	if Rewound(t.Written) {
		return Trouble{}, err
	}
	return t, err
}

func (b *Breaker) shared(ctx context.Context, check func() *Failure) *Failure {
	before, refusal := b.admit(ctx)
	if refusal != nil && !before.ProbeUntil.IsZero() {
		before, refusal = b.awaitProbe(ctx, before, refusal)
	}
	if refusal != nil {
		return refusal
	}
	probe := !before.PausedUntil.IsZero()
	f := check()
	nothingNew := f == nil && before.Failures == 0 || f != nil && f.Blameless && f.Wait == 0
	if nothingNew && !probe {
		return f
	}
	if err := b.settle(ctx, f, probe); err != nil && f == nil {
		return storeFailure(err)
	}
	return f
}

// admit lets a check through, or says why not. After a pause it lets only one
// through, as the probe.
func (b *Breaker) admit(ctx context.Context) (Trouble, *Failure) {
	t, err := b.Trouble(ctx)
	shut := t.shut()
	if err == nil && !shut && !t.PausedUntil.IsZero() {
		t, err = record.Update(ctx, b.store, b.key, func(t *Trouble) (record.Keep, error) {
			if shut = t.shut(); shut || t.PausedUntil.IsZero() {
				return record.Keep{}, record.Unchanged
			}
			t.ProbeUntil = time.Now().Add(b.timeout + probeSlack)
			return t.keep(), nil
		})
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return t, Cancelled()
	case err != nil:
		return t, storeFailure(err)
	case shut:
		return t, t.refusal()
	}
	return t, nil
}

// awaitProbe asks for admission again while the probe that kept it out is young.
func (b *Breaker) awaitProbe(ctx context.Context, t Trouble, refusal *Failure) (Trouble, *Failure) {
	probe := t.ProbeUntil
	left := time.Until(probe) - b.timeout - probeSlack + probeWait
	waiting, cancel := context.WithTimeout(ctx, min(left, probeWait, b.timeout))
	defer cancel()
	for refusal != nil && t.ProbeUntil.Equal(probe) && sleep(waiting, probePoll) {
		t, refusal = b.admit(ctx)
	}
	return t, refusal
}

// settle records how a check ended: f is nil for a success.
func (b *Breaker) settle(ctx context.Context, f *Failure, probe bool) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTimeout)
	defer cancel()
	_, err := record.Update(ctx, b.store, b.key, func(t *Trouble) (record.Keep, error) {
		if Rewound(t.Written) {
			*t = Trouble{}
		}
		if probe {
			t.ProbeUntil = time.Time{}
		}
		if f != nil {
			t.add(f, probe)
		} else if !t.shut() { // a slow success must not end a newer pause
			return record.Keep{}, nil
		}
		return t.keep(), nil
	})
	return err
}

func (t *Trouble) add(f *Failure, probe bool) {
	pause := min(f.Wait, MaxPause)
	if f.counts() {
		if t.Failures++; t.Failures >= tripAfter || probe {
			pause = openFor
		}
	} else if pause == 0 {
		return
	}
	until := time.Now().Add(pause)
	if until.Before(t.PausedUntil) {
		return // a longer pause stands, with its cause
	}
	t.Kind, t.Cause, t.Detail = f.Kind, f.Cause, f.Detail
	if pause > 0 {
		t.PausedUntil = until
	}
}

func (t *Trouble) shut() bool {
	return !t.PausedUntil.IsZero() && time.Now().Before(later(t.PausedUntil, t.ProbeUntil))
}

// keep stamps t, which is about to be written.
func (t *Trouble) keep() record.Keep {
	t.Written = time.Now()
	return record.Keep{TTL: forgetAfter + max(0, time.Until(later(t.PausedUntil, t.ProbeUntil)))}
}

func (t *Trouble) refusal() *Failure {
	detail := t.Detail
	if time.Now().Before(t.PausedUntil) {
		detail = "Next try at " + t.PausedUntil.UTC().Format(time.TimeOnly) + " UTC. " + detail
	}
	return &Failure{Kind: t.Kind, Cause: "paused: " + t.Cause, Detail: strings.TrimSpace(detail), Blameless: true}
}
