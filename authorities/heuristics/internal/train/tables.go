package main

import (
	"math"
	"slices"
	"strings"

	"github.com/belay/belay/authorities/heuristics/internal/risk"
	"github.com/belay/belay/internal/urldata"
)

// popularFilter leaves out tenants, for whom popularity never vouches.
func popularFilter(top []urldata.Row) string {
	filter := make([]byte, risk.PopularBytes)
	for _, r := range top {
		if r.IsTenant() {
			continue
		}
		for _, bit := range risk.PopularBits(r.Site) {
			filter[bit/8] |= 1 << (bit % 8)
		}
	}
	return string(filter)
}

// oftenLinked returns a row for each site whose own host has several honest
// pages in the data. The top sites miss much that programmers read.
func oftenLinked(rows *urldata.Data) []urldata.Row {
	const several = 2
	pages := map[string]int{}
	for _, r := range rows.Phishing {
		pages[r.Site] = math.MinInt
	}
	var often []urldata.Row
	for _, r := range rows.Benign {
		if strings.TrimPrefix(r.Host, "www.") != r.Site {
			continue
		}
		if pages[r.Site]++; pages[r.Site] == several {
			often = append(often, r)
		}
	}
	return often
}

// letterTable makes [risk.Model.Letters].
func letterTable(rows *urldata.Data) string {
	table := make([]byte, risk.LetterBytes)
	triples, pairs := make([]float64, risk.Triples), make([]float64, risk.Triples/risk.Symbols)
	for run, count := range countRuns(rows) {
		triples[run%risk.Triples] += count
		pairs[run%risk.Triples/risk.Symbols] += count
		if count >= 4 { // fewer, and a site would vouch for its own name
			table[risk.Triples+run/8] |= 1 << (run % 8)
		}
	}
	for triple, count := range triples {
		chance := (count + 0.5) / (pairs[triple/risk.Symbols] + 0.5*risk.Symbols)
		table[triple] = byte(-4 * math.Log2(chance))
	}
	return string(table)
}

// countRuns counts each run of letters once for each honest name or word that has it.
func countRuns(rows *urldata.Data) []float64 {
	words := map[string]bool{}
	for _, r := range slices.Concat(rows.TopSites, rows.Benign) {
		name, _, _ := strings.Cut(r.Site, ".")
		words[name] = true
		for word := range strings.FieldsFuncSeq(strings.ToLower(r.Path), func(c rune) bool { return strings.ContainsRune("/-_.", c) }) {
			if len(word) <= longestWord && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
				words[word] = true
			}
		}
	}
	counts := make([]float64, risk.Runs)
	for word := range words {
		run := uint32(0)
		for _, c := range []byte(word + ".") {
			if run = risk.NextRun(run, c); run != 0 {
				counts[run]++
			}
		}
	}
	return counts
}

// Longer runs of letters in a path are mostly ids.
const longestWord = 13
