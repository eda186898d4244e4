package inbox_test

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/belay/belay/cmd/belay/internal/server"
	"github.com/belay/belay/cmd/belay/internal/servertest"
	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/fakevendor"
)

var screenshots = flag.String("screenshots", "", "save a picture of each page in this `folder`")

// TestScreenshots is for looking at. docs/inbox.png is its inbox-desktop-light.png.
func TestScreenshots(t *testing.T) {
	if *screenshots == "" {
		t.Skip("give -screenshots FOLDER")
	}
	config, vendor := withKovrex(t)
	rig := servertest.Start(t, "[agents.researcher]\nprovenance = 'links'\n"+config, server.Options{})
	b := openBrowser(t, rig)
	b.photograph("login", "/login")
	b.signIn("/")
	b.photograph("empty", "/")

	for i := range 40 {
		rig.Host.Check(t.Context(), host.Request{URL: fmt.Sprint("https://go.dev/doc/", i%8), Agent: "coder"})
	}
	const lure = "https://login.pаypal.example/verify"
	_, err := rig.Host.Seen(t.Context(), host.Sighting{From: host.FromSearch, Text: lure, Run: "refunds"})
	servertest.Must(t, err)
	rig.Pending(t, host.Request{URL: lure, Agent: "researcher", Run: "refunds"})
	rig.Pending(t, host.Request{URL: "https://shop.example/checkout", Agent: "buyer", Action: host.Browse})
	b.photograph("inbox", "/")

	id := rig.Pending(t, host.Request{URL: "https://forum.example/login", Agent: "coder"})
	_, err = rig.Host.Approve(t.Context(), id, host.Answer{Scope: host.ScopeSite, By: "on call"})
	servertest.Must(t, err)
	rig.Pending(t, host.Request{URL: "https://shop.example/login", Agent: "buyer"})
	vendor.Always(new(fakevendor.KovrexError(http.StatusUnauthorized, "invalid_key")))
	for _, url := range []string{"https://pkg.go.dev/net/http", "https://www.rfc-editor.org/rfc/rfc9110", "https://sqlite.org/wal.html"} {
		rig.Pending(t, host.Request{URL: url, Agent: "coder"})
	}
	b.photograph("outage", "/?answered="+id)
	b.photograph("request", "/requests/"+id)
	for _, name := range []string{"grants", "activity", "health"} {
		b.photograph(name, "/"+name)
	}
}

func (b *browser) photograph(name, path string) {
	for device, width := range map[string]int64{"desktop": 1080, "phone": 390} {
		for _, scheme := range []string{"light", "dark"} {
			_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			})
			servertest.Must(b.t, err)
			b.do(chromedp.EmulateViewport(width, 700))
			b.visit(path)
			height, err := chromedp.Run(b.ctx, chromedp.Evaluate[int64]("document.documentElement.scrollHeight"))
			servertest.Must(b.t, err)
			b.do(chromedp.EmulateViewport(width, height, chromedp.EmulateScale(1.25)))
			picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
			servertest.Must(b.t, err)
			servertest.Must(b.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+device+"-"+scheme+".png"), picture, 0o600))
		}
	}
}
