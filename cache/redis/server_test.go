//go:build unix

package redis_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/belay/belay/cache"
)

// A node is a real redis-server on loopback.
type node struct {
	*goredis.Client
	t          testing.TB
	addr, port string
	args       []string
	cmd        *exec.Cmd
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func startNode(t testing.TB, config string, flags ...string) *node {
	if _, err := exec.LookPath("redis-server"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("redis-server is not installed")
	}
	dir, port := t.TempDir(), freePort(t)
	file := filepath.Join(dir, "redis.conf")
	config = fmt.Sprintf("bind 127.0.0.1\nport %s\ndir %q\n%s\n", port, dir, config)
	must(t, os.WriteFile(file, []byte(config), 0o600))
	n := &node{t: t, addr: "127.0.0.1:" + port, port: port, args: append([]string{file}, flags...)}
	n.Client = goredis.NewClient(&goredis.Options{Addr: n.addr, DialerRetries: 1})
	t.Cleanup(func() {
		n.Close()
		n.kill()
	})
	n.start()
	return n
}

func (n *node) start() {
	n.cmd = exec.Command("redis-server", n.args...)
	must(n.t, n.cmd.Start())
	eventually(n.t, func() error { return n.Ping(context.Background()).Err() })
}

func (n *node) kill() {
	if n.cmd.Process != nil {
		_ = n.cmd.Process.Kill() // it may be dead already
		_ = n.cmd.Wait()
	}
}

// await waits until the reply to a command has words in it.
func (n *node) await(words string, command ...any) {
	n.t.Helper()
	eventually(n.t, func() error {
		if reply, err := n.Do(context.Background(), command...).Result(); !strings.Contains(fmt.Sprint(reply), words) {
			return errors.Join(err, fmt.Errorf("%v has no %q: %v", command, words, reply))
		}
		return nil
	})
}

const (
	transient  = "save \"\"\nrepl-diskless-sync-delay 0\n"
	persistent = "save \"\"\nappendonly yes\nappendfsync always\nmaxmemory-policy noeviction\n"
)

func TestContractOnRedis(t *testing.T) {
	t.Parallel()
	contract(t, address(startNode(t, transient).addr), nil)
}

func TestRestartLosesNothingAcknowledged(t *testing.T) {
	t.Parallel()
	n := startNode(t, persistent)
	var acknowledged, failed atomic.Int64
	ctx, stop := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	defer wg.Wait()
	defer stop()
	for range 2 {
		s := open(t, address(n.addr))
		for range 15 {
			wg.Go(func() {
				for ctx.Err() == nil {
					if count(s) == nil {
						acknowledged.Add(1)
					} else {
						failed.Add(1)
					}
				}
			})
		}
	}
	progress := func() {
		for goal := acknowledged.Load() + 50; acknowledged.Load() < goal; {
			time.Sleep(time.Millisecond)
		}
	}
	for range 3 {
		progress()
		n.kill()
		n.start()
	}
	progress()
	stop()
	wg.Wait()
	// An update that failed may have been applied. No other is in doubt.
	got, err := strconv.ParseInt(get(t, open(t, address(n.addr)), "count/1"), 10, 64)
	if least := acknowledged.Load(); err != nil || got < least || got > least+failed.Load() {
		t.Errorf("counted %d, with %d acknowledged and %d failed", got, least, failed.Load())
	}
}

func TestFullServerStillRevokes(t *testing.T) {
	n := startNode(t, transient)
	s := open(t, address(n.addr))
	must(t, put(s, "grant/1", grant("v")))
	must(t, n.ConfigSet(t.Context(), "maxmemory", "1").Err())
	wantError(t, put(s, "grant/2", grant("v")), "raise maxmemory")
	must(t, put(s, "grant/1", cache.Record{}))
	if got := get(t, s, "grant/1") + get(t, s, "grant/2"); got != "" {
		t.Errorf("Get = %q", got)
	}
}

func TestFullServerEvictsNoAnswer(t *testing.T) {
	n := startNode(t, transient+"maxmemory 3mb\nmaxmemory-policy volatile-lru\n")
	s := open(t, address(n.addr))
	must(t, put(s, "refusal/1", grant("no")))
	for i := range 1000 {
		must(t, put(s, "verdict/"+strconv.Itoa(i), cache.Record{Value: make([]byte, 10_000), TTL: time.Hour}))
	}
	if strings.Contains(n.Info(t.Context(), "stats").Val(), "evicted_keys:0\r") {
		t.Fatal("the server never ran full")
	}
	if all, err := s.List(t.Context(), "refusal/"); err != nil || string(all["refusal/1"]) != "no" {
		t.Errorf("List = %q, %v", all, err)
	}
}

func TestServerThatMayEvictAnAnswerIsRefused(t *testing.T) {
	n := startNode(t, transient+"maxmemory 100mb\nmaxmemory-policy allkeys-lru\n")
	s := open(t, address(n.addr))
	_, err := s.Get(t.Context(), "refusal/1")
	wantError(t, err, "maxmemory-policy is allkeys-lru")
	wantError(t, put(s, "refusal/1", grant("no")), "set it to noeviction")

	must(t, n.ConfigSet(t.Context(), "maxmemory", "0").Err()) // it never runs full
	must(t, put(s, "refusal/1", grant("no")))
	must(t, n.Do(t.Context(), "ACL", "SETUSER", "default", "-info").Err())
	must(t, put(open(t, address(n.addr)), "refusal/2", grant("no")))
}

func TestEntriesOfFormat1KeepTheirRetention(t *testing.T) {
	n := startNode(t, transient)
	const log, day = "belay:{log}:entries", 24 * time.Hour
	for _, age := range []time.Duration{400 * day, 360 * day, 10 * day} {
		at := time.Now().Add(-age)
		must(t, n.Do(t.Context(), "XADD", log, "*", "ms", at.UnixMilli(), "time", at.Format(time.RFC3339Nano), "data", "old").Err())
	}
	must(t, n.PExpire(t.Context(), log, 355*day).Err())
	s := open(t, address(n.addr))
	for range 2 {
		must(t, s.Append(t.Context(), time.Minute, cache.Entry{Time: time.Now()}))
	}
	if got, ttl := n.XLen(t.Context(), log).Val(), n.PTTL(t.Context(), log).Val(); got != 4 || ttl < 354*day {
		t.Errorf("%d entries are left, for %v; want all but the one that is over a year old", got, ttl)
	}
}

func TestLogIsCutToItsLength(t *testing.T) {
	n := startNode(t, transient)
	must(t, open(t, address(n.addr)+"&log_entries=200").Append(t.Context(), 0, make([]cache.Entry, 2000)...))
	if got := n.XLen(t.Context(), "belay:{log}:entries").Val(); got < 200 || got > 300 {
		t.Errorf("the log has %d entries", got)
	}
}

// survivesFailover checks that grants outlast the master, and that the store goes on.
func survivesFailover(t *testing.T, url string, fail func()) {
	s := open(t, url+"&wait_replicas=1")
	for i := range 40 {
		eventually(t, func() error { return put(s, "grant/"+strconv.Itoa(i), grant("v")) })
	}
	plain := open(t, url)
	eventually(t, func() error { return count(plain) })
	fail()
	eventually(t, func() error {
		grants, err := plain.List(t.Context(), "grant/")
		if err == nil && len(grants) != 40 {
			t.Errorf("%d of 40 grants are left", len(grants))
		}
		return err
	})
	for i := range 40 {
		eventually(t, func() error { return put(plain, "grant/"+strconv.Itoa(i), cache.Record{}) })
	}
	eventually(t, func() error { return unconfirmed(count(s)) })
}

// unconfirmed returns nil if err is that of a write that no replica has.
func unconfirmed(err error) error {
	if err == nil || !strings.Contains(err.Error(), "replicas confirmed") {
		return errors.Join(err, errors.New("want a write that no replica confirms"))
	}
	return nil
}

func TestSentinel(t *testing.T) {
	t.Parallel()
	master := startNode(t, transient)
	replica := startNode(t, transient+"replicaof 127.0.0.1 "+master.port)
	replica.await("master_link_status:up", "INFO", "replication")
	wantError(t, count(open(t, address(replica.addr))), "this is a replica")
	// The sentinel fails over only when told to, however slow the machine is.
	sentinel := startNode(t, "sentinel monitor main 127.0.0.1 "+master.port+" 1\nsentinel down-after-milliseconds main 600000", "--sentinel")
	sentinel.await(replica.port, "SENTINEL", "replicas", "main")

	contract(t, address(sentinel.addr)+"&master_name=main", nil)
	survivesFailover(t, "redis://"+sentinel.addr+"?master_name=main", func() {
		master.kill()
		sentinel.await("OK", "SENTINEL", "failover", "main")
	})
}

func TestCluster(t *testing.T) {
	t.Parallel()
	var nodes []*node
	var firstBus string
	for i := range 4 {
		bus := freePort(t)
		n := startNode(t, transient+"cluster-enabled yes\ncluster-port "+bus)
		if nodes = append(nodes, n); i == 0 {
			firstBus = bus
		}
		must(t, n.Do(t.Context(), "CLUSTER", "SET-CONFIG-EPOCH", i+1).Err())
		if i < 3 {
			must(t, n.ClusterAddSlotsRange(t.Context(), i*16384/3, (i+1)*16384/3-1).Err())
		}
		must(t, n.Do(t.Context(), "CLUSTER", "MEET", "127.0.0.1", nodes[0].port, firstBus).Err())
	}
	master, replica := nodes[0], nodes[3]
	replica.await("OK", "CLUSTER", "REPLICATE", master.ClusterMyID(t.Context()).Val())
	replica.await("master_link_status:up", "INFO", "replication")
	for _, n := range nodes {
		n.await("cluster_state:ok", "CLUSTER", "INFO")
	}
	url := address(master.addr) + "&cluster=true&addr=" + nodes[1].addr
	contract(t, url, nil)
	for _, n := range nodes {
		if n.DBSize(t.Context()).Val() == 0 {
			t.Errorf("node %s holds no keys", n.addr)
		}
	}
	_, err := open(t, address(master.addr)).List(t.Context(), "grant/")
	wantError(t, err, "cluster=true")

	// Of these two keys, only the first is on the master that has a replica.
	s := open(t, url+"&timeout=1s&wait_replicas=1")
	eventually(t, func() error { return put(s, "grant/0", grant("kept")) })
	eventually(t, func() error { return unconfirmed(put(s, "grant/1", grant("v"))) })

	// The master hangs, which unlike a crash gives a client no sign to look elsewhere.
	must(t, master.cmd.Process.Signal(syscall.SIGSTOP))
	replica.await("OK", "CLUSTER", "FAILOVER", "TAKEOVER")
	var grants map[string][]byte
	eventually(t, func() error {
		grants, err = s.List(t.Context(), "grant/")
		return err
	})
	if string(grants["grant/0"]) != "kept" {
		t.Errorf("after the failover the grants are %q", grants)
	}
}

func BenchmarkRedis(b *testing.B) {
	n := startNode(b, transient)
	s, ctx := open(b, address(n.addr)), b.Context()
	for i := range 20 {
		must(b, put(s, "approval/"+strconv.Itoa(i), grant("pending")))
	}
	run := func(name string, f func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(b, f())
			}
		})
	}
	list := func() error { _, err := s.List(ctx, "approval/"); return err }
	run("ping", func() error { return n.Ping(ctx).Err() })
	run("get", func() error { _, err := s.Get(ctx, "approval/1", "strike/1"); return err })
	run("update", func() error { return count(s) })
	run("append", func() error { return s.Append(ctx, time.Hour, cache.Entry{Time: time.Now(), Data: make([]byte, 300)}) })
	run("list", list)
	// Through the store, filling would take minutes.
	const fill = `for i = 1, 62500 do
		redis.call('SET', ARGV[1] .. 'record:verdict/' .. i, 'v')
		redis.call('ZADD', ARGV[1] .. 'keys:verdict/', 9e12, 'verdict/' .. i)
	end return 1`
	for shard := range 16 {
		must(b, n.Eval(ctx, fill, nil, fmt.Sprintf("belay:{%d}:", shard)).Err())
	}
	run("list beside a million verdicts", list)
}
