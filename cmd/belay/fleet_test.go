package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/belay/belay/cmd/belay/internal/client"
	"github.com/belay/belay/cmd/belay/internal/servertest"
	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/guesttest"
	"github.com/belay/belay/sdk/abi"
)

const fleetAgents = 30

// A redisProcess is a real redis-server that keeps what it has acknowledged.
type redisProcess struct {
	*exec.Cmd
	dir, port, fsync string
}

func startRedis(t testing.TB, fsync string) *redisProcess {
	if _, err := exec.LookPath("redis-server"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("redis-server is not installed")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	servertest.Must(t, err)
	servertest.Must(t, free.Close())
	r := &redisProcess{dir: t.TempDir(), port: fmt.Sprint(free.Addr().(*net.TCPAddr).Port), fsync: fsync}
	r.start(t)
	t.Cleanup(func() { kill(r.Cmd) })
	return r
}

func (r *redisProcess) start(t testing.TB) {
	r.Cmd = exec.Command("redis-server", "--bind", "127.0.0.1", "--port", r.port, "--dir", r.dir,
		"--save", "", "--appendonly", "yes", "--appendfsync", r.fsync)
	servertest.Must(t, r.Start())
	probe := goredis.NewClient(&goredis.Options{Addr: "127.0.0.1:" + r.port})
	defer probe.Close()
	eventually(t, func() error { return probe.Ping(t.Context()).Err() })
}

func (r *redisProcess) url() string { return "redis://127.0.0.1:" + r.port + "/0?timeout=10s" }

func eventually(t testing.TB, try func() error) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); try() != nil; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(try())
		}
	}
}

// A node is one server of a fleet, and a client of it.
type node struct {
	*client.Client
	process *serverProcess
	home    string
}

func startNode(t testing.TB, config string) *node {
	t.Setenv("BELAY_AGENT_TOKEN", servertest.Agent)
	t.Setenv("BELAY_HARNESS_TOKEN", "")
	t.Setenv("BELAY_APPROVER_TOKEN", servertest.Approver)
	n := &node{home: t.TempDir()}
	servertest.Must(t, os.WriteFile(filepath.Join(n.home, "belay.toml"), []byte(config), 0o600))
	servertest.Must(t, n.start("127.0.0.1:0"))
	t.Cleanup(func() { n.kill(t) })
	var err error
	n.Client, err = client.New(n.process.url)
	servertest.Must(t, err)
	return n
}

func (n *node) address() string { return strings.TrimPrefix(n.process.url, "http://") }

func (n *node) start(address string) error {
	p, err := startServer(n.home, address, "BELAY_AGENT_TOKEN="+servertest.Agent, "BELAY_APPROVER_TOKEN="+servertest.Approver)
	if err == nil {
		n.process = p
	}
	return err
}

// kill looks at what the server printed, since its exit code will tell nothing.
func (n *node) kill(t testing.TB) {
	kill(n.process.Cmd)
	if printed := n.process.stderr.String(); strings.Contains(printed, "DATA RACE") || strings.Contains(printed, "panic") {
		t.Error(printed)
	}
}

// startFleet starts two servers on one Redis, with an authority that flags every URL.
func startFleet(t *testing.T) (*redisProcess, [2]*node) {
	redis := startRedis(t, "always")
	unsafe := guesttest.Guest{Reply: guesttest.Result(abi.Result{Verdict: abi.Unsafe})}
	config := fmt.Sprintf("store = %q", redis.url()) + servertest.Only(t, unsafe) + "canned.timeout = '1m'"
	return redis, [2]*node{startNode(t, config), startNode(t, config)}
}

// together runs work for each of n agents, side by side.
func together(n int, work func(agent int)) {
	var agents sync.WaitGroup
	for agent := range n {
		agents.Go(func() { work(agent) })
	}
	agents.Wait()
}

func TestFleetLosesNoStrike(t *testing.T) {
	_, nodes := startFleet(t)
	together(fleetAgents/2, func(pair int) {
		for page := range 10 {
			req := host.Request{URL: fmt.Sprintf("https://bad.example/%d/%d", pair, page)}
			var got [2]host.Decision
			together(2, func(i int) { got[i] = nodes[i].Check(t.Context(), req) })
			if got[0].Strikes+got[1].Strikes != 1+2 || got[0].Outcome == got[1].Outcome {
				t.Errorf("one try on each server gives %+v", got)
			}
		}
	})
}

func TestFleetAsksOnceForEachURL(t *testing.T) {
	const pages = 10
	_, nodes := startFleet(t)
	together(fleetAgents, func(agent int) {
		for try := range 2 * pages {
			req := host.Request{URL: fmt.Sprint("https://bad.example/", try/2), Agent: fmt.Sprint("agent ", agent)}
			if d := nodes[(agent+try)%2].Check(t.Context(), req); d.Code != host.CodeUnsafe || d.Outcome == host.Allow {
				t.Errorf("got %+v", d)
			}
		}
	})
	all, err := nodes[0].Approvals(t.Context())
	servertest.Must(t, err)
	agents := map[string]int{}
	for _, a := range all {
		agents[a.URL] = len(a.Agents)
	}
	if len(all) != pages || len(agents) != pages {
		t.Errorf("there are %d requests for %d of %d URLs", len(all), len(agents), pages)
	}
	for url, n := range agents {
		if n != fleetAgents {
			t.Errorf("the request for %s has %d agents", url, n)
		}
	}
}

// A trial takes URLs through their answers, and notes what was acknowledged.
type trial struct {
	t     *testing.T
	nodes [2]*node
	// settled holds the code that each URL must have from now on.
	settled sync.Map
	count   atomic.Int64
}

// try has one server ask about a URL and the other answer. A call that fails may
// or may not have taken effect, so it ends the URL's part in the trial.
func (tr *trial) try(url string, turn int) {
	ctx, asker, answerer := tr.t.Context(), tr.nodes[turn%2], tr.nodes[1-turn%2]
	stopped := func() (id string) {
		d := asker.Check(ctx, host.Request{URL: url})
		if d.Outcome == host.Allow {
			tr.t.Errorf("a wrong allow: %+v", d)
		}
		return d.Approval
	}
	stopped()
	id := stopped()
	if id == "" {
		time.Sleep(20 * time.Millisecond)
		return
	}
	var err error
	switch turn % 3 {
	case 0:
		_, err = answerer.Deny(ctx, id, host.Answer{})
	case 1:
		_, err = answerer.Approve(ctx, id, host.Answer{Scope: host.ScopeURL})
	case 2:
		if _, err = answerer.Approve(ctx, id, host.Answer{Scope: host.ScopeURL}); err == nil {
			_, err = answerer.Revoke(ctx, id, "")
		}
	}
	if err != nil {
		return
	}
	if turn%3 != 1 {
		stopped()
	}
	tr.settled.Store(url, [...]host.Code{host.CodeRefused, host.CodeApproved, host.CodeUnsafe}[turn%3])
	tr.count.Add(1)
}

// progress returns once some more answers are acknowledged.
func (tr *trial) progress() {
	goal := tr.count.Load() + fleetAgents
	eventually(tr.t, func() error {
		if tr.count.Load() < goal {
			return errors.New("the fleet has not recovered")
		}
		return nil
	})
}

func TestFleetOutlastsCrashes(t *testing.T) {
	redis, nodes := startFleet(t)
	tr := &trial{t: t, nodes: nodes}
	running, stop := context.WithCancel(t.Context())
	var agents sync.WaitGroup
	defer agents.Wait()
	defer stop()
	for agent := range fleetAgents {
		agents.Go(func() {
			for turn := agent; running.Err() == nil; turn++ {
				tr.try(fmt.Sprintf("https://site%d.example/%d", agent, turn), turn)
			}
		})
	}
	for _, n := range nodes {
		tr.progress()
		n.kill(t)
		eventually(t, func() error { return n.start(n.address()) })
		tr.progress()
		kill(redis.Cmd)
		redis.start(t)
	}
	tr.progress()
	stop()
	agents.Wait()

	for url, want := range tr.settled.Range {
		for _, n := range nodes {
			var d host.Decision
			eventually(t, func() error {
				if d = n.Check(t.Context(), host.Request{URL: url.(string)}); d.Code == host.CodeUnavailable {
					return errors.New(d.Message)
				}
				return nil
			})
			if d.Code != want {
				t.Errorf("an acknowledged answer is lost: want %s, got %+v", want, d)
			}
		}
	}
	t.Logf("%d acknowledged answers outlasted four crashes", tr.count.Load())
}
