// Command train makes the tables of the heuristics authority. From the root of
// the repository:
//
//	go run ./authorities/heuristics/internal/train
//
// The same data gives the same tables.
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/belay/belay/authorities/heuristics/internal/risk"
	"github.com/belay/belay/internal/urldata"
)

func main() {
	dir := flag.String("data", urldata.Dir, "`folder` of the training data")
	out := flag.String("out", "authorities/heuristics/internal/risk", "`folder` to write the tables to")
	flag.Parse()
	log.SetFlags(0)

	data, err := urldata.Load(*dir)
	if err != nil {
		log.Fatal(err)
	}
	model := train(data)
	for name, table := range map[string]string{"weights.bin": model.Weights, "popular.bin": model.Popular, "letters.bin": model.Letters} {
		if err := os.WriteFile(filepath.Join(*out, name), []byte(table), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// folds is how many models are trained, each without a share of the sites.
const folds = 4

// train averages the folds' models. Each one's scores for the sites that it
// did not see set the threshold, so the test rows play no part in it.
func train(data *urldata.Data) risk.Model {
	rows, _ := data.Split()
	model := risk.Model{Popular: popularFilter(data.TopSites), Letters: letterTable(rows)}
	examples := makeExamples(model, rows)

	average := make(weights, risk.Slots)
	unseen := scores{}
	for fold := range folds {
		w := fit(examples, fold)
		for slot := range w {
			average[slot] += w[slot] / folds
		}
		model.Weights = w.table()
		unseen.add(model, rows, fold)
	}
	average[baselineSlot(model)] -= float32(unseen.threshold())
	model.Weights = average.table()
	// Only now, or training would have had no obscure honest site to learn from.
	model.Popular = popularFilter(slices.Concat(data.TopSites, oftenLinked(rows)))
	return model
}
