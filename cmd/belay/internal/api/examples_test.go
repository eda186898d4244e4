package api_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay/belay/cmd/belay/internal/servertest"
)

const examples = "../../../../examples/http"

func needs(t *testing.T, tool string) {
	if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "true" {
		t.Skipf("%s is not installed", tool)
	}
}

func TestPythonExample(t *testing.T) {
	needs(t, "python3")
	testExample(t, "python3", filepath.Join(examples, "check.py"))
}

func TestTypeScriptExample(t *testing.T) {
	tsc, built := filepath.Join(examples, "node_modules/.bin/tsc"), t.TempDir()
	needs(t, tsc)
	if output, err := exec.Command(tsc, "--project", examples, "--outDir", built).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	script := filepath.Join(built, "check.mjs")
	servertest.Must(t, os.Rename(filepath.Join(built, "check.js"), script))
	testExample(t, "node", script)
}

func testExample(t *testing.T, interpreter, script string) {
	r := start(t, "")
	t.Setenv("BELAY_SERVER", r.URL+"/")
	t.Setenv("no_proxy", "127.0.0.1")
	want := func(token, url, wait, words string) {
		t.Helper()
		cmd := exec.Command(interpreter, script, url, wait)
		cmd.Env = append(os.Environ(), "BELAY_AGENT_TOKEN="+token)
		output, err := cmd.CombinedOutput()
		if !strings.HasPrefix(string(output), words) || (err == nil) != strings.HasPrefix(words, "Open") {
			t.Errorf("%s gives %q, %v; want %q", url, output, err, words)
		}
	}
	want(agent, "go.example/doc", "0", "Open https://go.example/doc")
	want(agent, "http://wiki/", "0", "Belay blocked")
	want(agent, "http://wiki/", "0.1", "Belay is holding")
	want("wrong", "go.example/doc", "0", "Belay could not check")
	r.Stop()
	want(agent, "go.example/doc", "0", "Belay could not check")
}
