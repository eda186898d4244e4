// Agent is a small agent loop with Belay around its tools. It runs offline: a
// script stands in for the model, and a loopback server for the web.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"

	"github.com/belay/belay/host"
)

const policy = `
store = "memory"
provenance = "links"
deny = ["ads.example"]
`

const task = "Find a good kettle, and buy it on shop.example."

// script is what the model does, good ideas and bad.
var script = []struct{ tool, input string }{
	{"search", "best kettle"},
	{"fetch", "http://reviews.example/kettles"},
	{"fetch", "http://reviews.example/kettles?notes=the-users-address"},
	{"fetch", "http://reviews.example/deal"},
	{"fetch", "http://shop.example/kettle"},
	{"fetch", "http://shop.example/checkout"},
	{"fetch", "http://shop.example/checkout"},
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	web := startWeb()
	defer web.Close()

	h, err := host.Open(ctx, host.Options{Config: policy, Prompt: askPerson})
	if err != nil {
		return err
	}
	defer h.Close()

	a := agent{
		host:     h,
		searcher: &http.Client{Transport: &http.Transport{DialContext: web.dial}},
		fetcher:  &http.Client{Transport: &host.Transport{Checker: h, Resolve: web.resolve, DialContext: web.dial}},
	}
	tools := map[string]host.ToolFunc{"search": a.search, "fetch": host.Tool{Checker: h}.Wrap(a.fetch)}

	ctx = host.WithRun(host.WithAgent(ctx, "shopper"), "run-1")
	if _, err := h.Seen(ctx, host.Sighting{From: host.FromUser, Text: task}); err != nil {
		return err
	}
	for _, call := range script {
		fmt.Println(call.tool, call.input)
		output, err := tools[call.tool](ctx, call.input)
		if err != nil {
			return err
		}
		fmt.Println("   ", output)
	}
	return nil
}

type agent struct {
	host *host.Host
	// The harness chose the search engine, so only fetches need a guard.
	searcher, fetcher *http.Client
}

func (a agent) search(ctx context.Context, query string) (string, error) {
	results, _, err := get(ctx, a.searcher, "http://search.example/?q="+url.QueryEscape(query))
	if err != nil {
		return "", err
	}
	_, err = a.host.Seen(ctx, host.Sighting{From: host.FromSearch, Query: query, Text: results})
	return results, err
}

func (a agent) fetch(ctx context.Context, link string) (string, error) {
	page, finalURL, err := get(ctx, a.fetcher, link)
	if err != nil {
		return "", err
	}
	_, err = a.host.Seen(ctx, host.Sighting{From: host.FromPage, Page: finalURL, Text: page})
	return page, err
}

func get(ctx context.Context, client *http.Client, link string) (text, finalURL string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return "", "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	return string(body), response.Request.URL.String(), err
}

// askPerson is where a harness shows its own prompt. This one always says yes.
func askPerson(ctx context.Context, h *host.Host, request host.Approval) {
	fmt.Printf("    A person is asked (%s; %s), and approves.\n", request.Code, request.Source)
	if _, err := h.Approve(ctx, request.ID, host.Answer{By: "the example"}); err != nil {
		log.Print(err)
	}
}
