package outbound

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/belay/belay/sdk/abi"
)

const (
	maxAttempts  = 3
	firstBackoff = 200 * time.Millisecond
	// A vendor's wait up to shortWait is sat out. A longer one pauses the
	// authority instead of stalling the agent.
	shortWait = 2 * time.Second
)

// Calls are the requests of one check.
type Calls struct {
	client *Client

	mu     sync.Mutex
	report Report
}

// A Report tells what became of a check's requests.
type Report struct {
	// Called reports whether any went out.
	Called bool
	// Queued reports whether any spent time waiting for our own rate limit.
	Queued bool
	// Wait is the longest Retry-After that was not sat out.
	Wait time.Duration
}

// Begin starts the requests of one check.
func (c *Client) Begin() *Calls { return &Calls{client: c} }

// Report tells what has happened so far.
func (c *Calls) Report() Report {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.report
}

// Send makes a request, with the retries that fit before ctx's deadline, and
// returns the last reply whatever its status. If there was none, the error is
// a [*Failure].
func (c *Calls) Send(ctx context.Context, r abi.Request) (abi.Response, error) {
	req, err := c.client.request(ctx, r)
	if err != nil {
		return abi.Response{}, err
	}
	if err := c.takeTurn(ctx); err != nil {
		return abi.Response{}, err
	}
	x := exchange{client: c.client, expect: r.Expect}
	retrier := retryablehttp.Client{
		HTTPClient:   c.client.HTTP,
		RetryMax:     maxAttempts - 1,
		CheckRetry:   x.attempted,
		Backoff:      func(_, _ time.Duration, _ int, _ *http.Response) time.Duration { return x.backoff },
		PrepareRetry: func(*http.Request) error { return c.takeTurn(ctx) },
	}
	// The library's own result loses the last reply, and its errors hold the
	// URL. x has seen every attempt and closed every body.
	_, _ = retrier.Do(req) //nolint:bodyclose // closed by x.attempted

	c.mu.Lock()
	defer c.mu.Unlock()
	c.report.Wait = max(c.report.Wait, x.retryAfter)
	return x.reply, x.err
}

// takeTurn waits until the quota lets one more request out.
func (c *Calls) takeTurn(ctx context.Context) error {
	wait, err := c.client.Quota.reserve(ctx)
	if err != nil {
		return err
	}
	if wait > 0 && !sleep(ctx, wait) {
		return Cancelled()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.report.Called = true
	c.report.Queued = c.report.Queued || wait > 0
	return nil
}

// An exchange is one request through its attempts.
type exchange struct {
	client   *Client
	expect   []int
	attempts int

	// What the last attempt brought.
	reply               abi.Response
	err                 error
	retryAfter, backoff time.Duration
}

// attempted takes in one attempt and decides on the next. It reads the body
// here, so that a reply that breaks off is retried too.
func (x *exchange) attempted(ctx context.Context, resp *http.Response, err error) (retry bool, _ error) {
	x.reply, x.retryAfter = abi.Response{}, 0
	if err != nil {
		retry, x.err = x.client.unreachable(err)
	} else {
		retry = x.received(resp)
	}
	backoff := firstBackoff << x.attempts
	x.backoff = max(x.retryAfter, backoff/2+rand.N(backoff/2))
	x.attempts++
	return retry && x.attempts < maxAttempts && x.retryAfter <= shortWait && fits(ctx, x.backoff), nil
}

func (x *exchange) received(resp *http.Response) (retry bool) {
	status := resp.StatusCode
	x.reply, retry, x.err = x.client.read(resp)
	if status/100 == 2 || slices.Contains(x.expect, status) {
		return retry
	}
	if x.err != nil {
		// The status says all that matters, whatever became of the body.
		x.reply, x.err = abi.Response{Status: status}, nil
	}
	var stated bool
	if status == http.StatusTooManyRequests || status/100 == 5 {
		x.retryAfter, stated = RetryAfter(resp.Header)
	}
	switch status {
	case http.StatusTooManyRequests:
		// With no header, the wait may be a day and only the module can read it.
		return stated
	case http.StatusRequestTimeout, http.StatusInternalServerError, http.StatusBadGateway,
		http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}
