package urldata

import (
	"crypto/sha256"
	"slices"
)

// firstTestDate begins the last three months of the phishing data.
const firstTestDate = "2025-10"

// testSources are the benign sources that training never sees.
var testSources = []string{"expertqa", "recipe-scrapers", "public-apis", "awesome-go", "awesome-public-datasets", "webvoyager"}

// Split divides the data for the heuristics. No site is on both sides: a row
// that would be a test row is dropped if training has its site. Only the top
// sites yield to the test rows, because they would take most of them away.
func (d *Data) Split() (train, test *Data) {
	train, test = &Data{}, &Data{}
	train.Phishing, test.Phishing = Partition(d.Phishing, func(r Row) bool { return r.Date < firstTestDate })
	test.Benign, train.Benign = Partition(d.Benign, func(r Row) bool { return slices.Contains(testSources, r.Source) })
	train.Pages, test.Pages = Partition(d.Pages, Row.Studied)

	trained := sitesOf(train.Phishing, train.Benign, train.Pages)
	for _, rows := range []*[]Row{&test.Phishing, &test.Benign, &test.Pages} {
		_, *rows = Partition(*rows, func(r Row) bool { return trained[r.Site] })
	}
	tested := sitesOf(test.Phishing, test.Benign, test.Pages)
	_, train.TopSites = Partition(d.TopSites, func(r Row) bool { return tested[r.Site] })
	return train, test
}

// Studied reports whether r's site is in the half from which the page type
// rules were written.
func (r Row) Studied() bool { return sha256.Sum256([]byte(r.Site))[0]%2 == 0 }

// Partition returns the rows that pass the test, and the rest.
func Partition(rows []Row, test func(Row) bool) (pass, rest []Row) {
	for _, r := range rows {
		if test(r) {
			pass = append(pass, r)
		} else {
			rest = append(rest, r)
		}
	}
	return pass, rest
}

func sitesOf(lists ...[]Row) map[string]bool {
	sites := map[string]bool{}
	for _, rows := range lists {
		for _, r := range rows {
			sites[r.Site] = true
		}
	}
	return sites
}
