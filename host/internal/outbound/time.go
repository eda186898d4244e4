package outbound

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"
)

// RetryAfter reads the header of that name, in seconds or as a date.
func RetryAfter(h http.Header) (wait time.Duration, stated bool) {
	value := h.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return Seconds(seconds, MaxPause), seconds >= 0
	}
	if date, err := http.ParseTime(value); err == nil {
		return Seconds(time.Until(date).Seconds(), MaxPause), true
	}
	return 0, false
}

// Seconds turns a number that a vendor or a module gave into a duration from
// zero to limit.
func Seconds(seconds float64, limit time.Duration) time.Duration {
	if seconds > 0 { // false for NaN too
		return time.Duration(min(seconds, limit.Seconds()) * float64(time.Second))
	}
	return 0
}

// fits reports whether a request made after wait would still have a quarter of
// the time that is left.
func fits(ctx context.Context, wait time.Duration) bool {
	deadline, ok := ctx.Deadline()
	return ctx.Err() == nil && (!ok || wait < time.Until(deadline)*3/4)
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Rewound reports whether the clock has been set back since a record was
// written. The waits in that record would otherwise last until it caught up.
func Rewound(written time.Time) bool {
	return !written.IsZero() && time.Until(written) > time.Minute
}
