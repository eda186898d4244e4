package host_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/belay/belay/host"
)

func Example() {
	ctx := context.Background()

	h, err := host.Open(ctx, host.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer h.Close()

	d := h.Check(ctx, host.Request{URL: "https://go.dev/doc/"})
	fmt.Println(d.Outcome, d.Code)
	// Output: allow safe
}

// open returns a host that shares no state with any other.
func open(opts host.Options) *host.Host {
	opts.Config = "store = 'memory'\n" + opts.Config
	h, err := host.Open(context.Background(), opts)
	if err != nil {
		log.Fatal(err)
	}
	return h
}

func fetch(_ context.Context, url string) (string, error) { return "the page at " + url, nil }

func ExampleTool() {
	h := open(host.Options{Config: `deny = ["ads.example"]`})
	defer h.Close()
	ctx := context.Background()

	guarded := host.Tool{Checker: h, Wait: time.Minute}.Wrap(fetch)

	ctx = host.WithRun(host.WithAgent(ctx, "researcher"), "42")
	output, err := guarded(ctx, "https://ads.example/")
	fmt.Println(output, err)
	// Output: Belay blocked this URL: it is on the deny list (ads.example). Use another source. <nil>
}

func ExampleTransport() {
	h := open(host.Options{Config: `deny = ["ads.example"]`})
	defer h.Close()

	client := &http.Client{Transport: &host.Transport{Checker: h}}

	response, err := client.Get("https://ads.example/")
	if refused, ok := errors.AsType[*host.RefusedError](err); ok {
		fmt.Println(refused.Decision.Outcome, refused.Decision.Code)
	} else if err == nil {
		response.Body.Close()
	}
	// Output: block deny_list
}

func confirm(question string) bool {
	fmt.Println(question, "yes")
	return true
}

func ExampleOptions_prompt() {
	prompt := func(ctx context.Context, h *host.Host, request host.Approval) {
		answer := h.Deny
		if confirm("Open " + request.URL + "?") {
			answer = h.Approve
		}
		if _, err := answer(ctx, request.ID, host.Answer{By: "the terminal"}); err != nil {
			log.Print(err) // the request stays pending
		}
	}

	h := open(host.Options{Prompt: prompt, Config: `page_types = { checkout = "ask" }`})
	defer h.Close()
	d := h.Check(context.Background(), host.Request{URL: "https://shop.example/checkout"})
	fmt.Println(d.Outcome, d.Code)
	// Output:
	// Open https://shop.example/checkout? yes
	// allow approved
}

func ExampleHost_Seen() {
	h := open(host.Options{Config: `provenance = "strict"`})
	defer h.Close()
	ctx := context.Background()

	ctx = host.WithRun(ctx, "42")
	if _, err := h.Seen(ctx, host.Sighting{From: host.FromUser, Text: "Sum up https://go.dev/doc/."}); err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(h.Check(ctx, host.Request{URL: "https://go.dev/doc/"}).Code)
	fmt.Println(h.Check(ctx, host.Request{URL: "https://go.dev/doc/?q=secret"}).Code)
	// Output:
	// safe
	// provenance
}
