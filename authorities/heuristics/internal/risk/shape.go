package risk

// Words are spelt in 27 symbols: a to z, and zero for a word's edge. A run of
// symbols is a number in that base.
const (
	Symbols = 27
	Triples = Symbols * Symbols * Symbols
	Runs    = Triples * Symbols // of four
)

// NextRun returns the last four symbols once c follows run. It is zero between words.
func NextRun(run uint32, c byte) uint32 {
	if isLetter(c) {
		if run%Symbols == 0 {
			run = 0
		}
		return run%Triples*Symbols + uint32(c-'a') + 1
	}
	if run%Symbols == 0 {
		return 0
	}
	return run % Triples * Symbols
}

// A shape describes lower-case text by a few small numbers.
type shape struct {
	length, digits, hyphens int
	// switches counts the changes between letters and digits.
	switches int
	// cost and worst are the mean and the largest surprise of a letter, going
	// by honest names. strange counts the runs of four that they never have.
	cost, worst, strange int
}

func shapeOf(s, letters string) shape {
	sh := shape{length: len(s)}
	run, runs, previous := uint32(0), 0, byte(0)
	for i := range len(s) + 1 {
		c := byteAt(s, i)
		if isDigit(c) {
			sh.digits++
		} else if c == '-' {
			sh.hyphens++
		}
		if isDigit(c) && isLetter(previous) || isLetter(c) && isDigit(previous) {
			sh.switches++
		}
		if previous, run = c, NextRun(run, c); run != 0 {
			cost := int(letters[run%Triples])
			runs, sh.cost, sh.worst = runs+1, sh.cost+cost, max(sh.worst, cost)
			sh.strange += int(^letters[Triples+run/8] >> (run % 8) & 1)
		}
	}
	sh.cost /= max(runs, 1)
	return sh
}

func (e *Evidence) addShape(kind hash, s shape) {
	length := min(s.length/3, 12)
	for i, value := range [...]int{
		length, min(s.digits, 8), min(s.hyphens, 5), min(s.switches, 5),
		s.cost / 2, s.worst / 6, min(s.strange, 10), s.cost/4*8 + length/2, min(s.strange, 6)*8 + length/2,
	} {
		e.add(kind.number(i).number(value))
	}
}

// outline hashes the pattern of s: its runs of letters, capitals and digits,
// each with its rough length, and the marks between them.
func outline(s string) hash {
	h, class, length := seed, byte(0), 0
	for i := range len(s) + 1 {
		if next := classOf(byteAt(s, i)); next != class {
			h, class, length = h.number(int(class)<<8|int(roughly[min(length, len(roughly)-1)])), next, 0
		}
		length++
	}
	return h
}

// roughly sorts lengths into bands that double.
const roughly = "011223333444444445555555555555555"

func classOf(c byte) byte {
	switch {
	case isLetter(c):
		return 'a'
	case isDigit(c):
		return '0'
	case c-'A' < 26:
		return 'A'
	}
	return c
}

// byteAt returns zero just past the end, so that a loop can close its last word.
func byteAt(s string, i int) byte {
	if i < len(s) {
		return s[i]
	}
	return 0
}

func isLetter(c byte) bool { return c-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
