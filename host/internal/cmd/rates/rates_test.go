package main

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/internal/urldata"
	"github.com/belay/belay/sdk/abi"
)

var loadData = sync.OnceValues(func() (*urldata.Data, error) {
	return urldata.Load(filepath.Join("../../../..", urldata.Dir))
})

func data(t *testing.T) *urldata.Data {
	t.Helper()
	if raceDetector {
		t.Skip("nothing here is concurrent, and the race detector makes it take minutes")
	}
	d, err := loadData()
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("the evaluation data is not in %s", urldata.Dir)
	} else if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestRatesStayWithinTheirBounds(t *testing.T) {
	for name, measures := range map[string][]measure{"heuristics": heuristicsMeasures(data(t)), "pagetype": pagetypeMeasures(data(t))} {
		module := load(name)
		defer module.Close()
		for _, m := range measures {
			if m.atMost == 0 && m.atLeast == 0 {
				continue
			}
			percent, err := flagged(module, "{}", m.rows)
			if err != nil {
				t.Fatal(err)
			}
			if len(m.rows) < 300 || percent < m.atLeast || m.atMost > 0 && percent > m.atMost {
				t.Errorf("%s: %s: flagged %.2f%% of %d, want at least %g and, if set, at most %g", name, m.name, percent, len(m.rows), m.atLeast, m.atMost)
			}
		}
	}
}

func TestNoSiteIsOnBothSides(t *testing.T) {
	train, test := data(t).Split()
	trained := map[string]bool{}
	for _, r := range slices.Concat(train.Phishing, train.Benign, train.Pages, train.TopSites) {
		trained[r.Site] = true
	}
	for _, r := range slices.Concat(test.Phishing, test.Benign, test.Pages) {
		if trained[r.Site] {
			t.Fatalf("%s is in both the training and the test rows", r.Site)
		}
	}
}

// The trainer cannot import the host's parser, so it has a few lines of its own.
func TestTheTrainerSeesWhatTheHostShows(t *testing.T) {
	d := data(t)
	for _, r := range slices.Concat(d.Phishing, d.Benign, d.Pages) {
		u, err := weburl.Parse(r.URL)
		if err != nil {
			continue
		}
		want := u.Target(weburl.Whole, "GET", "fetch")
		if want.URL = r.URL; r.Target != want {
			t.Errorf("the trainer has %+v, the host %+v", r.Target, want)
		}
	}
}

// BenchmarkModules times one message and its reply through each built module.
func BenchmarkModules(b *testing.B) {
	u, err := weburl.Parse("https://www.garden-notes.example/2024/05/growing-tomatoes-in-pots?utm_source=feed")
	if err != nil {
		b.Fatal(err)
	}
	m := abi.Message{ABI: abi.Version, Op: abi.OpCheck, Settings: "{}", Target: u.Target(weburl.Whole, "GET", "fetch")}
	line := m.AppendJSON(nil)
	for _, name := range []string{"heuristics", "pagetype"} {
		b.Run(name, func(b *testing.B) {
			module := load(name)
			defer module.Close()
			if err := module.Load(b.Context()); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if _, err := module.Call(b.Context(), line); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
