package main

import (
	"math"
	"math/rand/v2"

	"github.com/belay/belay/authorities/heuristics/internal/risk"
)

const (
	epochs       = 7
	learningRate = 0.08
	// damping keeps AdaGrad from leaping at a feature that it has seen once.
	damping = 0.05
	// decay pulls a weight towards zero each time that it is used.
	decay = 0.001
)

// dropout is how often a clue is hidden, so that the others learn to do without
// it. Names matter most: the next campaign will have new ones.
func dropout(clue *risk.Clue) float64 {
	switch clue.Name {
	case "site_name":
		return 0.25
	case "baseline", "suffix", "shared_hosting", "popular_site":
		return 0
	}
	return 0.1
}

// weights has one for each slot.
type weights []float32

// fit is logistic regression by AdaGrad, on the examples outside one fold.
func fit(examples []example, heldOut int) weights {
	w, squares := make(weights, risk.Slots), make([]float32, risk.Slots)
	random := rand.New(rand.NewPCG(1, uint64(heldOut)))
	for range epochs {
		for _, i := range random.Perm(len(examples)) {
			if examples[i].fold != heldOut {
				w.learn(&examples[i], squares, random)
			}
		}
	}
	return w
}

func (w weights) learn(e *example, squares []float32, random *rand.Rand) {
	score := 0.0
	active := make([]*risk.Clue, 0, 32)
	for i := range e.clues {
		clue := &e.clues[i]
		if random.Float64() < dropout(clue) {
			continue
		}
		weight := w.sum(clue)
		score += max(weight, clue.Floor)
		// A clue at its floor can rise, but gains nothing by sinking.
		if e.phishing || weight > clue.Floor {
			active = append(active, clue)
		}
	}
	miss := 1 / (1 + math.Exp(-score))
	if e.phishing {
		miss--
	}
	for _, clue := range active {
		gradient := float32(miss * e.weight * clue.Scale)
		for _, slot := range clue.Slots {
			squares[slot] += gradient * gradient
			step := learningRate / float32(math.Sqrt(float64(squares[slot])+damping))
			w[slot] -= step * (gradient + float32(decay*e.weight)*w[slot])
		}
	}
}

func (w weights) sum(clue *risk.Clue) float64 {
	var sum float32
	for _, slot := range clue.Slots {
		sum += w[slot]
	}
	return float64(sum) * clue.Scale
}

// table rounds the weights to a signed byte each.
func (w weights) table() string {
	table := make([]byte, len(w))
	for slot, weight := range w {
		units := math.Round(float64(weight) / risk.WeightUnit)
		table[slot] = byte(int8(min(max(units, math.MinInt8), math.MaxInt8)))
	}
	return string(table)
}
