package main

import (
	"crypto/sha256"
	"log"
	"math"
	"slices"
	"strings"

	"github.com/belay/belay/authorities/heuristics/internal/risk"
	"github.com/belay/belay/internal/urldata"
	"github.com/belay/belay/sdk/abi"
)

// A limit is the share of one kind of honest page that may be flagged.
type limit struct {
	kind  string
	share float64
}

// The promises are 0.4% and 1.5%. Validation adds a margin of its own: a fold
// has never seen even the commonest sites, and the folds' average errs less.
var (
	ordinaryPages = limit{"ordinary URLs", 0.004}
	homePages     = limit{"home pages", 0.011}
	accountPages  = limit{"login, signup and account pages", 0.011}
)

// scores holds those of honest pages on sites that the model did not see.
type scores map[limit][]float64

// foldOf goes by a site's name alone, so that its made-up twins share its fold.
func foldOf(site string) int {
	name, _, _ := strings.Cut(site, ".")
	for _, purpose := range purposes {
		name = strings.TrimSuffix(name, purpose)
	}
	return int(sha256.Sum256([]byte(name))[0]) % folds
}

func (s scores) add(model risk.Model, rows *urldata.Data, fold int) {
	accounts, _ := urldata.Partition(rows.Pages, urldata.Row.IsAccountPage)
	// That source is a directory of home pages, and counts among those.
	_, ordinary := urldata.Partition(rows.Benign, func(r urldata.Row) bool { return r.Source == "chinese-blogs" })
	pages := map[limit][]urldata.Row{ordinaryPages: ordinary, homePages: urldata.Homes(rows.Benign), accountPages: accounts}
	var evidence risk.Evidence
	for limit, list := range pages {
		for _, r := range list {
			if foldOf(r.Site) == fold {
				s[limit] = append(s[limit], model.Score(&evidence, &r.Target))
			}
		}
	}
}

// threshold returns the lowest score that keeps every limit.
func (s scores) threshold() float64 {
	threshold := math.Inf(-1)
	for _, limit := range []limit{ordinaryPages, homePages, accountPages} {
		list := s[limit]
		slices.Sort(list)
		cut := list[len(list)-1-int(limit.share*float64(len(list)))]
		log.Printf("%.1f%% of %d %s score above %.2f", 100*limit.share, len(list), limit.kind, cut)
		threshold = max(threshold, cut)
	}
	return threshold
}

func baselineSlot(model risk.Model) uint32 {
	var evidence risk.Evidence
	model.Gather(&evidence, &abi.Target{Host: "example.com", Site: "example.com"})
	return evidence.Clues[0].Slots[0]
}
