package notify

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/belay/belay/host/internal/outbound"
	"github.com/belay/belay/host/internal/secret"
)

const hostile = "<!channel> @here <https://evil.test|click> [a](//evil) www.evil.test evil。test tel:911 &lt;\r\nClick: x\u202e"

// armed finds what a chat client could make a link, a mention or a new line of.
var armed = regexp.MustCompile(`[<>\x00-\x1f\x{202e}]|[.:@。][^\] ]|\]\(`)

func FuzzDefang(f *testing.F) {
	f.Add(hostile)
	f.Add(strings.Repeat("é.", 1000))
	f.Fuzz(func(t *testing.T, text string) {
		if got := defang(text); armed.MatchString(got) || len(got) > maxPiece+10 {
			t.Errorf("got %q", got)
		}
	})
}

func TestMessageText(t *testing.T) {
	r := Request{
		ID: "k3f9x2", Method: "GET", URL: "https://shop.test/checkout", Agents: []string{"a", "b"},
		Reasons: []string{"pagetype: restricted. It is a checkout."},
	}
	const text = "GET https[:]//shop[.]test/checkout\nAsked by: a, b\n- pagetype: restricted. It is a checkout.\n"
	for inbox, end := range map[string]string{
		"":                   "Answer with: belay approve k3f9x2 (or: belay deny k3f9x2)",
		"https://inbox.test": "Answer at https://inbox.test/requests/k3f9x2",
	} {
		if got := requestMessage(r, nil, inbox).text; got != text+end {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestOthersTextStaysText(t *testing.T) {
	long := strings.Repeat(hostile, 100)
	r := Request{ID: "k3", URL: long, Method: hostile, Agents: []string{long}, Reasons: slices.Repeat([]string{long}, 20)}
	m := requestMessage(r, nil, "https://inbox.test")

	header, body, _ := destination{Channel: Channel{Kind: Ntfy}, key: secret.New("tk_1")}.encode(m)
	if header.Get("Click") != "https://inbox.test/requests/k3" || header.Get("Authorization") != "Bearer tk_1" ||
		strings.Contains(fmt.Sprint(header), "evil") || len(body) >= 4096 {
		t.Errorf("%v, %d bytes", header, len(body))
	}

	_, body, _ = destination{Channel: Channel{Kind: Slack}}.encode(m)
	var slack struct{ Text string }
	if err := json.Unmarshal(body, &slack); err != nil || strings.Contains(slack.Text, "&lt;") {
		t.Fatal(slack, err)
	}
	for line := range strings.SplitSeq(strings.TrimSuffix(slack.Text, m.link), "\n") {
		if armed.MatchString(line) {
			t.Errorf("armed: %s", line)
		}
	}
}

// The expected signature is that of the standardwebhooks library for Python.
func TestSignature(t *testing.T) {
	header := http.Header{}
	err := sign(header, secret.New("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"),
		"msg_p5jXN8AQM9LWM0D4loKWxJek", time.Unix(1614265330, 0), []byte(`{"test": 2432232314}`))
	if got := header.Get("Webhook-Signature"); err != nil || got != "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestErrorsNeverShowTheURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.RawQuery {
		case "redirect":
			http.Redirect(w, r, "/sesame", http.StatusTemporaryRedirect)
		case "garbage":
			conn, _, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			fmt.Fprint(conn, r.URL.Path+"\r\n\r\n")
		default:
			http.Error(w, "cannot POST "+r.URL.Path, http.StatusNotFound)
		}
	}))
	defer server.Close()
	for address, want := range map[string]string{
		server.URL + "/sesame":          "HTTP 404",
		server.URL + "/sesame?redirect": "HTTP 307",
		server.URL + "/sesame?garbage":  "no valid reply",
		"ftp://localhost/sesame":        "must use https",
		"https://localhost/%sesame":     "must be a full URL",
	} {
		d, err := Channel{Kind: Slack, URL: address}.resolve()
		if err == nil {
			err = d.send(t.Context(), outbound.NewHTTPClient(), testMessage(""))
		}
		if text := fmt.Sprint(err); !strings.Contains(text, want) || strings.Contains(text, "sesame") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}
