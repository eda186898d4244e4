// Browser puts Belay in front of a real Chromium. A click, a redirect and a
// popup each lead to a refused page, and none of them reaches the server.
//
// It runs offline: Chromium resolves no name, and sends all its requests to a
// loopback server that plays the web.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/belay/belay/host"
)

const policy = `
store = "memory"
deny = ["ads.example"]
`

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	web := startWeb()
	defer web.Close()

	h, err := host.Open(ctx, host.Options{Config: policy})
	if err != nil {
		return err
	}
	defer h.Close()

	ctx, quit := chromedp.NewExecAllocator(ctx, confinedTo(web.URL)...)
	defer quit()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()

	refusals := make(chan host.Decision, 16)
	g := &guard{checker: h, refused: func(d host.Decision) { refusals <- d }}
	if err := g.start(ctx); err != nil {
		return err
	}
	if err := chromedp.Do(ctx, chromedp.Navigate("http://shop.example/gallery")); err != nil {
		return err
	}
	if err := report(ctx, out, "image", refusals); err != nil {
		return err
	}
	for _, link := range []string{"click", "redirect", "popup"} {
		if err := chromedp.Do(ctx, chromedp.Navigate("http://shop.example/"), chromedp.Click(chromedp.CSS("#"+link))); err != nil {
			return err
		}
		if err := report(ctx, out, link, refusals); err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "The server saw only:", web.visited())
	return nil
}

func report(ctx context.Context, out io.Writer, what string, refusals <-chan host.Decision) error {
	select {
	case d := <-refusals:
		fmt.Fprintf(out, "%-8s  %s  %s (%s)\n", what, d.Outcome, d.URL, d.Code)
		return nil
	case <-ctx.Done():
		return fmt.Errorf("the %s was not refused: %w", what, ctx.Err())
	}
}

// confinedTo starts a Chromium that can reach nothing but one server.
func confinedTo(server string) []chromedp.ExecAllocatorOption {
	return append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ProxyServer(server),
		chromedp.Flag("proxy-bypass-list", "<-loopback>"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.StartTimeout(time.Minute),
	)
}
