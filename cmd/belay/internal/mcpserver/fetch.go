package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/belay/belay/host"
)

// fetchTimeout covers the checks, robots.txt, each redirect and the body.
const fetchTimeout = 30 * time.Second

// read serves the later parts of a page from memory, so that they fit the first
// and a person who approved it once is not asked again.
func (s *server) read(ctx context.Context, args fetchArguments) (page, error) {
	key := fmt.Sprint(args.Raw, args.URL)
	if p, ok := s.pages.get(key); ok && args.StartIndex > 0 {
		return p, nil
	}
	p, err := s.fetch(ctx, args.URL, args.Raw, s.IgnoreRobots)
	if err == nil {
		s.pages.put(key, p)
	}
	return p, err
}

func (s *server) fetch(ctx context.Context, address string, raw, ignoreRobots bool) (page, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	// The first check takes the URL as it was typed, which net/url may not read.
	first := s.guard.Check(ctx, host.Request{URL: address})
	if first.Outcome != host.Allow {
		return page{}, &host.RefusedError{Decision: first}
	}
	var checker host.Checker = redirectsOnly{s.guard, s.guard.Check}
	if !ignoreRobots {
		checker = robotsChecker{checker, s}
	}
	p, err := s.download(ctx, checker, first.URL, raw)
	if _, refused := refusal(err); err != nil && !refused {
		err = fmt.Errorf("could not fetch %s: %w", first.URL, plainly(err))
	}
	return p, err
}

func (s *server) download(ctx context.Context, checker host.Checker, address string, raw bool) (page, error) {
	resp, err := s.get(ctx, checker, address)
	if err != nil {
		return page{}, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusBadRequest {
		return page{}, fmt.Errorf("status code %d", resp.StatusCode)
	}
	p, err := readPage(ctx, resp, raw)
	if err == nil && s.Provenance() {
		// If this fails, the page's links merely lack provenance.
		_, _ = s.guard.Seen(ctx, host.Sighting{From: host.FromPage, Page: resp.Request.URL.String(), Text: p.text})
	}
	p.url = address
	return p, err
}

func (s *server) get(ctx context.Context, checker host.Checker, address string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", s.UserAgent)
	req.Close = true // the transport is not used again
	transport := &host.Transport{Checker: checker, Action: host.Fetch, Proxy: s.Proxy}
	return (&http.Client{Transport: transport}).Do(req)
}

// redirectsOnly passes a first request, which has been checked already: a second
// check would find a one-time grant used up.
type redirectsOnly struct {
	host.Checker
	check func(context.Context, host.Request) host.Decision
}

func (r redirectsOnly) Check(ctx context.Context, req host.Request) host.Decision {
	if req.Redirect == nil {
		return host.Decision{Outcome: host.Allow}
	}
	return r.check(ctx, req)
}

func refusal(err error) (host.Decision, bool) {
	if refused, ok := errors.AsType[*host.RefusedError](err); ok {
		return refused.Decision, true
	}
	return host.Decision{}, false
}

func plainly(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("it took more than %s", fetchTimeout)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
