package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/belay/belay/cmd/belay/internal/hook"
	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/fakevendor"
)

// Each URL goes through a hook until a person is asked. Then every byte that was
// sent to the vendor and the webhook, or stored in the home, is searched.
func TestSecretsReachNoVendorMessageOrFile(t *testing.T) {
	const secret = "q7Xk2Lp9Vw4Zr8Tn3Bm6Yc1Hd5Gf0Js"
	var mu sync.Mutex
	var sent bytes.Buffer
	vendor, unknown := fakevendor.NewKovrex("key"), fakevendor.KovrexVerdict("UNKNOWN")
	vendor.Always(&unknown)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		fmt.Fprintln(&sent, r.URL, string(body))
		mu.Unlock()
		if r.Body = io.NopCloser(bytes.NewReader(body)); r.URL.Path != "/messages" {
			vendor.ServeHTTP(w, r)
		}
	}))
	defer server.Close()

	home := t.TempDir()
	t.Setenv("TEST_KEY", "key")
	h, err := host.Open(t.Context(), host.Options{Home: home, Config: fmt.Sprintf(`
		authorities.kovrex = { endpoint = %q, key_env = "TEST_KEY", calls_per_minute = 1000 }
		notify.webhook = { url = "%[1]s/messages", key_env = "TEST_KEY" }`, server.URL)})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	gate := hook.Hook{
		Harness: hook.Claude, MayApprove: true, Notes: hookNotes(host.Paths{State: home}),
		Open: func(context.Context) (hook.Guard, error) { return h, nil },
	}
	urls := []string{
		"https://deploy:#@shop.example/login?access_token=#", "https://api.telegram.org/bot123456789:AA#/getUpdates",
		"https://hooks.slack.com/services/T0/B0/#", "https://shop.example/password/reset/#", "https://shop.example/feeds/#.xml",
		`https://shop.example/trpc?input={"password":"#"}`, "https://shop.example/index.php?route=account/reset/#",
	}
	for i, url := range urls {
		for attempt := range 2 {
			event, _ := json.Marshal(map[string]any{
				"hook_event_name": "PreToolUse", "permission_mode": "default", "tool_use_id": fmt.Sprint(i, attempt), "tool_name": "Bash",
				"tool_input": map[string]string{"command": "curl -g '" + strings.ReplaceAll(url, "#", secret) + "' https://other.example/"},
			})
			if reply := gate.Answer(t.Context(), bytes.NewReader(event)); reply.Output == nil || reply.Failure != nil {
				t.Fatalf("%s: %+v", url, reply)
			}
		}
	}
	if pending, err := h.Approvals(t.Context()); len(pending) != len(urls)+1 {
		t.Fatalf("%d requests, %v", len(pending), err)
	}
	h.Close()

	search := func(where string, content []byte) {
		if i := bytes.Index(bytes.ToLower(content), []byte(strings.ToLower(secret[4:20]))); i >= 0 {
			t.Errorf("the secret is in %s: %q", where, content[max(0, i-100):i+16])
		}
	}
	mu.Lock()
	defer mu.Unlock()
	if search("what was sent", sent.Bytes()); strings.Count(sent.String(), "/messages") < len(urls) {
		t.Errorf("too few messages were sent: %s", &sent)
	}
	err = filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, _ := os.ReadFile(path)
			search(path, content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
