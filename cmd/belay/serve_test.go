package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"
)

// A serverProcess is belay serve on loopback.
type serverProcess struct {
	*exec.Cmd
	url    string
	stderr bytes.Buffer
}

// startServer returns once the server listens. Port 0 picks a free one.
func startServer(home, address string, env ...string) (*serverProcess, error) {
	p := &serverProcess{Cmd: exec.Command("belay", "serve", "--listen", address)}
	p.Env = append([]string{"BELAY_HOME=" + home, "BELAY_CACHE=" + os.Getenv("BELAY_CACHE"), "GORACE=atexit_sleep_ms=0"}, env...)
	p.Stderr = &p.stderr
	stdout, err := p.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.Start(); err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("%w: %s", errors.Join(err, p.Wait()), &p.stderr)
	}
	p.url = strings.TrimSpace(strings.TrimPrefix(line, "Belay is serving at "))
	return p, nil
}

func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // it may have ended already
	_ = cmd.Wait()
}

type serverKey struct{}

// serve starts a server at $SERVER.
// serve hangup sends it SIGHUP, and serve stop wants it to end in good order.
func scriptServe(ts *testscript.TestScript, _ bool, args []string) {
	running := ts.Value(serverKey{}).(**serverProcess)
	switch strings.Join(args, " ") {
	case "hangup":
		ts.Check((*running).Process.Signal(syscall.SIGHUP))
		return
	case "stop":
		ts.Check((*running).Process.Signal(syscall.SIGTERM))
		if err := (*running).Wait(); err != nil {
			ts.Fatalf("%v: %s", err, &(*running).stderr)
		}
		return
	}
	p, err := startServer(ts.Getenv("BELAY_HOME"), "127.0.0.1:0")
	ts.Check(err)
	*running = p
	ts.Defer(func() { kill(p.Cmd) })
	ts.Setenv("SERVER", p.url)
}
