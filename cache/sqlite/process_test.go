package sqlite_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/belay/belay/cache"
)

const childVariable = "BELAY_TEST_CHILD"

// child returns a command that runs the current test again, in a process that
// finds value in childVariable.
func child(t *testing.T, value string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childVariable+"="+value, "GORACE=atexit_sleep_ms=0")
	cmd.Stderr = os.Stderr
	return cmd
}

func count(s cache.Store, durable bool) (n int, err error) {
	err = s.Update(context.Background(), "count/1", func(old []byte) (cache.Record, error) {
		n, _ = strconv.Atoi(string(old))
		n++
		return cache.Record{Value: []byte(strconv.Itoa(n)), TTL: time.Hour, Durable: durable}, nil
	})
	return n, err
}

func TestThirtyProcessesCreateTheStoreTogether(t *testing.T) {
	if path := os.Getenv(childVariable); path != "" {
		_, err := io.Copy(io.Discard, os.Stdin) // wait for the start
		must(t, err)
		s := open(t, path)
		_, err = count(s, false)
		must(t, err)
		must(t, s.Append(t.Context(), time.Hour, entry(1, time.Now())))
		return
	}
	path := tempPath(t)
	gate, start, err := os.Pipe()
	must(t, err)
	defer gate.Close()
	var children []*exec.Cmd
	for range 30 {
		cmd := child(t, path)
		cmd.Stdin, cmd.Stdout = gate, &strings.Builder{}
		must(t, cmd.Start())
		children = append(children, cmd)
	}
	must(t, start.Close())
	for _, cmd := range children {
		if err := cmd.Wait(); err != nil {
			t.Error(err, cmd.Stdout)
		}
	}
	var entries int
	must(t, raw(t, path).QueryRow(`SELECT count(*) FROM log`).Scan(&entries))
	if got := get(t, open(t, path), "count/1"); got != "30" || entries != 30 {
		t.Errorf("counted %s and logged %d, want 30", got, entries)
	}
}

func TestKilledProcessesLoseNothingAcknowledged(t *testing.T) {
	if path := os.Getenv(childVariable); path != "" {
		fmt.Println(0)
		for i := 0; ; i++ {
			s := open(t, path)
			n, err := count(s, i%2 == 0)
			must(t, err)
			fmt.Println(n)
			must(t, s.Append(t.Context(), 0, cache.Entry{Time: time.Now(), Data: make([]byte, 200_000)}))
			must(t, s.Close())
		}
	}
	// The kills come ever later: while the store is created, written and checkpointed.
	for i := range 25 {
		path := tempPath(t)
		acknowledged := killAfter(t, child(t, path), time.Duration(i*i)*100*time.Microsecond)
		next, err := count(open(t, path), false)
		must(t, err)
		if next != acknowledged+1 && next != acknowledged+2 {
			t.Errorf("%d was acknowledged, and the next count is %d", acknowledged, next)
		}
		var integrity string
		must(t, raw(t, path).QueryRow(`PRAGMA integrity_check`).Scan(&integrity))
		if integrity != "ok" {
			t.Error(integrity)
		}
	}
}

// killAfter kills cmd a while after its first line, and returns its last number.
func killAfter(t *testing.T, cmd *exec.Cmd, delay time.Duration) (last int) {
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	lines := bufio.NewScanner(out)
	lines.Scan()
	time.Sleep(delay)
	must(t, cmd.Process.Kill())
	for lines.Scan() {
		last, err = strconv.Atoi(lines.Text())
		must(t, err)
	}
	_ = cmd.Wait() // it was killed
	return last
}
