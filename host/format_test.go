package host

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
)

// copyFormat1 returns a copy of the home in testdata/format1, which the first
// release wrote at the start of a synctest bubble's clock.
func copyFormat1(t *testing.T) string {
	home := t.TempDir()
	if err := os.CopyFS(home, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("FORMAT1_KEY", "key")
	return home
}

func openUnscripted(t *testing.T, opts Options) *rig {
	h, err := Open(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	return &rig{Host: h, t: t}
}

func TestStoreOfFormat1OpensWhole(t *testing.T) {
	home := copyFormat1(t)
	synctest.Test(t, func(t *testing.T) {
		r := openUnscripted(t, Options{Home: home})

		var log []string
		for _, e := range r.events(LogFilter{Host: "refused.test"}) {
			log = append(log, fmt.Sprint(e.Kind, " ", e.Outcome, e.By))
		}
		if want := []string{"decision block", "decision ask", "refused operator"}; !slices.Equal(log, want) {
			t.Errorf("the log has %q, want %q", log, want)
		}

		all, err := r.Approvals(t.Context())
		var requests []string
		for _, a := range all {
			requests = append(requests, fmt.Sprint(a.Host, " ", a.Status, " ", a.Verdicts[0].PageType))
		}
		slices.Sort(requests)
		want := []string{"once.test approved login", "pending.test pending login", "refused.test refused login", "www.site.test approved login"}
		if !slices.Equal(requests, want) {
			t.Errorf("the requests are %q (%v), want %q", requests, err, want)
		}

		r.expect("https://cached.test/", "allow safe cached")
		r.expect("https://struck.test/login", "ask restricted")
		r.expect("https://refused.test/login", "block refused")
		r.expect("https://once.test/login", "allow approved")
		r.expect("https://once.test/login", "ask restricted")
		r.expect("https://other.site.test/login", "allow approved")
		r.expect("https://listed.test/", "block block_list")
		r.expectStatus(r.expect("https://pending.test/login", "ask restricted").Approval, StatusPending)

		// The run was shown one link, and has opened one of its two pages.
		run := Request{URL: "https://cached.test/?invented", Agent: "strict", Run: "1"}
		r.expectOf(run, "block provenance")
		run.URL = "https://cached.test/"
		r.expectOf(run, "allow safe cached")
		r.expectOf(run, "block budget")
	})
}

func TestModuleOfProtocol1Answers(t *testing.T) {
	vendor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Query().Get("url") {
		case "https://good.test/":
			fmt.Fprint(w, `{"score":0.1}`)
		case "https://new.test/":
			http.NotFound(w, r)
		default:
			fmt.Fprint(w, `{"score":0.9}`)
		}
	}))
	defer vendor.Close()
	r := openUnscripted(t, Options{Config: fmt.Sprintf(`store = "memory"
		authorities.heuristics.enabled = false
		authorities.pagetype.enabled = false
		authorities.reputation = { module = %q, endpoint = %q, key_env = "FORMAT1_KEY" }`,
		filepath.Join(copyFormat1(t), "reputation.wasm"), vendor.URL)})

	r.expect("https://good.test/", "allow safe")
	r.expect("https://bad.test/", "block unsafe")
	r.expect("https://new.test/", "block unknown")
	r.expect("https://good.test/login", "block restricted")
}
