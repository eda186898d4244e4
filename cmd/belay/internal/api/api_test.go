package api_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/belay/belay/cmd/belay/internal/servertest"
	"github.com/belay/belay/host"
)

const (
	agent, harness, approver            = servertest.Agent, servertest.Harness, servertest.Approver
	researcher, researchHarness, oncall = servertest.Researcher, servertest.ResearchHarness, servertest.Oncall

	check = "POST /v1/check"
	allow = `"outcome":"allow"`
	block = `"outcome":"block"`
	ask   = `"outcome":"ask"`
)

func TestEveryOutcomeIsStatus200(t *testing.T) {
	r := start(t, "deny = ['ads.example']")
	r.want(agent, check, `{"url":"go.example/doc"}`, 200, allow, `"url":"https://go.example/doc"`, `"cached":false`)
	r.want(agent, check, `{"url":"go.example/doc"}`, 200, allow, `"cached":true`)
	r.want(agent, check, `{"url":"https://ads.example/"}`, 200, block, "deny_list")
	r.want(agent, check, `{"url":"file:///etc/hosts"}`, 200, block, "invalid_url")
	r.want(agent, check, `{"url":"go.example","method":"G T"}`, 200, block, "invalid_request")
	r.want(agent, check, `{"url":"http://wiki/","method":"POST","action":"click"}`, 200, block, `"strikes":1`)
	r.want(agent, check, `{"url":"http://wiki/","method":"POST","action":"click"}`, 200, ask, `"approval"`)

	r.want(agent, check+"/resource", `{"url":"https://ads.example/a.js"}`, 200, block)
	r.want(agent, check+"/addresses", `{"url":"go.example","addresses":["8.8.8.8"]}`, 200, allow)
	r.want(agent, check+"/addresses", `{"url":"go.example","addresses":["8.8.8.8","10.0.0.1"]}`, 200, block)

	r.StoreDown.Store(true)
	r.want(agent, check, `{"url":"go.example/doc"}`, 200, ask, "unavailable")
	r.want(agent, "GET /v1/approvals/k3f9x2", "", 503, `{"error":"the server's store is failing"}`)
	r.want(approver, "GET /v1/approvals", "", 503, "the store is down")
	r.want(approver, "GET /v1/health", "", 200, "the store is down")
}

func TestBadRequests(t *testing.T) {
	r := start(t, "")
	for body, words := range map[string]string{
		``: "not the JSON object", `{"url"`: "not the JSON object", `[]`: "not the JSON object",
		`{}`: "missing or empty", `null`: "missing or empty", `{"url":7}`: `\"url\" cannot be a JSON number`,
		`{"url":"a.example","methd":"POST"}`: "methd", `{"url":"a.example"}{}`: "more than one",
	} {
		r.want(agent, check, body, 400, words)
	}
	r.want(agent, check, `{"url":"`+strings.Repeat("a", 1<<20)+`"}`, 413, "over 1 MiB")
	r.want(agent, "GET /v1/check", "", 405, "takes POST")
	r.want(agent, "GET /v1/nothing", "", 404, "no such route")
	for _, addresses := range []string{`[]`, `[""]`, `["nonsense"]`} {
		r.want(agent, check+"/addresses", `{"url":"go.example","addresses":`+addresses+`}`, 400)
	}
	for _, query := range []string{"outcome=maybe", "since=yesterday", "limit=-1", "host=a%20b", "agnet=a", "after=nonsense", "run=%zz"} {
		r.want(approver, "GET /v1/log?"+query, "", 400)
	}
}

func TestBatch(t *testing.T) {
	r := start(t, "[agents.lax]\nmode = 'observe'")
	batch := func(requests ...string) string { return `{"requests":[` + strings.Join(requests, ",") + `]}` }
	var requests []string
	for i := range 100 {
		requests = append(requests, fmt.Sprintf(`{"url":"https://go.example/%d"}`, i))
	}
	var reply struct{ Decisions []host.Decision }
	servertest.Must(t, json.Unmarshal([]byte(r.want(agent, check+"/batch", batch(requests...), 200)), &reply))
	for i := range requests {
		if d := reply.Decisions[i]; d.URL != fmt.Sprint("https://go.example/", i) || d.Outcome != host.Allow {
			t.Errorf("decision %d is %+v", i, d)
		}
	}
	r.want(agent, check+"/batch", batch(append(requests, requests[0])...), 400, "not 101")
	r.want(agent, check+"/batch", batch(), 400, "not 0")
	r.want(agent, check+"/batch", batch(`{"url":"http://wiki/"}`, `{"url":"http://wiki/","agent":"lax"}`), 403, "requests[1]")
	r.want(agent, check, `{"url":"http://wiki/"}`, 200, `"strikes":1`)
}

func TestNoTokenPicksALaxerPolicy(t *testing.T) {
	r := start(t, "deny = ['ads.example']\n[agents.Lax]\nmode = 'observe'\n[agents.researcher]\ndeny = ['news.example']")
	for _, route := range []string{check, check + "/resource"} {
		as := func(token, name, url string, status int, words string) {
			t.Helper()
			r.want(token, route, fmt.Sprintf(`{"url":%q,"agent":%q}`, url, name), status, words)
		}
		as(agent, "any label", "ads.example", 200, block)
		as(agent, "lax", "ads.example", 403, "bound to it")
		as(agent, "LAX", "ads.example", 403, "bound to it")
		as(agent, "lax ", "ads.example", 200, block)
		as(researcher, "", "news.example", 200, block)
		as(researcher, "Researcher", "news.example", 200, block)
		as(researcher, "any label", "news.example", 403, "alone")
		as(researchHarness, "lax", "ads.example", 403, "alone")
		as(harness, "lax", "ads.example", 200, allow)
	}
	r.want(agent, check+"/addresses", `{"url":"go.example","agent":"lax","addresses":["10.0.0.1"]}`, 403)
}

func TestNameOfABoundTokenIsNoLabel(t *testing.T) {
	r := start(t, "")
	r.want(agent, check, `{"url":"go.example","agent":"researcher"}`, 403)
	r.want(agent, check, `{"url":"go.example","agent":"on call"}`, 200)
}

func TestRedirectOnlyTightensForAnAgent(t *testing.T) {
	r := start(t, "allow = ['localhost']\n[agents.researcher]\nprovenance = 'strict'")
	const hop = `,"run":"1","redirect":{"from":"https://go.example/"}}`
	r.want(agent, check, `{"url":"http://localhost/"`+hop, 200, block, "private_address")
	r.want(researcher, check, `{"url":"https://next.example/"`+hop, 403, "redirect")
	r.want(researchHarness, check, `{"url":"https://next.example/"`+hop, 200, allow)
}

func TestRunIsItsOwnersAlone(t *testing.T) {
	r := start(t, "provenance = 'strict'\nallow = ['listed.example']")
	seen := func(token, name, run string, status int) {
		t.Helper()
		r.want(token, "POST /v1/seen", fmt.Sprintf(`{"agent":%q,"run":%q,"from":"user","text":"see https://a.example/x"}`, name, run), status)
	}
	opens := func(token, run string, status int, words string) {
		t.Helper()
		r.want(token, check, fmt.Sprintf(`{"url":"https://a.example/x","run":%q}`, run), status, words)
	}
	seen(harness, "Researcher", "theirs", 200)
	seen(harness, "a label", "common", 200)
	opens(researcher, "theirs", 200, allow)
	opens(researcher, "common", 403, "another agent")
	opens(researcher, "new", 200, `"code":"provenance"`)
	opens(agent, "common", 200, allow)
	opens(agent, "theirs", 403, "another agent")
	opens(harness, "theirs", 200, allow)

	// A bound harness cannot reach another's run by feeding it, or through a child.
	seen(researchHarness, "", "common", 403)
	seen(researchHarness, "a label", "new", 403)
	r.want(researchHarness, "POST /v1/inherit", `{"run":"child","parent":"common"}`, 403, "the parent")
	r.want(researchHarness, "POST /v1/inherit", `{"run":"child","parent":"theirs"}`, 200)
	opens(researcher, "child", 200, allow)
	opens(agent, "child", 403, "another agent")

	seen(harness, "", "", 400)
	r.want(harness, "POST /v1/seen", `{"run":"1","from":"nobody"}`, 400, "user, search or page")
	r.want(harness, "POST /v1/inherit", `{"run":"1"}`, 400, "the parent")
	r.want(approver, "GET /v1/log?run=theirs", "", 200, `"event":"seen"`)

	r.StoreDown.Store(true)
	opens(researcher, "theirs", 200, ask)
	r.want(researcher, check, `{"url":"listed.example","run":"theirs"}`, 200, allow)
}

func TestAnswers(t *testing.T) {
	r := start(t, "")
	id := r.Pending(t, host.Request{URL: "http://wiki/", Agent: "scout"})
	request := "/v1/approvals/" + id
	r.want(approver, "GET /v1/approvals", "", 200, id)
	r.want(approver, "GET "+request, "", 200, "scout")
	if got := r.want(agent, "GET "+request+"?wait_seconds=0.01", "", 200); got != `{"id":"`+id+`","status":"pending"}`+"\n" {
		t.Errorf("an agent is told %s", got)
	}
	r.want(agent, "GET "+request+"?wait_seconds=NaN", "", 400)
	r.want(agent, "GET /v1/approvals/nosuch?wait_seconds=50", "", 404)
	for _, body := range []string{`{"scope":"world"}`, `{"for_seconds":0}`, `{"for_seconds":1e30}`, `{"for":"1h"}`} {
		r.want(approver, "POST "+request+"/approve", body, 400)
	}

	r.want(oncall, "POST "+request+"/approve", `{"scope":"host","for_seconds":90,"by":"another"}`, 200, `"by":"on call"`)
	if a := r.Approval(t, id); a.Expires.Sub(a.Answered) != 90*time.Second {
		t.Errorf("the grant is %+v", a)
	}
	r.want(agent, check, `{"url":"http://wiki/other"}`, 200, allow)
	r.want(approver, "POST "+request+"/deny", "", 409, "it is approved")
	r.want(approver, "POST "+request+"/revoke", `{"by":"ops"}`, 200, "revoked")
	r.want(approver, "POST /v1/approvals/"+r.Pending(t, host.Request{URL: "http://wiki/"})+"/deny", "", 200)
	r.want(agent, check, `{"url":"http://wiki/"}`, 200, block, "refused")

	r.want(approver, "GET /v1/log", "", 200, `"event":"approved"`, `"by":"ops"`, `"event":"decision"`)
	r.want(approver, "GET /v1/report?host=wiki", "", 200, `"allow":1`, `"by_site":[{"name":"wiki"`)
	r.want(approver, "GET /v1/report?limit=1", "", 400)
	if got := r.want(approver, "GET /v1/log?newest_first=true&limit=1&outcome=allow", "", 200, "wiki/other"); strings.Count(got, "\n") != 1 {
		t.Errorf("a limit of one gives %s", got)
	}
}

// waitingCheck returns once a check waits for a person.
func (r rig) waitingCheck(waiters *sync.WaitGroup, words ...string) (id string) {
	id = r.Pending(r.t, host.Request{URL: "http://wiki/"})
	waiters.Go(func() {
		r.want(agent, check, `{"url":"http://wiki/","agent":"scout","wait_seconds":1e300}`, 200, words...)
	})
	for len(r.Approval(r.t, id).Agents) == 0 {
		time.Sleep(5 * time.Millisecond)
	}
	return id
}

func TestAnswerEndsAWait(t *testing.T) {
	r := start(t, "")
	var waiters sync.WaitGroup
	defer waiters.Wait()
	id := r.waitingCheck(&waiters, allow, "approved")
	waiters.Go(func() { r.want(agent, "GET /v1/approvals/"+id+"?wait_seconds=50", "", 200, "approved") })
	r.want(approver, "POST /v1/approvals/"+id+"/approve", `{"scope":"url"}`, 200)
}

func TestShutdownEndsAWaitInAsk(t *testing.T) {
	r := start(t, "")
	var waiters sync.WaitGroup
	defer waiters.Wait()
	r.waitingCheck(&waiters, ask, `"approval"`)
	r.Stop()
}

func TestReload(t *testing.T) {
	r := start(t, "")
	r.Write(t, "belay.toml", "deny = 7")
	r.want(approver, "POST /v1/reload", "", 422, "belay.toml:1")
	r.want(agent, check, `{"url":"go.example"}`, 200, allow)
	r.want("", "GET /metrics", "", 200, "belay_reload_failed 1")

	r.Write(t, "belay.toml", "unlisted = 'block'\n[authorities]\nheuristics.enabled = false\npagetype.enabled = false")
	r.Write(t, "tokens", "agent fresh\napprover "+approver)
	r.want(approver, "POST /v1/reload", "", 200, `"authorities":[]`)
	r.want(agent, check, `{"url":"go.example"}`, 401)
	r.want("fresh", check, `{"url":"go.example"}`, 200, "unlisted")
}

func TestMetrics(t *testing.T) {
	r := start(t, "")
	for _, url := range []string{"go.example", "go.example", "http://wiki/", "http://wiki/"} {
		r.want(agent, check, `{"url":"`+url+`"}`, 200)
	}
	text := r.want("", "GET /metrics", "", 200,
		`belay_decisions_total{code="safe",outcome="allow",would=""} 2`+"\n",
		`belay_decisions_total{code="private_address",outcome="ask",would=""} 1`+"\n",
		"belay_cache_hits_total 1\n", `belay_check_duration_seconds_bucket{le="+Inf"} 4`+"\n",
		"belay_pending_approvals 1\n", `belay_breaker_open{authority="canned"} 0`+"\n", "belay_store_up 1\n")
	wellFormed := regexp.MustCompile(`^(# (HELP|TYPE) \w+ .+|\w+(\{(\w+="[^"]*",?)+\})? [-+.e\d]+)\n$`)
	for line := range strings.Lines(text) {
		if !wellFormed.MatchString(line) {
			t.Errorf("malformed: %q", line)
		}
	}

	r = start(t, "")
	r.StoreDown.Store(true)
	if text := r.want("", "GET /metrics", "", 200, "belay_store_up 0\n"); strings.Contains(text, "pending") {
		t.Errorf("with the store down:\n%s", text)
	}
}
