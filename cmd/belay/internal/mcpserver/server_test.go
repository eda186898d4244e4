package mcpserver

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/guesttest"
)

// A rig is a site on loopback, and a client of a server that may fetch from it.
type rig struct {
	*testing.T
	host     *host.Host
	client   *mcp.ClientSession
	site     string
	requests atomic.Int32
}

type elicit = func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error)

const allowSite = `allow = ["127.0.0.1"]` + "\n"

func newRig(t *testing.T, config string, mayApprove bool, answer elicit) *rig {
	r := &rig{T: t}
	site := httptest.NewServer(http.HandlerFunc(r.serve))
	t.Cleanup(site.Close)
	r.site = site.URL

	config += fmt.Sprintf("store = 'memory'\n[authorities]\nheuristics.enabled = false\npagetype.enabled = false\nsafe.module = '%s'",
		guesttest.Guest{}.File(t))
	var err error
	r.host, err = host.Open(t.Context(), host.Options{Home: t.TempDir(), Config: config, Logger: slog.New(slog.DiscardHandler)})
	r.must(err)
	t.Cleanup(func() { r.host.Close() })

	clientEnd, serverEnd := mcp.NewInMemoryTransports()
	opts := Options{Agent: "mcp", Run: "r", UserAgent: "Belay/1", MayApprove: mayApprove, Provenance: func() bool { return true }}
	_, err = New(r.host, opts).Connect(t.Context(), serverEnd, nil)
	r.must(err)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{ElicitationHandler: answer})
	r.client, err = client.Connect(t.Context(), clientEnd, nil)
	r.must(err)
	t.Cleanup(func() { r.client.Close() })
	return r
}

func (r *rig) serve(w http.ResponseWriter, req *http.Request) {
	r.requests.Add(1)
	send := func(contentType, body string) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, body)
	}
	switch req.URL.Path {
	case "/robots.txt":
		send("text/plain", "User-agent: belay\nDisallow: /private")
	case "/", "/private":
		send("text/html", `<script>hidden()</script><h1>Héllo wörld</h1><a href="https://go.dev/doc/">Docs</a> <a href="next">Next</a>`)
	case "/latin":
		send("text/html; charset=iso-8859-1", "<p>caf\xe9")
	case "/meta":
		send("text/html", "<meta charset=shift_jis><p>\x93\xfa\x96\x7b")
	case "/mislabelled":
		send("Text/HTML; charset=no-such; x", "\ufeff<p>café")
	case "/late":
		send("text/html", strings.Repeat("<!-- ASCII -->", 200)+"<p>café")
	case "/data":
		send("application/json", strings.Repeat(" ", 2000)+`{"a": "<b>é"}`)
	case "/image":
		send("image/png", "\x89PNG\r\n\x1a\n")
	case "/huge":
		send("text/plain", strings.Repeat("x", maxBody+9))
	case "/go":
		http.Redirect(w, req, req.FormValue("to"), http.StatusFound)
	default:
		http.NotFound(w, req)
	}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// call wants a tool's result, after "ok: " or "error: ", to match a pattern.
func (r *rig) call(tool string, args map[string]any, pattern string) []string {
	r.Helper()
	result, err := r.client.CallTool(r.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	r.must(err)
	got := map[bool]string{false: "ok: ", true: "error: "}[result.IsError] + result.Content[0].(*mcp.TextContent).Text
	match := regexp.MustCompile("(?s)" + pattern).FindStringSubmatch(got)
	if match == nil {
		r.Fatalf("%s %v gave %.400q, want %s", tool, args, got, pattern)
	}
	return match
}

func (r *rig) fetch(path, pattern string, more ...any) []string {
	r.Helper()
	args := map[string]any{"url": r.site + path}
	for i := 0; i < len(more); i += 2 {
		args[more[i].(string)] = more[i+1]
	}
	return r.call("fetch", args, pattern)
}

func TestFetch(t *testing.T) {
	r := newRig(t, allowSite, true, nil)
	r.fetch("/", `^ok: Contents of http://\S+/:\n# Héllo wörld\n\n\[Docs\]\(https://go.dev/doc/\) \[Next\]\(http://\S+/next\)$`)
	r.fetch("/", `:\n<script>`, "raw", true)
	r.fetch("/", `:\n# Hé\n\n<error>.*start_index of 4 `, "max_length", 4)
	r.fetch("/", `:\nllo\n\n<error>.*start_index of 7 `, "max_length", 3, "start_index", 4)
	r.fetch("/", `<error>No more content`, "start_index", 999)
	r.fetch("/", `^error: .*max_length`, "max_length", 0)
	r.fetch("/latin", `café$`)
	r.fetch("/meta", `:\n日本$`)
	r.fetch("/mislabelled", `:\ncafé$`)
	r.fetch("/late", `café$`)
	r.fetch("/data", `^ok: Content type application/json .*\{"a": "<b>é"\}$`)
	r.fetch("/image", `^error: .*not text but image/png`)
	r.fetch("/huge", `^ok: Only the first 5 MiB.*:\nxx$`, "start_index", maxBody-2)
	r.fetch("/missing", `^error: .*status code 404`)
	r.call("fetch", map[string]any{"url": "file:///etc/passwd"}, `^error: Belay blocked`)
}

func TestRobots(t *testing.T) {
	r := newRig(t, allowSite, true, nil)
	r.fetch("/private", `^error: .*robots.txt`)
	r.fetch("/go?to=/private", `^error: .*robots.txt`)

	prompt, err := r.client.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "fetch", Arguments: map[string]string{"url": r.site + "/private"}})
	r.must(err)
	if text := prompt.Messages[0].Content.(*mcp.TextContent).Text; !strings.HasPrefix(text, "# Héllo") {
		t.Errorf("the prompt gave %q", text)
	}
}

func TestRedirectIsChecked(t *testing.T) {
	other := newRig(t, "", true, nil)
	r := newRig(t, allowSite+fmt.Sprintf("deny = [%q]\n", strings.TrimPrefix(other.site, "http://")), true, nil)
	r.fetch("/go?to="+other.site, `^error: Belay blocked this URL: it is on the deny list`)
	if n := other.requests.Load(); n > 0 {
		t.Errorf("the denied site got %d requests", n)
	}
}

func answering(action, choice string) elicit {
	return func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		if action != "accept" {
			return &mcp.ElicitResult{Action: action}, nil
		}
		return &mcp.ElicitResult{Action: action, Content: map[string]any{"answer": choice}}, nil
	}
}

func TestElicitation(t *testing.T) {
	const pending = `^error: Belay is holding`
	for name, c := range map[string]struct {
		mayApprove        bool
		answer            elicit
		second, otherPage string
	}{
		"once":          {true, answering("accept", openOnce), `^ok: `, `^error: Belay blocked`},
		"host":          {true, answering("accept", openHost), `^ok: `, `^ok: `},
		"refuse":        {true, answering("accept", refuse), `^error: .*refused`, `^error: Belay blocked`},
		"decline":       {true, answering("decline", ""), pending, `^error: Belay blocked`},
		"no capability": {true, nil, pending, `^error: Belay blocked`},
		"agent's token": {false, answering("accept", openOnce), pending, `^error: Belay blocked`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "", c.mayApprove, c.answer)
			r.fetch("/", `^error: Belay blocked`)
			if n := r.requests.Load(); n > 0 {
				t.Errorf("the blocked site got %d requests", n)
			}
			r.fetch("/", c.second)
			r.fetch("/latin", c.otherPage)
		})
	}
}

func TestOneYesCoversEveryPartOfAPage(t *testing.T) {
	r := newRig(t, "", true, nil)
	r.fetch("/", `^error: `)
	_, err := r.host.Approve(t.Context(), r.fetch("/", `request (\w+)`)[1], host.Answer{})
	r.must(err)
	r.fetch("/", `^ok: `, "max_length", 4)
	r.fetch("/", `^ok: `, "start_index", 4)
	r.fetch("/", `^error: `)
}

func TestAnswerWithoutAQuestion(t *testing.T) {
	r := newRig(t, "", true, nil)
	r.fetch("/", `^error: `)
	result, err := r.client.CallTool(t.Context(), &mcp.CallToolParams{
		Name: "fetch", Arguments: map[string]any{"url": r.site + "/"}, RequestState: r.fetch("/", `request (\w+)`)[1],
		InputResponses: mcp.InputResponseMap{questionKey: &mcp.ElicitResult{Action: "accept", Content: map[string]any{"answer": openOnce}}},
	})
	if r.must(err); !result.IsError {
		t.Error("a request's id passed for the state of a question")
	}
}

func TestCheckURLAndLinks(t *testing.T) {
	r := newRig(t, allowSite+"provenance = 'links'\n", true, nil)
	docs := map[string]any{"url": "https://go.dev/doc/"}
	r.call("check_url", docs, `"outcome":"block","code":"provenance"`)
	r.fetch("/", `^ok: `)
	r.call("check_url", docs, `^ok: \{"url":"https://go.dev/doc/","outcome":"allow","code":"safe","message":"[^"]*"\}$`)
}
