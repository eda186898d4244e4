// Package risk scores how much the text of a URL looks like phishing.
//
// A score is a sum of weights, one for each [Clue], so every score explains
// itself. It is in natural log-odds, shifted so that zero is where the default
// sensitivity begins to flag.
package risk

import _ "embed" // for the trained tables

// The sizes of a model's tables, in bytes.
const (
	Slots        = 1 << 19
	PopularBytes = 176 << 10
	LetterBytes  = Triples + Runs/8 + 1
)

// WeightUnit is the weight that a 1 in [Model.Weights] stands for.
const WeightUnit = 1.0 / 16

// A Model is what the trainer makes. Its tables are strings, which a module
// uses where they lie, with no work at start-up.
type Model struct {
	// Weights holds a signed byte for each slot. Features are hashed to slots.
	Weights string
	// Popular is a Bloom filter of well-known sites. See [PopularBits].
	Popular string
	// Letters describes honest names. It has the cost of the last symbol of each
	// triple, in quarters of a bit, then a bit for each run of four that is in use.
	Letters string
}

var (
	//go:embed weights.bin
	weights string
	//go:embed popular.bin
	popular string
	//go:embed letters.bin
	letters string
)

// Trained returns the model that is built in.
func Trained() Model { return Model{Weights: weights, Popular: popular, Letters: letters} }

// PopularBits returns the bits of [Model.Popular] that stand for site.
func PopularBits(site string) (bits [8]uint32) {
	h := seed.text(site)
	for i := range bits {
		h = h.number(i)
		bits[i] = h.below(PopularBytes * 8)
	}
	return bits
}

// IsPopular reports whether site is in the filter of well-known sites.
func (m Model) IsPopular(site string) bool {
	for _, bit := range PopularBits(site) {
		if m.Popular[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// A hash names a feature. It is built up from the feature's parts.
type hash uint64

const (
	seed  hash = 0xcbf29ce484222325
	mixer hash = 0x9e3779b97f4a7c15
)

func (h hash) text(s string) hash {
	for i := range len(s) {
		h = (h ^ hash(s[i])) * mixer
	}
	return h.number(len(s))
}

func (h hash) number(n int) hash { return (h ^ h>>29 + hash(n) + 1) * mixer }

func (h hash) and(other hash) hash { return (h ^ h>>29 + other ^ other>>31) * mixer }

// below uses the upper half, where multiplying has mixed best.
func (h hash) below(n uint32) uint32 { return uint32(h>>32) % n }
