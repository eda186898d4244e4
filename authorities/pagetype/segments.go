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
	case "php", "asp", "aspx", "jsp", "jspx", "jspa", "jsf", "cfm", "cgi", "do", "action", "srf", "mvc", "phtml", "esi", "pl":
		return segment[:dot], script
	case "pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "csv", "txt", "md", "mdx", "rst", "xml", "json", "yaml", "yml",
		"png", "jpg", "jpeg", "gif", "svg", "webp", "ico", "mp3", "mp4", "woff2", "zip", "gz", "tgz", "whl", "jar",
		"css", "js", "jsx", "ts", "tsx", "vue", "go", "py", "rb", "rs", "java", "c", "h", "sh":
		return segment[:dot], asset
	}
	return segment, page
}

// squeeze drops what lies between words, and numbers at the end, so that
// sign-in, sign_in and signin2 are one name. It also counts the words.
func squeeze(s string) (name string, words int) {
	var buffer [maxName]byte
	out := buffer[:0]
	for i := range len(s) {
		if isSeparator(s[i]) {
			continue
		}
		if i == 0 || isSeparator(s[i-1]) {
			words++
		}
		out = append(out, s[i])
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
