package outbound

import (
	"compress/gzip"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/belay/belay/cache/memory"
	"github.com/belay/belay/host/internal/secret"
	"github.com/belay/belay/sdk/abi"
)

const testKey = "kvx_live_0123456789"

// serve returns a client of a loopback server, and the count of its requests.
func serve(t *testing.T, handler http.HandlerFunc) (*Client, *atomic.Int32) {
	var count atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return clientOf(server.URL + "/base"), &count
}

func clientOf(endpoint string) *Client {
	return &Client{
		HTTP: NewHTTPClient(), Endpoint: endpoint, MaxReply: 1 << 16, Quota: Quota{Store: memory.New(0)},
		KeyHeader: "X-Api-Key", KeyPrefix: "Key ", Key: secret.New(testKey),
	}
}

func TestHostAddsEndpointAndKey(t *testing.T) {
	client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		keyed := fmt.Sprint(r.Header["X-Api-Key"]) == "[Key "+testKey+"]"
		fmt.Fprintf(w, "%s %s %s %v %s", r.Method, r.RequestURI, r.Header.Get("Accept"), keyed, body)
	})
	reply, report, err := send(client, time.Minute, abi.Request{
		Method: http.MethodPost, Path: "/v1?a=b%20c", Binary: []byte{0xff},
		Headers: map[string]string{"accept": "text/plain", "x-api-key": "forged"},
	})
	if want := "POST /base/v1?a=b%20c text/plain true \xff"; err != nil || string(reply.Binary) != want || !report.Called {
		t.Errorf("got %q, %v, %+v", reply.Binary, err, report)
	}
}

func TestPathStaysUnderTheEndpoint(t *testing.T) {
	client, count := serve(t, func(http.ResponseWriter, *http.Request) {})
	for _, path := range []string{"", "ment", "@other.test/", "/../admin", "/%2e%2e/admin", "/a\r\nb"} {
		_, _, err := send(client, time.Minute, abi.Request{Method: http.MethodGet, Path: path})
		wantFailure(t, err, "malformed request", false)
	}
	if count.Load() != 0 {
		t.Error("a request went out")
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	elsewhere, reached := serve(t, func(http.ResponseWriter, *http.Request) {})
	client, count := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere.Endpoint, http.StatusTemporaryRedirect)
	})
	reply, _, err := send(client, time.Minute, get)
	if err != nil || reply.Status != 307 || count.Load() != 1 || reached.Load() != 0 {
		t.Errorf("got %d, %v; %d and %d requests", reply.Status, err, count.Load(), reached.Load())
	}
}

func TestEchoedKeyIsMasked(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"body":   func(w http.ResponseWriter, _ *http.Request) { http.Error(w, testKey, http.StatusUnauthorized) },
		"binary": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "\xff"+testKey) },
		"header": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("X-"+testKey, testKey) },
		"range": func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(testKey))
		},
		"gzip": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			zw := gzip.NewWriter(w)
			defer zw.Close()
			fmt.Fprint(zw, testKey)
		},
		"not HTTP": func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			fmt.Fprint(conn, testKey+"\r\n\r\n")
		},
	} {
		client, _ := serve(t, handler)
		r := get
		r.Headers = map[string]string{"accept-encoding": "gzip", "range": "bytes=4-"}
		reply, _, err := send(client, time.Minute, r)
		seen := fmt.Sprintf("%v %s %v", reply, reply.Binary, err)
		if strings.Contains(seen, "0123456789") || !strings.Contains(seen, "****") {
			t.Errorf("%s: %s", name, seen)
		}
	}
}

func TestUnusableReplies(t *testing.T) {
	gigabyte := func(w io.Writer) {
		chunk := make([]byte, 1<<16)
		for range 1 << 14 {
			if _, err := w.Write(chunk); err != nil {
				return
			}
		}
	}
	for _, c := range []struct {
		cause    string
		attempts int32
		handler  http.HandlerFunc
	}{
		{"is over 65536 bytes", 1, func(w http.ResponseWriter, _ *http.Request) { gigabyte(w) }},
		{"is over 65536 bytes", 1, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			zw := gzip.NewWriter(w)
			_, _ = zw.Write(make([]byte, 4<<20))
			zw.Close()
		}},
		{"cut short", 3, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, `{"verdict":"SAFE"}`)
		}},
		{"encoding", 1, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Encoding", "br") }},
	} {
		client, count := serve(t, c.handler)
		_, _, err := send(client, time.Minute, get)
		wantFailure(t, err, c.cause, false)
		if count.Load() != c.attempts {
			t.Errorf("%s: %d attempts", c.cause, count.Load())
		}
	}
}

func TestDrippingReplyEndsAtTheDeadline(t *testing.T) {
	client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			fmt.Fprint(w, " ")
			_ = http.NewResponseController(w).Flush()
			time.Sleep(10 * time.Millisecond)
		}
	})
	if reply, _, err := send(client, 200*time.Millisecond, get); err == nil {
		t.Errorf("got %+v", reply)
	}
}

func TestUntrustedCertificateIsNotRetried(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	client := clientOf(server.URL)
	_, _, err := send(client, time.Minute, abi.Request{Method: http.MethodGet, Path: "/check?url=private"})
	wantFailure(t, err, "certificate is not trusted", false)
	if n, _ := client.Quota.Today(t.Context()); n != 1 || strings.Contains(err.Error(), "private") {
		t.Errorf("%d attempts, %v", n, err)
	}
}

func TestParseEndpoint(t *testing.T) {
	for raw, want := range map[string]string{
		"HTTPS://Vendor.test/":         "https://vendor.test",
		"https://vendor.test:8/a/b/":   "https://vendor.test:8/a/b",
		"http://localhost:81":          "http://localhost:81",
		"http://127.0.0.1:81":          "http://127.0.0.1:81",
		"http://[::1]:81":              "http://[::1]:81",
		"http://vendor.test":           "",
		"http://localhost.vendor.test": "",
		"ftp://localhost":              "",
		"vendor.test":                  "",
		"https://:443":                 "",
		"https://me:sesame@v.test":     "",
		"https://v.test/?key=sesame":   "",
		"https://v.test/?":             "",
		"https://v.test/#":             "",
		"https://v.test/%zz/sesame":    "",
	} {
		got, err := ParseEndpoint(raw)
		if got != want || (err == nil) != (want != "") || strings.Contains(fmt.Sprint(err), "sesame") {
			t.Errorf("%q: got %q, %v", raw, got, err)
		}
	}
}
