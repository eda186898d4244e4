package host

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/belay/belay/cache/memory"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/internal/fakevendor"
	"github.com/belay/belay/sdk/abi"
)

type webhookEvent struct {
	Type, Title, Link string
	Request           Approval
}

// announced has two hosts on one store do some work, and returns what a webhook
// has received once all is delivered.
func announced(t *testing.T, work func(hosts [2]*rig)) (events []webhookEvent) {
	receiver := &fakevendor.NewKovrex("").Fake
	receiver.Always(&fakevendor.Reply{})
	server := httptest.NewServer(receiver)
	defer server.Close()
	t.Setenv("WEBHOOK_KEY", "sesame")
	config := fmt.Sprintf("inbox_url = 'https://inbox.test/'\n[notify.webhook]\nurl = %q\nkey_env = 'WEBHOOK_KEY'\n", server.URL)

	store := &faultyStore{Store: memory.New(0)}
	hosts := [2]*rig{openRig(t, store, Options{}, config), openRig(t, store, Options{}, config)}
	work(hosts)
	hosts[0].Close()
	hosts[1].Close()
	for _, r := range receiver.Requests() {
		var e webhookEvent
		if err := json.Unmarshal([]byte(r.Body), &e); err != nil || r.Header.Get("Webhook-Signature") == "" {
			t.Fatalf("got %+v, %v", r, err)
		}
		events = append(events, e)
	}
	return events
}

func TestThirtyAgentsOnOneLinkCauseOneMessage(t *testing.T) {
	const url = "https://bad.test/?token=0123456789abcdef0123456789abcdef"
	events := announced(t, func(hosts [2]*rig) {
		hosts[0].vendor.says(abi.Unsafe)
		hosts[1].vendor.says(abi.Unsafe)
		for range 2 {
			together(30, func(i int) Outcome {
				return hosts[i%2].Check(t.Context(), Request{URL: url, Agent: fmt.Sprint("agent", i)}).Outcome
			})
		}
	})
	if len(events) != 1 {
		t.Fatalf("got %+v", events)
	}
	e := events[0]
	if e.Type != "request" || e.Link != "https://inbox.test/requests/"+e.Request.ID || e.Request.Host != "bad.test" || e.Request.URL == url {
		t.Errorf("got %+v", e)
	}
}

func TestAnOutageCausesOneMessage(t *testing.T) {
	events := announced(t, func(hosts [2]*rig) {
		hosts[0].vendor.says(Unavailable)
		hosts[1].vendor.says(Unavailable)
		together(30, func(i int) Outcome {
			return hosts[i%2].Check(t.Context(), Request{URL: fmt.Sprintf("https://site%d.test/", i)}).Outcome
		})
		hosts[0].offline.says(abi.Unsafe)
		hosts[0].raise("https://bad.test/")
	})
	if len(events) != 2 || events[0].Type != "outage" || !strings.HasSuffix(events[0].Title, "vendor") || events[1].Request.Host != "bad.test" {
		t.Errorf("got %+v", events)
	}
}

func TestARejectedURLIsNoOutage(t *testing.T) {
	events := announced(t, func(hosts [2]*rig) {
		hosts[0].vendor.fails(rules.FailureDeclined)
		hosts[0].raise(page)
	})
	if len(events) != 1 || events[0].Type == "outage" {
		t.Errorf("got %+v", events)
	}
}
