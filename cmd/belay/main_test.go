package main

import (
	"cmp"
	"flag"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/belay/belay/internal/fakevendor"
)

var updateScripts = flag.Bool("update", false, "rewrite the expected output in testdata")

// TestMain puts this program on the PATH as belay.
func TestMain(m *testing.M) {
	testscript.Main(withCache{m}, map[string]func(){"belay": main})
}

// withCache lets all tests share compiled modules.
type withCache struct{ *testing.M }

func (m withCache) Run() int {
	dir, err := os.MkdirTemp("", "belay")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	os.Setenv("BELAY_CACHE", cmp.Or(os.Getenv("BELAY_CACHE"), dir))
	return m.M.Run()
}

// TestScripts runs testdata/*.txtar, each with $WORK as its BELAY_HOME.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *updateScripts,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("BELAY_HOME", env.WorkDir)
			env.Setenv("BELAY_CACHE", os.Getenv("BELAY_CACHE"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Values[vendorKey{}] = new(*fakevendor.Fake)
			env.Values[serverKey{}] = new(*serverProcess)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   scriptExits,
			"capture": scriptCapture,
			"expand":  scriptExpand,
			"event":   scriptEvent,
			"write":   scriptWrite,
			"vendor":  scriptVendor,
			"serve":   scriptServe,
			"guest":   scriptGuest,
		},
	})
}

// exits CODE PROGRAM ARG... runs a program and wants that exit code.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = regexp.MustCompile(`^exit status `).ReplaceAllString(err.Error(), "")
	}
	if got != args[0] {
		ts.Fatalf("exit code %s, want %s", got, args[0])
	}
}

// capture NAME REGEXP sets a variable to the first group's match in stdout.
func scriptCapture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s in stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// expand FILE replaces the variables in a file.
func scriptExpand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

// write FILE TEXT writes a file from the inside of a Go string literal.
func scriptWrite(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}

type vendorKey struct{}

// vendor kovrex|agentallowlist starts a fake at $VENDOR that wants $VENDOR_KEY.
// vendor respond STATUS [FILE] replaces its answers, until vendor recover.
// vendor calls N wants that many requests so far.
func scriptVendor(ts *testscript.TestScript, _ bool, args []string) {
	const key = "kvx_live_0123456789abcdef"
	fake := ts.Value(vendorKey{}).(**fakevendor.Fake)
	switch args[0] {
	case "kovrex":
		*fake = &fakevendor.NewKovrex(key).Fake
	case "agentallowlist":
		vendor := fakevendor.NewAgentAllowlist(key)
		vendor.AddSite("shop.example", map[string]string{
			"login": "https://shop.example/signin", "checkout": "https://shop.example/pay", "pricing": "https://shop.example/prices",
		})
		*fake = &vendor.Fake
	case "respond":
		status, err := strconv.Atoi(args[1])
		ts.Check(err)
		reply := fakevendor.Reply{Status: status}
		if len(args) > 2 {
			reply.Body = ts.ReadFile(args[2])
		}
		(*fake).Always(&reply)
		return
	case "recover":
		(*fake).Always(nil)
		return
	case "calls":
		if got := strconv.Itoa((*fake).Count()); got != args[1] {
			ts.Fatalf("the vendor was called %s times, want %s", got, args[1])
		}
		return
	}
	server := httptest.NewServer(*fake)
	ts.Defer(server.Close)
	ts.Setenv("VENDOR", server.URL)
	ts.Setenv("VENDOR_KEY", key)
}
