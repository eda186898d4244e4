package host

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay/belay/sdk/abi"
)

func TestToolGivesARefusalAsOutput(t *testing.T) {
	r := newRig(t, "deny = ['denied.test']")
	errTool := errors.New("the tool failed")
	var opened []string
	tool := Tool{Checker: r.Host}.Wrap(func(_ context.Context, url string) (string, error) {
		opened = append(opened, url)
		return "", errTool
	})
	if output, err := tool(t.Context(), "denied.test"); err != nil || !strings.Contains(output, "deny list") {
		t.Errorf("a refusal gave %q, %v", output, err)
	}
	if _, err := tool(t.Context(), `https://A.test\@denied.test/`); !errors.Is(err, errTool) {
		t.Errorf("the tool's own error became %v", err)
	}
	if len(opened) != 1 || opened[0] != "https://a.test/@denied.test/" {
		t.Errorf("the tool opened %q", opened)
	}
}

func TestToolWaitsForAPerson(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, "")
		r.vendor.says(abi.Unknown)
		id := r.raise("https://a.test/")
		time.AfterFunc(time.Second, func() { r.approve(id, Answer{}) })
		tool := Tool{Checker: r.Host, Wait: time.Minute}.Wrap(func(context.Context, string) (string, error) { return "the page", nil })
		if output, err := tool(t.Context(), "https://a.test/"); output != "the page" || err != nil {
			t.Errorf("got %q, %v", output, err)
		}
	})
}

func TestToolOverTransport(t *testing.T) {
	w := newWeb(t, "deny = ['denied.test']")
	fetch := func(ctx context.Context, url string) (string, error) {
		return w.do(w.request(http.MethodGet, url).WithContext(ctx))
	}
	tool := Tool{Checker: w.Host}
	if output, err := tool.Wrap(fetch)(t.Context(), "http://a.test/?to=//denied.test/"); err != nil || !strings.Contains(output, "deny list") {
		t.Errorf("a refused redirect gave %q, %v", output, err)
	}

	// One grant serves the tool and its first request, but no second request.
	w.vendor.says(abi.Unknown)
	w.approve(w.raise("http://b.test/"), Answer{})
	_, _ = tool.Wrap(func(ctx context.Context, url string) (string, error) {
		_, _ = fetch(ctx, url)
		return fetch(ctx, url)
	})(t.Context(), "http://b.test/")
	w.expectNotes(&w.served, "a.test/", "b.test/")
}

func TestARedirectKeepsTheToolsAction(t *testing.T) {
	w := newWeb(t, "allow = ['a.test']\n[actions]\ndownload = 'block'")
	output, err := Tool{Checker: w.Host, Action: Download}.Wrap(func(ctx context.Context, url string) (string, error) {
		return w.do(w.request(http.MethodGet, url).WithContext(ctx))
	})(t.Context(), "http://a.test/?to=//b.test/setup")
	if err != nil || !strings.Contains(output, "the action download") {
		t.Errorf("got %q, %v", output, err)
	}
	w.expectNotes(&w.served, "a.test/")
}
