package risk

import "strings"

// Only this much of a path or query is weighed, which bounds a check's cost.
const maxText = 64

// The kinds of feature. Each begins the hashes of its own.
const (
	hostGram hash = (iota + 1) << 56
	hostWord
	nameGram
	nameForm
	subdomainForm
	subdomainLabel
	pathGram
	pathWord
	pathSegment
	pathForm
	pathEnding
	queryKey
)

func (e *Evidence) weighName(h *host, letters string) {
	// Punycode is noise to the eye, and would pass for a random name.
	if strings.HasPrefix(h.name, "xn--") {
		return
	}
	e.addGrams(hostGram, h.name, 4, 5)
	e.addGrams(nameGram.text(string(h.standing)), h.name, 2, 3)
	e.addWords(hostWord, hostWord.and(h.place), h.name)
	e.finishText(siteName, h.name)

	shape := shapeOf(h.name, letters)
	e.addShape(nameForm, shape)
	e.addShape(nameForm.and(h.place), shape)
	e.add(nameForm.and(h.place).and(outline(h.name)))
	if h.suffixCounts() {
		// Each suffix has its fashions: digits are common on .cn, and rare on .de.
		form := nameForm.text(h.suffix)
		e.add(form.number(0).number(shape.cost / 4))
		e.add(form.number(1).number(min(shape.digits, 3)))
		e.add(form.number(2).number(min(shape.length/4, 5)))
		e.add(form.number(3).number(min(len(h.subdomain), 1)))
	}
	e.finish(nameShape, h.name, 0.35)
}

func (e *Evidence) weighSubdomain(h *host, letters string) {
	if h.subdomain == "" || strings.Contains(h.subdomain, "xn--") {
		return
	}
	form := subdomainForm.text(string(h.standing))
	e.addGrams(hostGram, h.subdomain, 4, 5)
	e.addWords(hostWord, subdomainLabel, h.subdomain)
	e.add(form.and(outline(h.subdomain)))
	e.add(form.and(h.place).number(min(strings.Count(h.subdomain, "."), 4)))
	e.addShape(form, shapeOf(h.subdomain, letters))
	e.finishText(subdomainText, h.subdomain)
}

// plainPath returns the start of a path without its outer slashes. Each run of
// escapes is one %, or words in other scripts would pass for random text.
func plainPath(path string) string {
	if strings.IndexByte(path, '%') >= 0 {
		out := make([]byte, 0, maxText)
		for i := 0; i < len(path) && len(out) < maxText; i++ {
			if path[i] != '%' || i < 3 || path[i-3] != '%' {
				out = append(out, path[i])
			}
			if path[i] == '%' {
				i += 2
			}
		}
		path = string(out)
	}
	return strings.TrimSuffix(strings.TrimPrefix(path[:min(len(path), maxText)], "/"), "/")
}

func (e *Evidence) weighPath(h *host, whole, letters string) {
	path := plainPath(whole)
	if path == "" {
		return
	}
	lower := strings.ToLower(path)
	e.findBrandInPath(h, lower)
	e.addGrams(pathGram, lower, 3, 4)
	e.addWords(pathWord, pathWord.and(h.place), lower)
	depth := 0
	for segment, rest := "", path; rest != ""; depth++ {
		segment, rest, _ = strings.Cut(rest, "/")
		e.add(pathSegment.text(segment))
		e.add(pathSegment.and(outline(segment)))
	}
	_, last := cutLast(strings.TrimSuffix(whole, "/"), '/')
	ending := pathEnding
	if stem, extension := cutLast(last, '.'); stem != "" {
		ending = ending.text(extension[:min(len(extension), 5)])
	}
	e.add(ending.and(h.place))
	e.add(ending.number(min(depth, 7)))
	e.add(pathEnding.and(h.place).number(min(depth, 7)))
	shape := shapeOf(lower, letters)
	e.addShape(pathForm, shape)
	e.addShape(pathForm.and(h.place), shape)
	e.finishText(pathText, "")
}

func (e *Evidence) weighQuery(h *host, query string) {
	if query == "" {
		return
	}
	e.add(queryKey.and(h.place))
	for pair := range strings.SplitSeq(query[:min(len(query), maxText)], "&") {
		key, _, _ := strings.Cut(pair, "=")
		e.add(queryKey.text(key))
		e.add(queryKey.and(outline(key)))
	}
	e.finishText(queryText, "")
}

// addGrams adds the runs of two lengths in s, where the start and the end
// count as bytes, and all digits are alike.
func (e *Evidence) addGrams(kind hash, s string, short, long int) {
	shortMask, longMask := hash(1)<<(8*short)-1, hash(1)<<(8*long)-1
	window := hash('^')
	for i := range len(s) + 1 {
		c := byteAt(s, i)
		if isDigit(c) {
			c = '0'
		}
		window = window<<8 | hash(c)
		e.add((kind ^ window&shortMask) * mixer)
		e.add((kind ^ window&longMask ^ 1<<48) * mixer)
	}
}

// addWords adds each run of letters in s, as a feature of two kinds.
func (e *Evidence) addWords(kind, other hash, s string) {
	word := seed
	for i := range len(s) + 1 {
		if c := byteAt(s, i); isLetter(c) {
			word = (word ^ hash(c)) * mixer
		} else if word != seed {
			e.add(kind.and(word))
			e.add(other.and(word))
			word = seed
		}
	}
}
