package risk

import (
	"math"

	"github.com/belay/belay/sdk/abi"
)

// A Clue is a signal as one URL shows it.
type Clue struct {
	*Signal
	// Text is what the signal found: a part of the URL, or a brand.
	Text string
	// Weight is Scale times the sum of the weights in Slots, within the
	// signal's limits.
	Weight float64
	Scale  float64
	Slots  []uint32
}

// Evidence is all that one URL shows. Reusing it saves allocations.
type Evidence struct {
	Clues []Clue

	slots []uint32 // the features of all clues
	taken int      // how many of them belong to a finished clue
}

// Score weighs t, and leaves the clues that add up to the score in e.
func (m Model) Score(e *Evidence, t *abi.Target) float64 {
	score := m.scoreAlone(e, t)
	// A redirect is as bad as where it leads, but not every carried URL is one.
	const discount = 2
	worst, host := max(score, 0), ""
	for _, inner := range carriedURLs(t) {
		if s := m.scoreAlone(new(Evidence), &inner) - discount; s > worst {
			worst, host = s, inner.Host
		}
	}
	if host == "" {
		return score
	}
	e.Clues = append(e.Clues, Clue{Signal: hiddenURL, Text: host, Weight: worst - score})
	return worst
}

func (m Model) scoreAlone(e *Evidence, t *abi.Target) (score float64) {
	m.Gather(e, t)
	for i := range e.Clues {
		clue := &e.Clues[i]
		sum := 0
		for _, slot := range clue.Slots {
			sum += int(int8(m.Weights[slot]))
		}
		clue.Weight = max(clue.Floor, float64(sum)*WeightUnit*clue.Scale)
		score += clue.Weight
	}
	for i := range e.Clues {
		if clue := &e.Clues[i]; clue.Decides > 0 && score < clue.Decides {
			clue.Weight += clue.Decides - score
			score = clue.Decides
		}
	}
	return score
}

// Gather replaces e with the clues of t, not yet weighed. The first is the
// baseline, which every URL has.
//
// It never looks at the scheme, a leading www, a final slash or the values in
// the query. They tell the training files apart, but not sites.
func (m Model) Gather(e *Evidence, t *abi.Target) {
	e.Clues, e.slots, e.taken = e.Clues[:0], e.slots[:0], 0
	e.note(baseline, "")
	h := m.dissect(t)
	h.kind = h.kindOf()
	h.place = seed.text(h.kind)
	e.weighStanding(&h)
	if h.hasOwnName() {
		e.weighName(&h, m.Letters)
		e.findBrandsInHost(m, &h, t.Path)
		e.findHomographs(m, &h, t.UnicodeHost)
	}
	if h.hasOwnName() || h.standing == visited {
		e.weighSubdomain(&h, m.Letters)
	}
	if !h.established() { // on which any path is ordinary
		e.weighPath(&h, t.Path, m.Letters)
		e.weighQuery(&h, t.Query)
	}
	e.findTricks(&h, t)
}

// add adds a feature to the clue in the making.
func (e *Evidence) add(feature hash) { e.slots = append(e.slots, feature.below(Slots)) }

// finish makes a clue of the features added since the last one.
func (e *Evidence) finish(s *Signal, text string, scale float64) {
	e.Clues = append(e.Clues, Clue{Signal: s, Text: text, Scale: scale, Slots: e.slots[e.taken:]})
	e.taken = len(e.slots)
}

// finishText is finish for features that grow in number with the text. It
// scales them so that length alone says little.
func (e *Evidence) finishText(s *Signal, text string) {
	e.finish(s, text, 3/math.Sqrt(float64(len(e.slots)-e.taken+4)))
}

// note adds a clue that weighs what its signal does, plus a little for each of
// the circumstances. Its scale lets it learn faster than text does.
func (e *Evidence) note(s *Signal, text string, circumstances ...string) {
	feature := seed.text(s.Name)
	e.add(feature)
	for _, c := range circumstances {
		e.add(feature.text(c))
	}
	e.finish(s, text, 1.5)
}
