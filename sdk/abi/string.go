package abi

import (
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// string consumes a string. One with no escapes costs no allocation.
func (s *scanner) string() string {
	if !s.take('"') {
		s.fail("expected a string")
		return ""
	}
	start := s.pos
	s.pos += plainPrefix(s.text[start:])
	if s.at('"') {
		s.pos++
		return s.text[start : s.pos-1]
	}
	return s.restOfString(start)
}

// restOfString takes over at a string's first byte that is not plain ASCII.
func (s *scanner) restOfString(start int) string {
	var out []byte // what comes before start, unescaped
	for ; !s.at('"'); s.pos += plainPrefix(s.text[s.pos:]) {
		switch r, size := utf8.DecodeRuneInString(s.text[s.pos:]); {
		case size > 1:
			s.pos += size
		case r == '\\':
			out = append(out, s.text[start:s.pos]...)
			s.pos++
			out = utf8.AppendRune(out, s.escape())
			start = s.pos
		case r == utf8.RuneError && size == 1:
			s.fail("invalid UTF-8")
		default:
			s.fail("unfinished string")
			return ""
		}
	}
	s.pos++
	if out == nil {
		return s.text[start : s.pos-1]
	}
	return string(append(out, s.text[start:s.pos-1]...))
}

// plainPrefix returns how many of text's first bytes are ASCII that needs no
// escape. Most of a message is such text, so it looks at eight bytes at a time.
func plainPrefix(text string) (n int) {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; len(text)-n >= 8; n += 8 {
		b := text[n : n+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// A subtraction sets the high bit of the first byte that is too small for it.
		control, quote, backslash := word-ones*' ', (word^ones*'"')-ones, (word^ones*'\\')-ones
		if found := (word | control | quote | backslash) & highBits; found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(text) && ' ' <= text[n] && text[n] < utf8.RuneSelf && text[n] != '"' && text[n] != '\\' {
		n++
	}
	return n
}

// The short escapes, and what each stands for.
const (
	escapeLetters = `"\/bfnrt`
	escapedBytes  = "\"\\/\b\f\n\r\t"
)

// escape consumes what follows a backslash. Half a surrogate pair is U+FFFD.
func (s *scanner) escape() rune {
	for i := range len(escapeLetters) {
		if s.skip(escapeLetters[i]) {
			return rune(escapedBytes[i])
		}
	}
	r, ok := codeUnit(s.text[s.pos-1:])
	if !ok {
		s.fail("invalid escape")
		return 0
	}
	s.pos += len("u0000")
	if !utf16.IsSurrogate(r) {
		return r
	}
	low, _ := codeUnit(s.text[s.pos:])
	if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
		s.pos += len(`\u0000`)
	}
	return r
}

// codeUnit reads the \uXXXX that text begins with.
func codeUnit(text string) (rune, bool) {
	if len(text) < 6 || text[:2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(n), err == nil
}
