package abi

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
)

// JSON is one JSON value, kept as its text. The empty JSON is an absent value.
//
// Its methods read it in place. They treat text that is not [JSON.Valid] as
// absent, so that half of a vendor's reply is never taken for an answer.
type JSON string

// Quote returns s as a JSON string.
func Quote(s string) JSON {
	var room [64]byte
	return JSON(AppendQuote(room[:0], s))
}

// Number returns f as a JSON number. f must be finite.
func Number(f float64) JSON {
	var room [32]byte
	return JSON(appendFloat(room[:0], f))
}

// Bool returns b as JSON.
func Bool(b bool) JSON { return JSON(strconv.FormatBool(b)) }

// Array returns an array of the elements. An absent one becomes null.
func Array(elements ...JSON) JSON {
	out := []byte{'['}
	for i, element := range elements {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, cmp.Or(element, "null")...)
	}
	return JSON(append(out, ']'))
}

// Object returns an object of the members that are not absent, sorted by key.
func Object(members map[string]JSON) JSON {
	out := []byte{'{'}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if members[key] == "" {
			continue
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(AppendQuote(out, key), ':')
		out = append(out, members[key]...)
	}
	return JSON(append(out, '}'))
}

// Valid reports whether j is one well-formed value, in UTF-8, with no repeated
// key and at most 100 levels.
func (j JSON) Valid() bool {
	s := scanner{text: string(j)}
	s.value()
	return s.finish() == nil
}

// Get follows a path of object keys. It returns the absent JSON where the path
// leads nowhere, or to null.
func (j JSON) Get(path ...string) JSON {
	for _, want := range path {
		s := scanner{text: string(j)}
		j = ""
		for key := range s.fields {
			if value := s.value(); key == want {
				j = value
			}
		}
		if s.finish() != nil {
			return ""
		}
	}
	return j
}

// Text returns the string that j is, if it is one.
func (j JSON) Text() (string, bool) {
	s := scanner{text: string(j)}
	if text := s.string(); s.finish() == nil {
		return text, true
	}
	return "", false
}

// TextOr returns the string that j is, or fallback if it is empty or not one.
func (j JSON) TextOr(fallback string) string {
	text, _ := j.Text()
	return cmp.Or(text, fallback)
}

// NumberOr returns the number that j is, or fallback if it is not one.
func (j JSON) NumberOr(fallback float64) float64 {
	if f, ok := j.Number(); ok {
		return f
	}
	return fallback
}

// Number returns the number that j is, if it is one.
func (j JSON) Number() (float64, bool) {
	s := scanner{text: string(j)}
	if f := s.float(); s.finish() == nil {
		return f, true
	}
	return 0, false
}

// Bool returns the boolean that j is, if it is one.
func (j JSON) Bool() (value, ok bool) {
	s := scanner{text: string(j)}
	if b := s.bool(); s.finish() == nil {
		return b, true
	}
	return false, false
}

// IsArray reports whether j is an array.
func (j JSON) IsArray() bool { return j.opensWith('[') }

// IsObject reports whether j is an object.
func (j JSON) IsObject() bool { return j.opensWith('{') }

func (j JSON) opensWith(c byte) bool {
	s := scanner{text: string(j)}
	return s.peek() == c && j.Valid()
}

// Elements ranges over an array. Any other value has none.
func (j JSON) Elements() iter.Seq[JSON] {
	return func(yield func(JSON) bool) {
		if s := (scanner{text: string(j)}); j.IsArray() {
			s.elements(func() bool { return yield(s.value()) })
		}
	}
}

// Members ranges over an object, in its order. Any other value has none.
func (j JSON) Members() iter.Seq2[string, JSON] {
	return func(yield func(string, JSON) bool) {
		if s := (scanner{text: string(j)}); j.IsObject() {
			s.members(func(key string) bool { return yield(key, s.value()) })
		}
	}
}

// MarshalJSON returns j itself.
func (j JSON) MarshalJSON() ([]byte, error) {
	return []byte(cmp.Or(j, "null")), nil
}

// UnmarshalJSON keeps data as it is, except that null is absent.
func (j *JSON) UnmarshalJSON(data []byte) error {
	if *j = JSON(data); *j == "null" {
		*j = ""
	}
	return nil
}
