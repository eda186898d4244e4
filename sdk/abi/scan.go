package abi

import (
	"errors"
	"math/bits"
	"slices"
	"strconv"
	"strings"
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

// at reports whether c is the very next byte. Unlike peek it is inlined, and in
// Wasm a call or a turn of a loop costs far more than it does natively.
func (s *scanner) at(c byte) bool { return s.pos < len(s.text) && s.text[s.pos] == c }

// take consumes the punctuation mark c if it comes next.
func (s *scanner) take(c byte) bool {
	if !s.at(c) && s.peek() != c {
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
	var room [12]string
	keys := room[:0]
	var marks uint64
	for more := s.enter('{', '}', "an object"); more; more = s.next('}') {
		key := s.string()
		if !s.take(':') {
			s.fail("expected :")
			return
		}
		s.key, keys, marks = key, append(keys, key), marks|mark(key)
		if !yield(key) {
			return
		}
	}
	if bits.OnesCount64(marks) < len(keys) {
		s.requireDistinct(keys)
	}
}

// mark hashes a key to one bit. Keys with different marks differ, which spares
// the protocol's own objects the sorting in requireDistinct.
func mark(key string) uint64 {
	if key == "" {
		return 1
	}
	return 1 << ((2*byte(len(key)) + key[0] + 8*key[len(key)-1]) % 64)
}

func (s *scanner) requireDistinct(keys []string) {
	slices.Sort(keys)
	for i := 1; i < len(keys); i++ {
		if keys[i] == keys[i-1] {
			s.key = keys[i]
			s.fail("repeated key")
		}
	}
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
	s.skip('-')
	ok := s.skip('0') || s.digits()
	if ok && s.skip('.') {
		ok = s.digits()
	}
	if ok && (s.skip('e') || s.skip('E')) {
		_ = s.skip('+') || s.skip('-')
		ok = s.digits()
	}
	if !ok {
		s.fail("expected a number")
	}
	return s.text[start:s.pos]
}

// skip consumes c if it is the very next byte.
func (s *scanner) skip(c byte) bool {
	if !s.at(c) {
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
