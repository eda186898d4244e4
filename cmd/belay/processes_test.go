package main

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/belay/belay/host"
)

func TestThirtyProcessesLoseNoStrikeAndRaiseOneRequest(t *testing.T) {
	t.Setenv("BELAY_HOME", t.TempDir())
	if out, err := exec.Command("belay", "check", "--json", "go.dev").CombinedOutput(); err != nil {
		t.Fatalf("compiling the modules: %v\n%s", err, out)
	}
	t.Setenv("BELAY_HOME", t.TempDir())

	decisions := make([]host.Decision, 30)
	var wg sync.WaitGroup
	for i := range decisions {
		wg.Go(func() {
			out, _ := exec.Command("belay", "check", "--json", "https://shop.example/checkout").Output()
			if err := json.Unmarshal(out, &decisions[i]); err != nil {
				t.Errorf("%v in %q", err, out)
			}
		})
	}
	wg.Wait()

	slices.SortFunc(decisions, func(a, b host.Decision) int { return a.Strikes - b.Strikes })
	id := decisions[1].Approval
	for i, d := range decisions {
		if d.Strikes != i+1 || i == 0 && d.Outcome != host.Block || i > 0 && (d.Outcome != host.Ask || d.Approval != id) {
			t.Errorf("decision %d: %+v", i+1, d)
		}
	}
	out, err := exec.Command("belay", "approvals", "--json").Output()
	if err != nil || strings.Count(string(out), "\n") != 1 || !strings.Contains(string(out), id) {
		t.Errorf("pending: %s, %v", out, err)
	}
}
