package weburl

import "strings"

// isToken tells what a machine issued from words and numbers. It is for where a
// secret is expected, and so asks for much less than [looksRandom].
func isToken(text string) bool {
	if isUUID(text) {
		return true
	}
	if len(text) < minShortToken || strings.Contains(text, "@") {
		return false
	}
	odd := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return separatesWords(r) || r == '_' || r == '-' || r == '.' }) {
		if len(run) >= 4 && !isWords(run) {
			odd += len(run)
		}
	}
	return odd >= minShortToken || looksRandom(text)
}

// isWords reports whether a run of letters and digits is a number, or words in
// any case with a small number at most at one end.
func isWords(run string) bool {
	letters := strings.TrimRight(run, "0123456789")
	if letters == run {
		letters = strings.TrimLeft(run, "0123456789")
	}
	if letters == "" && len(run) < minRandom {
		return true
	}
	if len(run) >= minRandom || strings.ContainsAny(letters, "0123456789") || len(run)-len(letters) > 4 && len(run) >= 12 {
		return false
	}
	words := 0
	for rest := letters; rest != ""; words++ {
		var word string
		if rest, word = cutLastWord(rest); !isWord(word) {
			return false
		}
	}
	return words <= 2 || len(letters) > 3*words
}

// isWord reports whether letters could be spoken, or are few enough to be initials.
func isWord(letters string) bool {
	consonants, vowels := 0, 0
	for i := range len(letters) {
		if consonants++; strings.IndexByte("aeiouyAEIOUY", letters[i]) >= 0 {
			consonants, vowels = 0, vowels+1
		}
		if consonants == 5 {
			return false
		}
	}
	initials := len(letters) <= 4 && (isUpper(letters[len(letters)-1]) || isLower(letters[0]))
	return initials || len(letters) < minCredential && 5*vowels >= len(letters)
}

func isUUID(text string) bool {
	return len(text) == 36 && text[8] == '-' && text[23] == '-' && strings.Trim(text, "0123456789abcdefABCDEF-") == ""
}
