package abi

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The functions that write a field take its key as finished text, such as
// `,"name":`. The optional ones write nothing for an empty value.

func requiredString(dst []byte, key, s string) []byte {
	return AppendQuote(append(dst, key...), s)
}

func optionalString(dst []byte, key, s string) []byte {
	if s == "" {
		return dst
	}
	return requiredString(dst, key, s)
}

func optionalInt(dst []byte, key string, n int64) []byte {
	if n == 0 {
		return dst
	}
	return strconv.AppendInt(append(dst, key...), n, 10)
}

func optionalFloat(dst []byte, key string, f float64) []byte {
	if f == 0 {
		return dst
	}
	return appendFloat(append(dst, key...), f)
}

func optionalBinary(dst []byte, key string, data []byte) []byte {
	if len(data) == 0 {
		return dst
	}
	dst = append(append(dst, key...), '"')
	return append(base64.StdEncoding.AppendEncode(dst, data), '"')
}

func optionalHeaders(dst []byte, key string, headers map[string]string) []byte {
	if len(headers) == 0 {
		return dst
	}
	members := make(map[string]JSON, len(headers))
	for name, value := range headers {
		members[name] = Quote(value)
	}
	return optionalJSON(dst, key, Object(members))
}

func optionalJSON(dst []byte, key string, j JSON) []byte {
	if j == "" {
		return dst
	}
	dst = append(dst, key...)
	// In JSON a line break can only be white space, and here it would end the line.
	for _, c := range []byte(j) {
		if c == '\n' || c == '\r' {
			c = ' '
		}
		dst = append(dst, c)
	}
	return dst
}

func optionalList[T any](dst []byte, key string, items []T, write func(*T, []byte) []byte) []byte {
	if len(items) == 0 {
		return dst
	}
	dst = append(append(dst, key...), '[')
	for i := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = write(&items[i], dst)
	}
	return append(dst, ']')
}

func appendInt(n *int, dst []byte) []byte { return strconv.AppendInt(dst, int64(*n), 10) }

func appendText[T ~string](s *T, dst []byte) []byte { return AppendQuote(dst, string(*s)) }

// appendFloat writes NaN and the infinities as they are. That is not JSON, so
// the reader fails, where a stand-in such as 0 could pass for "no risk".
func appendFloat(dst []byte, f float64) []byte {
	size := math.Abs(f)
	switch thousandths := math.Floor(size*1000 + 0.5); {
	case size < 1e9 && thousandths/1000 == size:
		if f < 0 {
			dst = append(dst, '-')
		}
		return appendThousandths(dst, int64(thousandths))
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, 64)
}

// appendThousandths writes the short decimals that scores and weights mostly
// are. In Wasm, strconv's search for the shortest form takes over a microsecond.
func appendThousandths(dst []byte, n int64) []byte {
	dst = strconv.AppendInt(dst, n/1000, 10)
	if n %= 1000; n > 0 {
		dst = append(dst, '.')
	}
	for unit := int64(100); n > 0; n, unit = n%unit, unit/10 {
		dst = append(dst, byte('0'+n/unit))
	}
	return dst
}

// AppendQuote appends s to dst as a JSON string. It writes each byte of invalid
// UTF-8 as U+FFFD.
func AppendQuote(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for {
		n := plainPrefix(s)
		if dst = append(dst, s[:n]...); n == len(s) {
			return append(dst, '"')
		}
		r, size := utf8.DecodeRuneInString(s[n:])
		if i := strings.IndexByte(escapedBytes, s[n]); i >= 0 {
			dst = append(dst, '\\', escapeLetters[i])
		} else if r < ' ' {
			dst = append(dst, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		} else {
			dst = utf8.AppendRune(dst, r)
		}
		s = s[n+size:]
	}
}
