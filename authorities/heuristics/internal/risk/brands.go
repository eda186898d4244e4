package risk

import "strings"

// findBrandsInHost is for a host that is not established, and so is not the
// brand's own.
func (e *Evidence) findBrandsInHost(m Model, h *host, path string) {
	chosen := strings.TrimSuffix(h.full, h.suffix)
	lure := findWord(&lures, chosen)
	if lure != "" {
		where := "within"
		if lure == h.subdomain {
			where = "as the subdomain" // as honest sites have it: login.acme.com
		}
		e.note(lureWord, lure, lure, h.kind, where)
	}
	e.findBrandInName(h)
	if brand := imitatedBrand(chosen); brand != "" {
		e.note(lookalike, brand)
	}
	if h.subdomain != "" {
		e.findBrandInSubdomain(h, path)
		e.findPopularInSubdomain(m, h)
	}
}

func (e *Evidence) findBrandInName(h *host) {
	brand := findBrand(h.name)
	if meant := misspeltBrand(h.name); meant != "" && brand != h.name && h.standing == ordinary {
		e.note(misspelling, meant)
	}
	switch brand {
	case "":
		if near := nearBrand(h.name); near != "" && !listed(lentBrands, near) {
			e.note(brandInName, near, "misspelt", "misspelt on "+h.kind)
		}
	case h.name:
		e.note(brandInName, brand, "alone on "+h.kind)
	default:
		if !listed(lentBrands, brand) {
			e.note(brandInName, brand, brand, h.kind, commonness(brand))
		}
		if findWord(&baits, h.name) != "" {
			e.note(brandBait, brand)
		}
	}
}

func (e *Evidence) findBrandInSubdomain(h *host, path string) {
	brand := findBrand(h.subdomain)
	if brand == "" || brand == h.name {
		return
	}
	if beginsDomain(h, brand) {
		e.note(borrowedHost, brand)
	}
	// Companies do call their own servers github.acme.com and okta.acme.com.
	if listed(lentBrands, brand) || brand == h.subdomain && (brand == "outlook" || brand == "zoom" || brand == "office") {
		return
	}
	e.note(brandInSubdomain, brand, brand, h.kind)
	if isDistinct(brand) && findWord(&baits, h.full+strings.ToLower(plainPath(path))) != "" {
		e.note(brandBait, brand)
	}
}

// findPopularInSubdomain finds nytimes.com.evil.net, though nytimes is not among
// the brands. Tenants are left out, because buckets are named for their owners' domains.
func (e *Evidence) findPopularInSubdomain(m Model, h *host) {
	borrowed := lastLabels(h.subdomain, 2)
	name, ending := cutLast(borrowed, '.')
	if h.standing == ordinary && h.kind != "vetted" && len(name) > 4 && name != h.name && listed(commonEndings, ending) &&
		findBrand(name) == "" && m.IsPopular(borrowed) {
		e.note(borrowedPopular, borrowed)
	}
}

func (e *Evidence) findBrandInPath(h *host, path string) {
	for segment := range strings.SplitSeq(path, "/") {
		if strings.Count(segment, "-") > 2 {
			continue // a headline
		}
		if brand := findBrand(segment); brand != "" && !listed(lentBrands, brand) && !strings.Contains(h.full, brand) {
			e.note(brandInPath, brand, brand, h.kind)
			if strings.HasSuffix(segment, brand+".com") && findWord(&baits, path) != "" {
				e.note(brandBait, brand)
			}
			return
		}
	}
}

// findBrand returns the first brand in s. An everyday word counts only on its
// own: there is no apple in pineapple.
func findBrand(s string) string {
	for s != "" {
		brand := findWord(&brands, s)
		if brand == "" {
			break
		}
		before, after, _ := strings.Cut(s, brand)
		if isDistinct(brand) || (before == "" || !isLetter(before[len(before)-1])) && (after == "" || !isLetter(after[0])) {
			return brand
		}
		s = after
	}
	return ""
}

// beginsDomain reports whether the host goes on after the brand as the brand's
// own domain would: paypal.com.evil.net, or usps.com-track.top.
func beginsDomain(h *host, brand string) bool {
	if suffixKind(h.suffix) == "vetted" {
		return false // a library's proxy
	}
	_, after, _ := strings.Cut(h.full, brand)
	for _, ending := range []string{".com", ".org", ".net", ".gov", ".co.uk", ".co.jp", ".io"} {
		if rest, ok := strings.CutPrefix(after, ending); ok && rest != "" && !isLetter(rest[0]) {
			return true
		}
	}
	return false
}

// A wordList holds lower-case words, sorted, by their first letter, so that a search
// tries only a few at each place.
type wordList ['z' + 1][]string

func (l *wordList) startingLike(s string) []string {
	if s == "" || !isLetter(s[0]) {
		return nil
	}
	return l[s[0]]
}

// findWord returns the first word of the list that s contains, the longest if
// several begin alike. A short word counts only on its own: "ups" is not in "groups".
func findWord(list *wordList, s string) (found string) {
	for i := range len(s) - 2 {
		second := s[i+1]
		for _, word := range list.startingLike(s[i:]) {
			if word[1] > second {
				break
			}
			end := i + len(word)
			if word[1] != second || word[2] != s[i+2] || end > len(s) || s[i:end] != word {
				continue
			}
			alone := (i == 0 || !isLetter(s[i-1])) && (end == len(s) || !isLetter(s[end]))
			if alone || len(word) > 4 {
				found = word
			}
		}
		if found != "" {
			break
		}
	}
	return found
}

// isDistinct reports whether a brand is unlikely to turn up by chance.
func isDistinct(brand string) bool { return len(brand) > 3 && !listed(everydayBrands, brand) }

func commonness(brand string) string {
	if isDistinct(brand) {
		return "distinct"
	}
	return "everyday"
}

// misspeltBrand returns the famous brand that name is one slip away from.
func misspeltBrand(name string) string {
	for _, brand := range typoTargets {
		if name != "" && name[0] == brand[0] && oneSlipApart(name, brand) {
			return brand
		}
	}
	return ""
}

// nearBrand returns a long brand that is part of name, but for one slip after
// its first two letters.
func nearBrand(name string) string {
	for i := range len(name) - 5 {
		rest := name[i:]
		for _, brand := range brands.startingLike(rest) {
			if len(brand) < 6 || brand[1] != rest[1] {
				continue
			}
			for n := len(brand) - 1; n <= min(len(brand)+1, len(rest)); n++ {
				if oneSlipApart(rest[:n], brand) && isDistinct(brand) {
					return brand
				}
			}
		}
	}
	return ""
}

// oneSlipApart reports whether one added, dropped or changed character, or one
// swap of neighbours, turns a into b.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return swapped || max(len(a), len(b)) == 1
}

// imitatedBrand returns the brand that a part of host spells with stand-ins,
// as paypa1 and rnicrosoft do.
func imitatedBrand(host string) string {
	for start := range len(host) {
		if start > 0 && host[start-1] != '.' && host[start-1] != '-' {
			continue
		}
		part := host[start:]
		plain, _ := standIn(part)
		for _, list := range [...][]string{brands.startingLike(part), brands.startingLike(plain)} {
			for _, brand := range list {
				if len(brand) >= 5 && looksLike(part, brand) && !strings.HasPrefix(part, brand) {
					return brand
				}
			}
		}
	}
	return ""
}

// looksLike reports whether s begins with a word that could be taken for brand.
func looksLike(s, brand string) bool {
	for i := range len(brand) {
		if s != "" && s[0] == brand[i] {
			s = s[1:]
			continue
		}
		letters, width := standIn(s)
		if strings.IndexByte(letters, brand[i]) < 0 {
			return false
		}
		s = s[width:]
	}
	return s == "" || !isLetter(s[0]) || len(brand) >= 8
}

// standIn returns the letters that the start of s can pass for, and its width.
func standIn(s string) (letters string, width int) {
	const from, to = "0134579ilq", "oleastglig"
	switch {
	case s == "":
		return "", 0
	case strings.HasPrefix(s, "rn"), strings.HasPrefix(s, "nn"):
		return "m", 2
	case strings.HasPrefix(s, "vv"):
		return "w", 2
	case strings.HasPrefix(s, "cl"):
		return "d", 2
	case s[0] == '1':
		return "li", 1
	}
	if i := strings.IndexByte(from, s[0]); i >= 0 {
		return to[i : i+1], 1
	}
	return "", 0
}
