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

	return slices.Concat(
		phishing(model, recent, 1),
		phishing(model, old, 0.4),
		gather(model, rows.Benign, 1),
		gather(model, rows.Pages, 1),
		gather(model, homes, 0.1),
		gather(model, sections(rows.Benign), 0.3),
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

// withPathsOf gives each host the path and query of one of the pages. The two
// are in the same fold, so that no fold is validated on a path that it learnt.
func withPathsOf(pages, hosts []urldata.Row, random *rand.Rand) []urldata.Row {
	var rows []urldata.Row
	for _, r := range hosts {
		page := pages[random.IntN(len(pages))]
		if foldOf(page.Site) == foldOf(r.Site) {
			r.Path, r.Query = page.Path, page.Query
			rows = append(rows, r)
		}
	}
	return rows
}

// honestPlatforms is where projects keep their documentation and demos.
var honestPlatforms = []string{
	"vercel.app", "vercel.app", "vercel.app", "pages.dev", "pages.dev", "netlify.app", "netlify.app", "github.io", "gitbook.io",
	"web.app", "workers.dev", "herokuapp.com", "onrender.com", "fly.dev", "azurewebsites.net", "readthedocs.io",
	"s3.amazonaws.com", "cloudfront.net",
}

var cheapSuffixes = []string{
	"xyz", "xyz", "top", "cc", "shop", "site", "online", "info", "cn", "ru", "com.br", "com.au", "in", "live", "link",
	"pro", "cloud", "life", "wiki", "store", "club", "my.id", "work", "fun", "world",
}

var purposes = []string{"-docs", "-docs", "-demo", "-example", "-blog", "-playground", "-data"}

// moved puts one page of each honest site under one of the suffixes. A
// repository on GitHub gives its name to a site, as projects do.
func moved(benign []urldata.Row, suffixes []string, random *rand.Rand) []urldata.Row {
	var rows []urldata.Row
	seen := map[string]bool{}
	for _, r := range benign {
		name, _, _ := strings.Cut(r.Site, ".")
		if segments := strings.Split(r.Path, "/"); r.Host == "github.com" && len(segments) > 2 {
			name, r = strings.ToLower(strings.NewReplacer(".", "-", "_", "-").Replace(segments[2])), r.Home()
		}
		if name == "" || seen[name] {
			continue
		}
		seen[name] = true
		if random.IntN(2) == 0 {
			r = r.Home()
		}
		if random.IntN(4) == 0 {
			name += purposes[random.IntN(len(purposes))]
		}
		r.Site = name + "." + suffixes[random.IntN(len(suffixes))]
		r.Host, r.UnicodeHost = r.Site, ""
		rows = append(rows, r)
	}
	return rows
}

// sections cuts paths down to their first segment. The data's honest pages are
// mostly articles, and a short path would otherwise look like phishing.
func sections(benign []urldata.Row) []urldata.Row {
	var rows []urldata.Row
	seen := map[string]bool{}
	for _, r := range benign {
		first, rest, _ := strings.Cut(r.Path[1:], "/")
		if rest != "" && !seen[r.Host+first] {
			seen[r.Host+first] = true
			r.Path, r.Query = "/"+first, ""
			rows = append(rows, r)
		}
	}
	return rows
}
