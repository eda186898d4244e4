package inbox_test

import (
	"context"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/belay/belay/cmd/belay/internal/servertest"
	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/guesttest"
	"github.com/belay/belay/sdk/abi"
)

// A browser is a tab of a real Chromium that can reach 127.0.0.1 alone.
type browser struct {
	t   *testing.T
	ctx context.Context
	rig *servertest.Rig
}

func openBrowser(t *testing.T, rig *servertest.Rig) *browser {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("chromium is not installed")
	}
	servertest.Must(t, err)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(time.Minute),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return &browser{t: t, ctx: ctx, rig: rig}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	servertest.Must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b *browser) visit(path string) { b.do(chromedp.Navigate(b.rig.URL + path)) }

func (b *browser) signIn(path string) {
	b.visit(path)
	b.do(chromedp.SendKeys(chromedp.CSS("[name=token]"), servertest.Oncall))
	b.press(".login button")
}

// run returns what a script gives, as text.
func (b *browser) run(script string, args ...any) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+fmt.Sprintf(script, args...)+")"))
	servertest.Must(b.t, err)
	return text
}

// press clicks and waits for the next page. It makes the page's clock race, so
// that the click is never too soon.
func (b *browser) press(selector string) {
	b.t.Helper()
	b.run("(window.old = performance.now(), performance.now = () => window.old += 1000)")
	b.do(chromedp.Click(chromedp.CSS(selector)))
	b.await("!window.old && document.readyState === 'complete'")
}

// await outlasts a change of page.
func (b *browser) await(condition string, args ...any) {
	b.t.Helper()
	condition = fmt.Sprintf(condition, args...)
	for b.ctx.Err() == nil {
		if met, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); met {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	b.t.Fatalf("never came true: %s", condition)
}

func (b *browser) wantText(words ...string) {
	b.t.Helper()
	wantIn(b.t, b.run("document.body.innerText"), words...)
}

func TestBrowserAnswers(t *testing.T) {
	rig := start(t, guesttest.Guest{})
	first := rig.Pending(t, host.Request{URL: "http://wiki/a", Agent: "scout"})
	b := openBrowser(t, rig)
	b.do(chromedp.EmulateViewport(390, 844, chromedp.EmulateMobile))

	// A notification's link leads through the login to its request.
	b.signIn("/requests/" + first)
	b.wantText("http://wiki/a", "scout")
	b.visit("/")
	b.run("document.querySelector('[name=scope]').value = 'host'")
	b.run("document.querySelector('[name=for]').value = '7d'")

	// A request that arrives shows by itself, and neither resets nor takes the choices.
	second := rig.Pending(t, host.Request{URL: "http://printer/"})
	b.await("document.querySelector('#request-%s') && document.title.startsWith('(2)')", second)
	if got := b.run("[...document.querySelectorAll('select')].map(s => s.value)"); got != "host,7d,once,1d" {
		t.Errorf("the choices are %s", got)
	}
	b.press("#request-" + first + " [value=approve]")
	b.wantText("Approved wiki")
	a := rig.Approval(t, first)
	if a.Status != host.StatusApproved || a.Scope != host.ScopeHost || a.By != "on call" || a.Expires.Sub(a.Answered) != 7*24*time.Hour {
		t.Errorf("the answer is %+v", a)
	}

	b.press("#request-" + second + " [value=deny]")
	b.wantText("Refused printer", "Nothing waits for you")
	b.press("nav [href='/grants']")
	b.press("#grant-" + first + " button")
	wantStatus(t, rig, host.StatusRevoked, first)
	wantStatus(t, rig, host.StatusRefused, second)

	b.press(".masthead button")
	b.visit("/grants")
	b.wantText("Sign in to Belay")
}

func TestBrowserKeepsUp(t *testing.T) {
	rig := start(t, guesttest.Guest{})
	first, second := rig.Pending(t, host.Request{URL: "http://wiki/"}), rig.Pending(t, host.Request{URL: "http://printer/"})
	b := openBrowser(t, rig)
	b.signIn("/")

	// Someone else answers, and the next request slides under the finger.
	b.run("performance.now = () => 1e9")
	b.run("addEventListener('submit', e => window.ignored = e.defaultPrevented)")
	_, err := rig.Host.Deny(t.Context(), first, host.Answer{})
	servertest.Must(t, err)
	b.await("!document.querySelector('#request-%s')", first)
	b.do(chromedp.Click(chromedp.CSS("[value=approve]")))
	b.await("window.ignored")
	wantStatus(t, rig, host.StatusPending, second)

	rig.StoreDown.Store(true)
	b.await("document.body.innerText.includes('the store is down')")
	rig.StoreDown.Store(false)
	b.await("document.querySelector('#request-%s')", second)
	rig.Stop()
	b.await("document.body.innerText.includes('cannot be reached')")
}

func TestBrowserShowsHostileTextAsText(t *testing.T) {
	const markup = `"'></script><img src=x onerror="window.ran=1"><a href="javascript:window.ran=1" id=planted>`
	rig := start(t, guesttest.Guest{
		Info: abi.Info{Methodology: markup},
		Reply: guesttest.Result(abi.Result{
			Verdict: abi.Unsafe, Reason: markup + "\u202eexe.txt" + strings.Repeat("W", 300),
			Signals: []abi.Signal{
				{Name: "light", Weight: -0.25, Value: abi.Quote(markup)},
				{Name: "heavy", Weight: 1, Score: 1, Detail: markup},
			},
		}),
	})
	url := "https://bank.example@аpple.example/" + markup + strings.Repeat("long", 1000) + "#" + markup
	id := rig.Pending(t, host.Request{URL: url, Agent: markup, Run: markup})
	refused := rig.Pending(t, host.Request{URL: "https://" + strings.Repeat("w", 60) + ".example/?" + markup})
	_, err := rig.Host.Deny(t.Context(), refused, host.Answer{By: markup})
	servertest.Must(t, err)
	rig.Host.Check(t.Context(), host.Request{URL: "javascript:" + markup})

	b := openBrowser(t, rig)
	b.do(chromedp.EmulateViewport(320, 640))
	console := chromedp.Console(b.ctx)
	b.signIn("/")
	b.wantText("xn--pple-43d.example", "аpple.example", `\u202eexe.txt`)
	if got := b.run("[...document.querySelectorAll('.bar rect')].map(r => r.getAttribute('width'))"); got != "100%,25%" {
		t.Errorf("the bars are %s", got)
	}
	for _, path := range []string{"/", "/requests/" + id, "/grants", "/activity", "/health"} {
		b.visit(path)
		b.wantText(markup)
		for fault, script := range map[string]string{
			"ran a script":       "window.ran",
			"holds markup":       "document.querySelector('#planted, [onerror]')",
			"reorders text":      `document.body.textContent.includes('\u202e')`,
			"links to elsewhere": "[...document.links].some(a => a.origin !== location.origin)",
			"scrolls sideways":   "document.documentElement.scrollWidth > innerWidth",
		} {
			if b.run("Boolean(%s)", script) != "false" {
				t.Errorf("%s %s", path, fault)
			}
		}
	}

	// The first complaint on the console is this one, so the pages keep to their own policy.
	b.run("document.body.setAttribute('style', 'color: red')")
	next, stop := iter.Pull2(console)
	defer stop()
	message, err, _ := next()
	servertest.Must(t, err)
	wantIn(t, message.Text, "inline style", "Content Security Policy")
}
