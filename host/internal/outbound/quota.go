package outbound

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/state"
)

// A Quota counts the requests to one vendor account, across all processes on a
// store. Retries count, because the vendor counts them.
type Quota struct {
	Store cache.Store
	// Account tells this quota's record from the others.
	Account string
	// PerMinute holds for any 60 seconds, and PerDay for a day in UTC. Zero
	// means no limit.
	PerMinute, PerDay int
}

// usage is the stored record.
type usage struct {
	Day   string `json:"day"`
	Today int    `json:"today"`
	// Recent has the requests of the last minute and those that wait for their
	// turn, oldest first. A token bucket would be smaller, but lets through
	// twice the limit in its first minute.
	Recent  []burst   `json:"recent,omitempty"`
	Written time.Time `json:"written"`
}

// A burst is the requests of one second, all taken to be as late as the last.
type burst struct {
	At    time.Time `json:"at"`
	Count int       `json:"count"`
}

func (q Quota) key() string { return state.QuotaKey(q.Account) }

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// Today returns the number of requests since midnight UTC.
func (q Quota) Today(ctx context.Context) (int, error) {
	u, err := record.Get[usage](ctx, q.Store, q.key())
	if u.Day != day(time.Now()) {
		return 0, err
	}
	return u.Today, err
}

// reserve counts one request and returns how long it must wait. One that cannot
// go out before ctx's deadline is not counted.
func (q Quota) reserve(ctx context.Context) (wait time.Duration, err error) {
	_, err = record.Update(ctx, q.Store, q.key(), func(u *usage) (record.Keep, error) {
		now := time.Now()
		u.advance(now)
		if q.PerDay > 0 && u.Today >= q.PerDay {
			return record.Keep{}, spent(rules.FailureDailyCap, "the daily cap of %d calls is spent until 00:00 UTC", q.PerDay)
		}
		u.Today++
		if q.PerMinute > 0 {
			if wait = u.schedule(now, q.PerMinute).Sub(now); wait > 0 && !fits(ctx, wait) {
				return record.Keep{}, spent(rules.FailureRateLimit, "the rate limit of %d calls a minute is reached", q.PerMinute)
			}
		}
		return record.Keep{TTL: 25 * time.Hour}, nil
	})
	if _, refused := errors.AsType[*Failure](err); err != nil && !refused {
		return 0, storeFailure(err)
	}
	return wait, err
}

func spent(kind rules.Failure, format string, limit int) *Failure {
	return &Failure{Kind: kind, Cause: fmt.Sprintf(format, limit), Blameless: true}
}

func (u *usage) advance(now time.Time) {
	if Rewound(u.Written) {
		u.Recent = nil
	}
	// Machines on one store may disagree about midnight, but not by an hour.
	if u.Day < day(now) || u.Day > day(now.Add(time.Hour)) {
		u.Day, u.Today = day(now), 0
	}
	u.Written = now
}

// schedule adds a request at the first moment that keeps to the limit.
func (u *usage) schedule(now time.Time, perMinute int) time.Time {
	for len(u.Recent) > 0 && now.Sub(u.Recent[0].At) >= time.Minute {
		u.Recent = u.Recent[1:]
	}
	at, count := now, 0
	for _, b := range slices.Backward(u.Recent) {
		if count += b.Count; count >= perMinute {
			at = b.At.Add(time.Minute)
			break
		}
	}
	if n := len(u.Recent); n > 0 && at.Unix() <= u.Recent[n-1].At.Unix() {
		last := &u.Recent[n-1]
		last.At, last.Count = later(last.At, at), last.Count+1
	} else {
		u.Recent = append(u.Recent, burst{at, 1})
	}
	return at
}
