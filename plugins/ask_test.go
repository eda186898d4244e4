package plugins

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/belay/belay/internal/guesttest"
	"github.com/belay/belay/sdk/abi"
)

func asking(requests ...abi.Request) guesttest.Guest {
	return guesttest.Guest{Info: abi.Info{Remote: &abi.Remote{KeyHeader: "X-Api-Key"}}, Reply: guesttest.Requests(requests...)}
}

// recorder is a vendor that notes the paths that it is asked for.
type recorder []string

func (r *recorder) send(ctx context.Context, request abi.Request) (abi.Response, error) {
	*r = append(*r, request.Path)
	return vendor(ctx, request)
}

func TestStateAndResponsesGoBack(t *testing.T) {
	guest := asking()
	guest.Reply = `{"abi":1,"state":"s","requests":[{"method":"GET","path":"/"},{"method":"GET","path":"/fail","expect":[500]}]}`
	var last string
	wantSafe(t, openGuest(t, guest, Options{Trace: func(message, _ []byte) { last = string(message) }}))
	message, err := abi.ParseMessage([]byte(last))
	if err != nil || message.State != "s" || len(message.Responses) != 2 || message.Responses[1].Status != 500 {
		t.Errorf("the last message was %s", last)
	}
}

func TestFailedExchangeCanOnlyBeExplained(t *testing.T) {
	for then, explained := range map[string]bool{
		`{"abi":1,"error":{"message":"quota","retry_after_seconds":1e30}}`: true,
		guesttest.Safe: false,
		guesttest.Requests(abi.Request{Method: "GET", Path: "/again"}): false,
		"garbage": false,
	} {
		guest := asking(abi.Request{Method: "GET", Path: "/fail"}, abi.Request{Method: "GET", Path: "/next"})
		guest.Then = then
		var sent recorder
		reply, err := openGuest(t, guest, Options{}).Ask(t.Context(), checkMessage, sent.send)
		if failure, ok := errors.AsType[*ExchangeError](err); !ok || failure.Status != 500 || reply.Result != nil || len(sent) != 1 {
			t.Errorf("after %s: %+v, %v, having sent %q", then, reply, err, sent)
		}
		if why, ok := errors.AsType[*abi.Error](err); ok != explained || ok && why.RetryAfterSeconds != maxWaitSeconds {
			t.Errorf("after %s: the explanation is %+v", then, why)
		}
	}
}

func TestOneBadRequestStopsItsRound(t *testing.T) {
	guest := asking(abi.Request{Method: "GET", Path: "/"}, abi.Request{Method: "GET", Path: "/", Headers: map[string]string{"x_api_KEY": "mine"}})
	var sent recorder
	_, err := openGuest(t, guest, Options{}).Ask(t.Context(), checkMessage, sent.send)
	wantError(t, err, "carries the key")
	if len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}

func TestSenderErrors(t *testing.T) {
	m, down := openGuest(t, asking(abi.Request{Method: "GET", Path: "/"}), Options{}), errors.New("down")
	_, err := m.Ask(t.Context(), checkMessage, func(context.Context, abi.Request) (abi.Response, error) {
		return abi.Response{Status: 200}, down
	})
	if !errors.Is(err, down) {
		t.Errorf("Ask = %v; want the sender's error", err)
	}
	_, err = m.Ask(t.Context(), checkMessage, nil)
	wantError(t, err, "has no endpoint")
}

func TestInvalidReplies(t *testing.T) {
	const info = `"name":"x","version":"1","methodology":"m"`
	signals := func(list string) string { return `"result":{"verdict":"safe","signals":[` + list + `]}` }
	for _, test := range []struct {
		op           abi.Op
		fields, want string
	}{
		{abi.OpCheck, `"state":"s"`, "exactly one"},
		{abi.OpCheck, `"result":{"verdict":"safe"},"error":{"message":"m"}`, "exactly one"},
		{abi.OpCheck, `"info":{` + info + `}`, `no answer to "check"`},
		{abi.OpCheck, `"result":{}`, `verdict ""`},
		{abi.OpCheck, `"result":{"verdict":"safe","risk":-0.1}`, "risk"},
		{abi.OpCheck, `"result":{"verdict":"safe","confidence":95}`, "confidence"},
		{abi.OpCheck, `"result":{"verdict":"restricted","page_type":"` + strings.Repeat("a", 65) + `"}`, "page_type"},
		{abi.OpCheck, `"result":{"verdict":"restricted","page_types":["login","do this"]}`, `page_types "do this"`},
		{abi.OpCheck, `"result":{"verdict":"restricted","page_types":[""]}`, `page_types ""`},
		{abi.OpCheck, `"result":{"verdict":"restricted","page_types":[` + strings.Repeat(`"a",`, 32) + `"a"]}`, "over 32 page_types"},
		{abi.OpCheck, `"result":{"verdict":"safe","page_types":["login"]}`, "not restricted"},
		{abi.OpCheck, signals(`{"score":1}`), "signal name"},
		{abi.OpCheck, signals(`{"name":"n","score":2}`), "score 2"},
		{abi.OpCheck, signals(strings.Repeat(`{"name":"n"},`, 64) + `{"name":"n"}`), "over 64 signals"},
		{abi.OpCheck, signals(`{"name":"n","value":"` + strings.Repeat("v", 16<<10) + `"}`), "values are over"},
		{abi.OpPlan, `"result":{"verdict":"safe"}`, `no answer to "plan"`},
		{abi.OpPlan, `"plan":{"language":"do this"}`, "language"},
		{abi.OpPlan, `"plan":{"pages":[{"type":"do this","verdict":"safe"}]}`, "page type"},
		{abi.OpPlan, `"plan":{"pages":[{"type":"login","verdict":"fine"}]}`, "verdict"},
		{abi.OpDescribe, `"requests":[{"method":"GET","path":"/"}]`, `no answer to "describe"`},
		{abi.OpDescribe, `"info":{"name":"a/b"}`, "info.name"},
		{abi.OpDescribe, `"info":{"name":"x"}`, "info.version"},
		{abi.OpDescribe, `"info":{"name":"x","version":"1","methodology":" "}`, "info.methodology"},
		{abi.OpDescribe, `"info":{` + info + `,"page_types":[""]}`, "info.page_types"},
		{abi.OpDescribe, `"info":{` + info + `,"remote":{"key_header":"Host"}}`, "key_header"},
		{abi.OpDescribe, `"info":{` + info + `,"remote":{"key_prefix":"a\r\nb"}}`, "key_prefix"},
		{abi.OpDescribe, `"info":{` + info + `,"remote":{"key_env":"$(x)"}}`, "key_env"},
		{abi.OpDescribe, `"info":{` + info + `,"remote":{"endpoint":"\u001b[2J"}}`, "endpoint"},
		{abi.OpDescribe, `"info":{` + info + `,"remote":{"timeout_seconds":1e9}}`, "timeout_seconds"},
	} {
		_, err := parseReply([]byte(`{"abi":1,`+test.fields+`}`), test.op)
		wantError(t, err, test.want)
	}
}

func TestEveryNamedPageTypeCounts(t *testing.T) {
	for _, test := range []struct {
		fields, first string
		all           []string
	}{
		{`"page_type":"login"`, "login", nil},
		{`"page_type":"login","page_types":[]`, "login", nil},
		{`"page_types":["login","write"]`, "login", []string{"login", "write"}},
		{`"page_type":"cart","page_types":["login","write"]`, "cart", []string{"cart", "login", "write"}},
		{`"page_type":"write","page_types":["login","write","login"]`, "write", []string{"write", "login"}},
	} {
		reply, err := parseReply([]byte(`{"abi":1,"result":{"verdict":"restricted",`+test.fields+`}}`), abi.OpCheck)
		must(t, err)
		if r := reply.Result; r.PageType != test.first || !slices.Equal(r.PageTypes, test.all) {
			t.Errorf("%s: got %q and %q; want %q and %q", test.fields, r.PageType, r.PageTypes, test.first, test.all)
		}
	}
}

func TestLongProseIsCut(t *testing.T) {
	reply, err := parseReply([]byte(guesttest.Result(abi.Result{Verdict: abi.Unsafe, Reason: strings.Repeat("é", 5000)})), abi.OpCheck)
	must(t, err)
	if want := strings.Repeat("é", 510) + "…"; reply.Result.Reason != want {
		t.Errorf("reason = %q", reply.Result.Reason)
	}
}

func FuzzReply(f *testing.F) {
	f.Add(guesttest.Safe)
	f.Add(`{"abi":1,"result":{"verdict":"restricted","page_type":"login","page_types":["write"],"risk":0.5,"signals":[{"name":"n","value":[1]}]}}`)
	f.Fuzz(func(t *testing.T, line string) {
		reply, err := parseReply([]byte(line), abi.OpCheck)
		if err != nil || reply.Error != nil || len(reply.Requests) > 0 {
			return
		}
		if r := reply.Result; !isVerdict(r.Verdict) || len(r.Reason) > maxTextBytes || strings.Contains(r.PageType+strings.Join(r.PageTypes, ""), " ") {
			t.Errorf("accepted %+v", r)
		}
	})
}
