package abi

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxDepth bounds nesting, and with it the scanner's recursion.
const maxDepth = 100

// A scanner reads JSON text. After the first error it reads nothing more, so
// callers check once, in finish.
type scanner struct {
	text  string
	pos   int
	depth int
	key   string // the latest key, to say where an error lies
	err   error
}

func (s *scanner) fail(problem string) {
	if s.err == nil {
		where := " at byte " + strconv.Itoa(s.pos)
		if s.key != "" {
			where += ", after key " + string(Quote(s.key[:min(len(s.key), 40)]))
		}
		s.err = errors.New(problem + where)
	}
	s.pos = len(s.text)
}

// finish reports the first error, or anything left over after the value.
func (s *scanner) finish() error {
	if s.peek(); s.pos < len(s.text) {
		s.fail("text after the JSON value")
	}
	return s.err
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.pos < len(s.text); s.pos++ {
		if c := s.text[s.pos]; c != ' ' && c != '\t' && c != '\n' && c != '\r' {
			return c
		}
	}
	return 0
}

// take consumes the punctuation mark c if it comes next.
func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

// word consumes a literal if it comes next.
func (s *scanner) word(w string) bool {
	if s.peek() != w[0] || !strings.HasPrefix(s.text[s.pos:], w) {
		return false
	}
	s.pos += len(w)
	return true
}

// enter opens an object or array, and reports whether it has any items.
func (s *scanner) enter(opening, closing byte, kind string) bool {
	switch {
	case !s.take(opening):
		s.fail("expected " + kind)
	case s.depth == maxDepth:
		s.fail("nested too deeply")
	case !s.take(closing):
		s.depth++
		return true
	}
	return false
}

// next moves past an item, and reports whether another follows.
func (s *scanner) next(closing byte) bool {
	if s.take(',') {
		return true
	}
	if !s.take(closing) {
		s.fail("expected , or " + string(rune(closing)))
	}
	s.depth--
	return false
}

// elements ranges over an array. The loop's body consumes each value.
func (s *scanner) elements(yield func() bool) {
	for more := s.enter('[', ']', "an array"); more; more = s.next(']') {
		if !yield() {
			return
		}
	}
}

// members ranges over an object's keys. The loop's body consumes each value.
// A repeated key is an error: two readers might pick different values.
func (s *scanner) members(yield func(key string) bool) {
	var room [16]string
	keys := room[:0]
	for more := s.enter('{', '}', "an object"); more; more = s.next('}') {
		key := s.string()
		if !s.take(':') {
			s.fail("expected :")
			return
		}
		s.key, keys = key, append(keys, key)
		if !yield(key) {
			return
		}
	}
	if key, ok := repeated(keys); ok {
		s.key = key
		s.fail("repeated key")
	}
}

func repeated(keys []string) (string, bool) {
	// Comparing all pairs is quickest for the usual small object. Sorting keeps
	// a huge one from taking quadratic time.
	reach := len(keys)
	if reach > 16 {
		slices.Sort(keys)
		reach = 1
	}
	for i, key := range keys {
		if slices.Contains(keys[max(0, i-reach):i], key) {
			return key, true
		}
	}
	return "", false
}

// value consumes any value and returns its text.
func (s *scanner) value() JSON {
	first := s.peek()
	start := s.pos
	switch {
	case first == '{':
		for range s.members {
			s.value()
		}
	case first == '[':
		for range s.elements {
			s.value()
		}
	case first == '"':
		s.string()
	case first == '-' || '0' <= first && first <= '9':
		s.number()
	case !s.word("true") && !s.word("false") && !s.word("null"):
		s.fail("expected a JSON value")
	}
	return JSON(s.text[start:s.pos])
}

// number consumes a number and returns its text.
func (s *scanner) number() string {
	s.peek()
	start := s.pos
	s.oneOf("-")
	ok := s.oneOf("0") || s.digits()
	if ok && s.oneOf(".") {
		ok = s.digits()
	}
	if ok && s.oneOf("eE") {
		s.oneOf("+-")
		ok = s.digits()
	}
	if !ok {
		s.fail("expected a number")
	}
	return s.text[start:s.pos]
}

func (s *scanner) oneOf(set string) bool {
	if s.pos == len(s.text) || strings.IndexByte(set, s.text[s.pos]) < 0 {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) digits() bool {
	start := s.pos
	for s.pos < len(s.text) && '0' <= s.text[s.pos] && s.text[s.pos] <= '9' {
		s.pos++
	}
	return s.pos > start
}

// string consumes a string. One with no escapes costs no allocation.
func (s *scanner) string() string {
	if !s.take('"') {
		s.fail("expected a string")
		return ""
	}
	run := s.plain()
	if s.pos < len(s.text) && s.text[s.pos] == '"' {
		s.pos++
		return run
	}
	out := []byte(run)
	for s.oneOf(`\`) {
		out = utf8.AppendRune(out, s.escape())
		out = append(out, s.plain()...)
	}
	if !s.oneOf(`"`) {
		s.fail("unfinished string")
	}
	return string(out)
}

// plain consumes the characters of a string that stand for themselves.
func (s *scanner) plain() string {
	rest := s.text[s.pos:]
	n, bits := 0, byte(0)
	for ; n < len(rest) && plainByte(rest[n]); n++ {
		bits |= rest[n]
	}
	s.pos += n
	if bits >= utf8.RuneSelf && !utf8.ValidString(rest[:n]) {
		s.fail("invalid UTF-8")
	}
	return rest[:n]
}

func plainByte(c byte) bool { return c >= ' ' && c != '"' && c != '\\' }

// The short escapes, and what each stands for.
const (
	escapeLetters = `"\/bfnrt`
	escapedBytes  = "\"\\/\b\f\n\r\t"
)

// escape consumes what follows a backslash. Half a surrogate pair is U+FFFD.
func (s *scanner) escape() rune {
	if s.oneOf(escapeLetters) {
		return rune(escapedBytes[strings.IndexByte(escapeLetters, s.text[s.pos-1])])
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
