package risk

import "strings"

// findHomographs looks for a name in which letters of other alphabets, or
// letters with small marks, pass for plain Latin ones.
func (e *Evidence) findHomographs(m Model, h *host, unicodeHost string) {
	if unicodeHost == "" {
		return
	}
	for label := range strings.SplitSeq(unicodeHost, ".") {
		if mixesScripts(label) {
			e.note(mixedScripts, label)
			break
		}
	}
	seen := strings.Map(latinTwin, unicodeHost)
	for label := range strings.SplitSeq(seen, ".") {
		if brand := findWord(&brands, label); brand != "" && !strings.Contains(unicodeHost, brand) && (brand == label || isDistinct(brand)) {
			e.note(homograph, brand)
			return
		}
	}
	// Accents are how many sites spell their own name, so only another alphabet
	// is held against the twin of a site that is merely popular.
	labels := strings.Count(h.suffix, ".") + 2
	site := lastLabels(seen, labels)
	name, _, _ := strings.Cut(lastLabels(unicodeHost, labels), ".")
	if !strings.ContainsFunc(name, resemblesLatin) {
		return
	}
	if listed(knownSites, site) || m.IsPopular(site) || strings.Trim(name, perfectTwins) == "" && suffixKind(h.suffix) != "country" {
		e.note(homograph, site)
	}
}

// perfectTwins are the Cyrillic letters that no reader can tell from Latin ones.
const perfectTwins = "аеорсухіјѕһӏԁԛԝ-"

// mixesScripts reports whether one word has letters both of Latin and of an
// alphabet that resembles it. Latin beside Chinese or Arabic is common and
// fools nobody, as is a Latin word hyphenated to a Russian one.
func mixesScripts(label string) bool {
	for word := range strings.SplitSeq(label, "-") {
		if strings.ContainsAny(word, "abcdefghijklmnopqrstuvwxyz") && strings.ContainsFunc(word, resemblesLatin) {
			return true
		}
	}
	return false
}

// resemblesLatin reports whether r is Greek, Cyrillic, Armenian or Cherokee.
func resemblesLatin(r rune) bool {
	return 0x0370 <= r && r <= 0x058f || 0x13a0 <= r && r <= 0x13ff
}

// twins lists, from a to z, the characters that pass for each letter.
var twins = [26]string{
	"аαɑàáâãäåāăąạảǎȧḁ", "ьвβƅɓḃḅḇ", "сϲçćĉċčᴄƈ", "ԁɗďđḋḍḏ", "еєεёèéêëēĕėęěẹẻẽҽ", "ƒḟ", "ɡցĝğġģǥǧḡ",
	"һհĥħḣḥḧ", "іїιıɩɪìíîïĩīĭįịỉ", "јϳĵɉ", "кκķḳḵƙ", "ӏǀĺļľłḷḻɫ", "мḿṁṃ", "ոпηñńņňṅṇ",
	"оοσօᴏòóôõöøōŏőọỏơȯ", "рρṕṗƿ", "ԛզ", "гŕŗřṙṛɾ", "ѕꜱśŝşšșṡṣ", "тτţťŧțṫṭ", "υսùúûüũūŭůűųụủ",
	"νѵᴠṽṿ", "ԝѡωᴡŵẁẃẅẇẉ", "хχẋẍ", "уүγýÿŷỳỵ", "ᴢźżžẓ",
}

// latinTwin returns the plain letter that r passes for, or else r.
func latinTwin(r rune) rune {
	if r < 0x80 {
		return r
	}
	for i, characters := range &twins {
		if strings.ContainsRune(characters, r) {
			return 'a' + rune(i)
		}
	}
	return r
}
