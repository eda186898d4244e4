package links

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// proseLink reads a link that has no markup to say where it ends.
func (f *finder) proseLink(start int, bare bool) int {
	opener, _ := utf8.DecodeLastRuneInString(f.text[:start])
	end := start + linkLength(f.text[start:], opener)
	text := unescapeEntities(f.text[start:end])
	short, long := text, text
	if opener != '"' || !closesJSONString(f.text[end:]) {
		short, long = readings(text, opener)
	}
	link := Link{URL: f.parse(short), Bare: bare}
	if long != short {
		link.Longer = f.parse(long)
	}
	if link.URL != nil {
		f.add(link)
	}
	// The marks that were trimmed may end the sentence.
	return start + len(trimPunctuation(f.text[start:end], opener))
}

// readings returns the least and the most of text that may be the link.
func readings(text string, opener rune) (short, long string) {
	link := trimPunctuation(text, opener)
	if glued := gluedWord(link); glued > 0 {
		return trimPunctuation(link[:glued], opener), link
	}
	if owner := strings.TrimSuffix(strings.TrimSuffix(link, "'s"), "’s"); owner != link {
		return owner, link
	}
	if link != text && strings.Contains(link, "/wiki/") && strings.IndexByte(".!", text[len(link)]) >= 0 {
		return link, text[:len(link)+1] // a title such as Washington,_D.C.
	}
	return link, link
}

// linkLength returns how much of s can be one link. opener is the character
// before it.
func linkLength(s string, opener rune) int {
	depth, inQuery := 0, false
	for i, r := range s {
		switch r {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '?':
			inQuery = true
		}
		if depth < 0 || endsLink(r, s[i+1:], opener, inQuery) {
			return i
		}
	}
	return len(s)
}

func endsLink(r rune, after string, opener rune, inQuery bool) bool {
	switch r {
	case '<', '>', '"', '`', '\\':
		return true
	case '\'':
		return opener == '\''
	case '|': // a table's cell, or Slack's <link|label>
		return !inQuery || opener == '|' || opener == '<'
	case ',', ';':
		return !inQuery && schemeLength(after) > 0
	case '[': // a footnote, or the start of a Markdown link
		return !inQuery && !strings.Contains(after[:min(len(after), len("ffff:"))], ":")
	case '&':
		return strings.HasPrefix(after, "quot;") || strings.HasPrefix(after, "lt;") ||
			strings.HasPrefix(after, "gt;") || strings.HasPrefix(after, "nbsp;")
	case '–', '・', '·', '\u200c': // these occur within the titles of wiki pages
		return false
	case '’': // an apostrophe, unless it closes a quotation
		next, _ := utf8.DecodeRuneInString(after[utf8.RuneLen(r)-1:])
		return opener == '‘' || !unicode.Is(unicode.Latin, next)
	}
	if r < utf8.RuneSelf {
		return r <= ' ' || r == 0x7f
	}
	if isUnspaced(r) && schemeLength(after[utf8.RuneLen(r)-1:]) > 0 {
		return true
	}
	return !isWordRune(r)
}

func closesJSONString(s string) bool {
	rest, ok := strings.CutPrefix(s, `"`)
	rest = strings.TrimLeft(rest, " \r\n\t")
	return ok && rest != "" && strings.IndexByte(",}]", rest[0]) >= 0
}

// trimPunctuation drops the marks that belong to the sentence. A link may well
// end in _ or ~, so those go only where they close an emphasis.
func trimPunctuation(link string, opener rune) string {
	marks := ".,;:!?*'({"
	if opener == '_' || opener == '~' {
		marks += string(opener)
	}
	return strings.TrimRight(link, marks)
}

// gluedWord returns where a word of a script without spaces directly follows
// Latin letters or digits, as in https://example.com/docsを見て. It returns 0 if
// none does.
func gluedWord(link string) int {
	dot := strings.IndexByte(link, '.')
	for i, r := range link {
		if i > dot+1 && link[i-1] < utf8.RuneSelf && isUnspaced(r) && !strings.ContainsRune("=_-+#:.(", rune(link[i-1])) {
			return i
		}
	}
	return 0
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// isUnspaced reports whether r's script writes words, or their endings, right
// up against a link.
func isUnspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}
