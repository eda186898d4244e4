package abi

import (
	"encoding/base64"
	"strconv"
)

// ParseMessage reads one message. Like the other Parse functions it checks
// syntax and types, not meaning. Keys are case-sensitive, unknown ones are
// ignored, a null field is an absent one, and a repeated key is an error.
func ParseMessage(line []byte) (Message, error) {
	s := scanner{text: string(line)}
	m := s.message()
	if err := s.finish(); err != nil {
		return Message{}, err
	}
	return m, nil
}

// ParseReply reads one reply, by the rules of [ParseMessage].
func ParseReply(line []byte) (Reply, error) {
	s := scanner{text: string(line)}
	r := s.reply()
	if err := s.finish(); err != nil {
		return Reply{}, err
	}
	return r, nil
}

// ParseResult reads what [Result.AppendJSON] wrote, by the rules of [ParseMessage].
func ParseResult(text []byte) (Result, error) {
	s := scanner{text: string(text)}
	r := s.result()
	if err := s.finish(); err != nil {
		return Result{}, err
	}
	return r, nil
}

// fields is members, without those that are null.
func (s *scanner) fields(yield func(key string) bool) {
	s.members(func(key string) bool { return s.peek() == 'n' && s.word("null") || yield(key) })
}

func (s *scanner) bool() bool {
	if s.word("true") {
		return true
	}
	if !s.word("false") {
		s.fail("expected true or false")
	}
	return false
}

func (s *scanner) float() float64 {
	f, err := strconv.ParseFloat(s.number(), 64)
	if err != nil {
		s.fail("number out of range")
	}
	return f
}

func (s *scanner) integer(bits int) int64 {
	n, err := strconv.ParseInt(s.number(), 10, bits)
	if err != nil {
		s.fail("expected an integer")
	}
	return n
}

func (s *scanner) int() int { return int(s.integer(strconv.IntSize)) }

func (s *scanner) binary() []byte {
	data, err := base64.StdEncoding.DecodeString(s.string())
	if err != nil {
		s.fail("expected padded standard base64")
	}
	return data
}

func (s *scanner) headers() map[string]string {
	headers := map[string]string{}
	for name := range s.members {
		headers[name] = s.string()
	}
	return headers
}

func list[T any](s *scanner, item func() T) []T {
	var room [8]T // most lists fit, and then cost one allocation
	items := room[:0]
	for range s.elements {
		items = append(items, item())
	}
	return append([]T{}, items...)
}
