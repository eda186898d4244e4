package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkHookProcess times whole hook processes in turn with node -e 0, which is
// the least that a hook written in JavaScript costs. It reports the medians.
func BenchmarkHookProcess(b *testing.B) {
	if _, err := exec.LookPath("node"); err != nil {
		b.Skip("needs node")
	}
	home := b.TempDir()
	program := filepath.Join(home, "belay")
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	timed := func(b *testing.B, stdin string, args ...string) float64 {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Stdin, cmd.Env = strings.NewReader(stdin), append(os.Environ(), "BELAY_HOME="+home, "BELAY_SERVER=")
		began := time.Now()
		if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
			b.Fatalf("%v\n%s", err, out)
		}
		return time.Since(began).Seconds() * 1000
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }

	const call = `{"session_id":"s","cwd":"/","hook_event_name":"PreToolUse","tool_use_id":"#","tool_name":"Bash","tool_input":{"command":%q}}`
	calls := 0
	for _, c := range []struct{ name, event string }{
		{"prompt", `{"session_id":"s","hook_event_name":"UserPromptSubmit","prompt":"Read https://go.dev/doc/"}`},
		{"no_url", fmt.Sprintf(call, "git status && npm test | tail -5")},
		{"cached", fmt.Sprintf(call, "curl -s https://go.dev/doc/")},
		{"new_url", fmt.Sprintf(call, "curl -s https://go.dev/doc/#")},
	} {
		b.Run(c.name, func(b *testing.B) {
			hook := func() float64 {
				calls++
				return timed(b, strings.ReplaceAll(c.event, "#", fmt.Sprint(calls)), program, "hook", "claude")
			}
			hook() // compiles the modules, and fills the cache
			var ours, node []float64
			for b.Loop() {
				ours, node = append(ours, hook()), append(node, timed(b, "", "node", "-e", "0"))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours), "ms")
			b.ReportMetric(median(node), "node-ms")
			b.ReportMetric(median(ours)/median(node), "x-node")
		})
	}
}
