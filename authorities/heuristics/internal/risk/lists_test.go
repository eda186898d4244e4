package risk

import (
	"slices"
	"testing"
)

func TestListsAreSorted(t *testing.T) {
	for _, list := range [][]string{
		everydayBrands, lentBrands, programExtensions, documentExtensions, commonEndings, countryLevels,
		platforms, commonsHosts, shorteners, knownSites,
	} {
		if !slices.IsSorted(list) {
			t.Errorf("the list that begins with %s is not sorted", list[0])
		}
	}
}

func TestEveryWordCanBeFound(t *testing.T) {
	for _, list := range []*wordList{&brands, &lures, &baits} {
		for _, word := range slices.Concat(list[:]...) {
			if got := findWord(list, "x-"+word+"-y"); got != word {
				t.Errorf("looking for %s found %q", word, got)
			}
		}
	}
	for _, word := range slices.Concat(everydayBrands, lentBrands, typoTargets) {
		if findWord(&brands, word) != word {
			t.Errorf("%s is not among the brands", word)
		}
	}
}

func TestTablesFitTheCode(t *testing.T) {
	if m := Trained(); len(m.Weights) != Slots || len(m.Popular) != PopularBytes || len(m.Letters) != LetterBytes {
		t.Error("the tables are stale: run the trainer")
	}
}
