package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/belay/belay/authorities/heuristics/internal/risk"
	"github.com/belay/belay/internal/urldata"
)

// An example is the clues of one URL, with the right answer.
type example struct {
	clues    []risk.Clue
	phishing bool
	weight   float64
	fold     int
}

// makeExamples turns the rows into examples, and makes up the honest URLs that
// the data lacks. Without them the model learns that a bare home page, a login
// path, a free platform or a cheap suffix is enough to mean phishing.
func makeExamples(model risk.Model, rows *urldata.Data) []example {
	// Hiding popularity makes a popular site a lesson about all sites.
	obscure := model
	obscure.Popular = strings.Repeat("\x00", risk.PopularBytes)
	random := rand.New(rand.NewPCG(1, 1))
	old, recent := urldata.Partition(rows.Phishing, func(r urldata.Row) bool { return r.Date < "2024" })
	homes := urldata.Homes(rows.Benign)
	popularPages, _ := urldata.Partition(rows.Benign, func(r urldata.Row) bool { return model.IsPopular(r.Site) })

	return slices.Concat(
		phishing(model, recent, 1),
		phishing(model, old, 0.6),
		gather(model, rows.Benign, 1),
		gather(model, rows.Pages, 1),
		gather(model, homes, 0.1),
		madeUp(obscure, sections(rows.Benign), 0.3),
		madeUp(obscure, popularPages, 0.6),
		madeUp(obscure, withStockPages(homes, random), 0.03),
		madeUp(obscure, withFiles(homes, random), 0.1),
		madeUp(obscure, withWorkspaces(homes, random), 0.005),
		gather(obscure, withNamesakes(homes, random), 0.01),
		madeUp(obscure, rows.TopSites, 0.03),
		madeUp(obscure, rows.Pages, 1),
		madeUp(obscure, withPathsOf(rows.Pages, homes, random), 0.5),
		madeUp(obscure, moved(rows.Benign, honestPlatforms, random), 0.1),
		madeUp(obscure, moved(rows.Benign, cheapSuffixes, random), 0.06),
	)
}

// gather makes an honest example of each row.
func gather(model risk.Model, rows []urldata.Row, weight float64) []example {
	var examples []example
	var evidence risk.Evidence
	for _, r := range rows {
		if risk.IsLocal(r.Host) {
			continue
		}
		model.Gather(&evidence, &r.Target)
		clues := slices.Clone(evidence.Clues)
		for i := range clues {
			clues[i].Slots = slices.Clone(clues[i].Slots)
		}
		examples = append(examples, example{clues: clues, weight: weight, fold: foldOf(r.Site)})
	}
	return examples
}

// phishing makes little of a page on a popular site, such as a shared file: its
// URL looks like all the honest ones there.
func phishing(model risk.Model, rows []urldata.Row, weight float64) []example {
	examples := gather(model, rows, weight)
	for i := range examples {
		e := &examples[i]
		if e.phishing = true; e.shows("popular_site") {
			e.weight /= 10
		}
	}
	return examples
}

// madeUp leaves out brands' own sites. Obscure or moved, they would teach that
// a stranger's use of a brand is honest.
func madeUp(model risk.Model, rows []urldata.Row, weight float64) []example {
	return slices.DeleteFunc(gather(model, rows, weight), func(e example) bool {
		return e.shows("brand_in_name") || e.shows("brand_in_subdomain")
	})
}

func (e *example) shows(signal string) bool {
	return slices.ContainsFunc(e.clues, func(c risk.Clue) bool { return c.Name == signal })
}
