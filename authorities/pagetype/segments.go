package main

import (
	"strconv"
	"strings"
)

// splitPath appends the segments of path as a server would read them: decoded,
// in lower case, and without empty ones or ;parameters.
func splitPath(segments []string, path string) []string {
	for segment := range strings.SplitSeq(strings.ToLower(unescape(path)), "/") {
		segment, _, _ = strings.Cut(segment, ";")
		switch segment {
		case "", ".":
		case "..": // the parser leaves those that hide behind an escaped slash
			segments = segments[:max(len(segments)-1, 0)]
		default:
			segments = append(segments, segment)
		}
	}
	return segments
}

// unescape decodes percent-escapes, and leaves broken ones as they are.
func unescape(s string) string {
	before, after, found := strings.Cut(s, "%")
	if !found {
		return s
	}
	out := make([]byte, 0, len(s))
	for found {
		out = append(out, before...)
		if n, err := strconv.ParseUint(after[:min(len(after), 2)], 16, 8); err == nil && len(after) >= 2 {
			out, after = append(out, byte(n)), after[2:]
		} else {
			out = append(out, '%')
		}
		before, after, found = strings.Cut(after, "%")
	}
	return string(append(out, before...))
}

// A fileKind is what a segment's extension says of it.
type fileKind int

const (
	page   fileKind = iota
	script          // a program that the server runs
	asset           // a document, an image, source code
)

// cutExtension returns segment without an extension that it knows.
func cutExtension(segment string) (string, fileKind) {
	dot := strings.LastIndexByte(segment, '.')
	if dot < 0 {
		return segment, page
	}
	switch segment[dot+1:] {
	case "html", "htm", "shtml", "xhtml", "page":
		return segment[:dot], page
	case "php", "asp", "aspx", "jsp", "jspx", "jspa", "jsf", "cfm", "cgi", "do", "action", "srf", "mvc", "phtml", "esi", "pl",
		"php3", "php4", "php5", "ashx", "jhtml", "cfml", "dll", "fcgi", "faces", "seam":
		return segment[:dot], script
	case "pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "csv", "txt", "md", "mdx", "rst", "xml", "json", "yaml", "yml",
		"png", "jpg", "jpeg", "gif", "svg", "webp", "ico", "mp3", "mp4", "woff2", "zip", "gz", "tgz", "whl", "jar",
		"css", "js", "jsx", "ts", "tsx", "vue", "go", "py", "rb", "rs", "java", "c", "h", "sh":
		return segment[:dot], asset
	}
	return segment, page
}

// squeeze drops what lies between words, the smallest words and a digit at the
// end, so that sign-in, sign_in_here and signin2 are one name. It also counts the words.
func squeeze(s string) (name string, words int) {
	var buffer [maxName]byte
	out, start := buffer[:0], 0
	for i := range len(s) + 1 {
		if i < len(s) && !isSeparator(s[i]) {
			continue
		}
		switch word := s[start:i]; word {
		case "", "a", "an", "and", "or", "to", "for", "your", "our", "here", "today":
		default:
			out, words = append(out, word...), words+1
		}
		start = i + 1
	}
	if len(out) < len(s) {
		s = string(out)
	}
	if n := len(s); n > 4 && isDigit(s[n-1]) && !isDigit(s[n-2]) {
		s = s[:n-1]
	}
	return s, words
}

func isSeparator(c byte) bool { return c == '-' || c == '_' || c == '+' || c == ' ' || c == '.' }
func isDigit(c byte) bool     { return c-'0' < 10 }

// isHeadline reports whether a segment reads like an article's title. Words with
// digits do not count, or an id would.
func isHeadline(segment string) bool {
	words, plain := 0, true
	for i := range len(segment) {
		if c := segment[i]; c == '-' || c == '_' {
			if plain && i > 0 && !isSeparator(segment[i-1]) {
				words++
			}
			plain = true
		} else if isDigit(c) {
			plain = false
		}
	}
	return words >= maxWords
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// isDate reports whether two segments are a year and a month.
func isDate(year, month string) bool {
	return len(year) == 4 && len(month) == 2 && (year[:2] == "19" || year[:2] == "20") && isNumber(year) && isNumber(month)
}
