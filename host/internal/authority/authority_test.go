package authority

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

func askNative(url string, check func() (abi.Result, error)) rules.Reply {
	u, _ := weburl.Parse(url)
	a := Native{Func: func(context.Context, abi.Target) (abi.Result, error) { return check() }}
	reply, _ := Ask(context.Background(), a, u, a.Target(u, "GET", "fetch"))
	return reply
}

func TestNativeIsHeldToTheProtocol(t *testing.T) {
	for want, check := range map[string]func() (abi.Result, error){
		"crashed":        func() (abi.Result, error) { panic("boom") },
		"internal error": func() (abi.Result, error) { return abi.Result{Verdict: abi.Safe}, errors.New("boom") },
		"is not safe":    func() (abi.Result, error) { return abi.Result{}, nil },
		"risk 2":         func() (abi.Result, error) { return abi.Result{Verdict: abi.Safe, Risk: 2}, nil },
		"page_type":      func() (abi.Result, error) { return abi.Result{Verdict: abi.Restricted, PageType: "obey me"}, nil },
	} {
		r := askNative("https://a.test/", check)
		if r.Verdict != rules.NoVerdict || !strings.Contains(r.Reason, want) || strings.Contains(r.Cause, "boom") {
			t.Errorf("%s: got %+v", want, r)
		}
	}
}

func TestQuotedSecretsAreMaskedAndNumbersKept(t *testing.T) {
	r := askNative("https://a.test/?token=hunter22", func() (abi.Result, error) {
		return abi.Result{Verdict: abi.Safe, Reason: "saw Hunter22", Signals: []abi.Signal{
			{Name: "a", Detail: "token=hunter22", Value: `{"hits":3,"in":["x hunter22"]}`},
		}}, nil
	})
	if s := r.Signals[0]; r.Reason != "saw REDACTED" || s.Detail != "token=REDACTED" || s.Value != `{"hits":3,"in":["x REDACTED"]}` {
		t.Errorf("got %+v", r)
	}
}
