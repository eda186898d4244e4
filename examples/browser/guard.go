package main

import (
	"context"
	"log"
	"net/http"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/belay/belay/host"
)

// A guard holds each of a browser's requests until Belay has decided on it.
type guard struct {
	checker host.Checker
	refused func(host.Decision)
	urls    sync.Map // by request id, for the redirect that may follow
}

// start intercepts on the browser, not on a page, which would miss popups,
// frames of other sites and service workers.
func (g *guard) start(ctx context.Context) error {
	paused := chromedp.BrowserEvents(ctx, fetch.RequestPaused)
	go func() {
		for event, err := range paused {
			if err != nil {
				return // later requests stay paused
			}
			go g.answer(ctx, event)
		}
	}()
	_, err := chromedp.CallBrowser(ctx, fetch.Enable, fetch.EnableParams{})
	return err
}

func (g *guard) answer(ctx context.Context, event fetch.EventRequestPaused) {
	var err error
	if d := g.decide(ctx, event); d.Outcome == host.Allow {
		g.urls.Store(event.RequestID, event.Request.URL)
		_, err = chromedp.CallBrowser(ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: event.RequestID})
	} else {
		// The agent reads the message where it expected the page.
		_, err = chromedp.CallBrowser(ctx, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID:       event.RequestID,
			ResponseCode:    http.StatusForbidden,
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/plain; charset=utf-8"}},
			Body:            []byte(d.Message),
		})
		g.refused(d)
	}
	if err != nil && ctx.Err() == nil {
		log.Print(err)
	}
}

func (g *guard) decide(ctx context.Context, event fetch.EventRequestPaused) host.Decision {
	req := host.Request{URL: event.Request.URL, Method: event.Request.Method, Action: host.Browse}
	if from, ok := g.urls.LoadAndDelete(event.RedirectedRequestID); ok {
		req.Redirect = &host.Redirect{From: from.(string)}
	}
	if event.ResourceType == network.ResourceTypeDocument {
		return g.checker.Check(ctx, req)
	}
	return g.checker.CheckResource(ctx, req)
}
