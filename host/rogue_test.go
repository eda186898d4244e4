package host

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/belay/belay/cache/memory"
	"github.com/belay/belay/internal/guesttest"
)

func TestARogueModuleEndsInAskWhileOthersAnswer(t *testing.T) {
	vendor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/fail":
			w.WriteHeader(http.StatusInternalServerError)
		case "/large":
			_, _ = w.Write(make([]byte, 2<<20))
		}
	}))
	t.Cleanup(vendor.Close)

	for _, rogue := range guesttest.Rogues() {
		t.Run(rogue.Name, func(t *testing.T) {
			t.Parallel()
			cause, timeout := rogue.Cause, "1m"
			if cause == "" {
				cause, timeout = "timed out after 100ms", "100ms"
			}
			config := fmt.Sprintf(`[authorities]
				heuristics.enabled = false
				pagetype.enabled = false
				honest.module = %q
				rogue.module = %q
				rogue.timeout = %q
			`, guesttest.Guest{}.File(t), rogue.File(t), timeout)
			if rogue.Info.Remote != nil {
				config += fmt.Sprintf("rogue.endpoint = %q", vendor.URL)
			}

			h, err := Open(t.Context(), Options{Config: config, Store: memory.New(0), Logger: slog.New(slog.DiscardHandler)})
			if err != nil {
				if !rogue.AtLoad || !strings.Contains(err.Error(), "authorities.rogue") || !strings.Contains(err.Error(), rogue.Cause) {
					t.Error(err)
				}
				return
			}
			defer h.Close()
			d := h.Check(t.Context(), Request{URL: "https://shop.test/"})
			if d.Outcome != Ask || d.Code != CodeUnavailable || d.Verdicts[0].Verdict != "safe" || !strings.Contains(d.Verdicts[1].Reason, cause) {
				t.Errorf("got %+v, want the cause %q", d, cause)
			}
		})
	}
}
