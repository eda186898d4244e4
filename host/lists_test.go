package host

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestOpenHostDownloadsItsLists(t *testing.T) {
	t.Parallel()
	feed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "||ads.test^\n")
	}))
	defer feed.Close()
	r := newRig(t, fmt.Sprintf("[lists.ads]\nsource = %q", feed.URL))
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(50 * time.Millisecond) {
		if d := r.Check(t.Context(), Request{URL: "https://cdn.ads.test/"}); d.Code == CodeBlockList {
			return
		} else if d.Outcome != Ask {
			t.Fatalf("before the list was loaded: %+v", d)
		}
	}
	t.Error("the list was never downloaded")
}
