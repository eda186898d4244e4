package weburl

import (
	"strconv"
	"strings"
)

// Unescape decodes each %XX once. Unlike net/url, and like a browser, it leaves
// a stray % as it is.
func Unescape(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if c, ok := escapeAt(s, i); ok {
			out = append(out, c)
			i += 2
		} else {
			out = append(out, s[i])
		}
	}
	return string(out)
}

// UnescapeAll decodes as a chain of careless servers might: again and again,
// up to a depth that no real link reaches.
func UnescapeAll(s string) string {
	for range maxNesting {
		s = Unescape(s)
	}
	return s
}

// NormalEscapes gives one spelling to paths or queries that mean the same to
// every server: %7e, %7E and ~ all become ~, while %2f becomes %2F.
func NormalEscapes(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		c, ok := escapeAt(s, i)
		switch {
		case !ok:
			out.WriteByte(s[i])
			continue
		case isLetter(c) || isDigit(c) || strings.IndexByte("-._~", c) >= 0:
			out.WriteByte(c)
		default:
			out.WriteString(strings.ToUpper(s[i : i+3]))
		}
		i += 2
	}
	return out.String()
}

// escapeAt decodes the %XX that starts at s[i], if one does.
func escapeAt(s string, i int) (byte, bool) {
	if s[i] != '%' || i+2 >= len(s) || !isHex(s[i+1]) || !isHex(s[i+2]) {
		return 0, false
	}
	n, _ := strconv.ParseUint(s[i+1:i+3], 16, 8)
	return byte(n), true
}

func isWeb(scheme string) bool {
	return strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func isSlash(c byte) bool  { return c == '/' || c == '\\' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isHex(c byte) bool    { return isDigit(c) || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F' }
