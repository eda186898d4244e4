package weburl

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// A secret shorter than minUnmistakable may be part of an unrelated word.
	minUnmistakable = 8
	// A secret shorter than minWord may be an unrelated word.
	minWord = 4
)

// MaskIn replaces each secret of u that text quotes, raw or decoded and in any
// case. It is for what an authority says about a URL that it saw whole.
func (u *URL) MaskIn(text string) string {
	if text == "" {
		return text
	}
	for _, secret := range spellings(u.secrets()) {
		text = maskQuoted(text, secret)
	}
	return text
}

// spellings returns the ways to quote secrets in lower case. The longest comes
// first, since it may contain another.
func spellings(secrets []string) []string {
	var all []string
	for _, secret := range secrets {
		for range maxNesting + 1 {
			all = append(all, foldASCII(secret), foldASCII(strings.ReplaceAll(secret, "+", " ")), strings.ToLower(secret))
			secret = Unescape(secret)
		}
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.DeleteFunc(slices.Compact(all), func(s string) bool {
		return strings.TrimSpace(s) == "" || strings.EqualFold(s, redacted)
	})
}

func maskQuoted(text, secret string) string {
	folded := foldASCII(text)
	var out strings.Builder
	copied := 0
	for from := 0; ; {
		i := strings.Index(folded[from:], secret)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(secret)
		if from = start + 1; isQuoted(text, start, end) {
			out.WriteString(text[copied:start] + redacted)
			copied, from = end, end
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// isQuoted tells a secret at text[start:end] from the same letters by chance.
func isQuoted(text string, start, end int) bool {
	if end-start >= minUnmistakable {
		return true
	}
	before, after := byte(' '), byte(' ')
	if start > 0 && (start < 3 || text[start-3] != '%') {
		before = text[start-1]
	} else if start > 0 {
		before = '%'
	}
	if end < len(text) {
		after = text[end]
	}
	if isLetter(before) || isDigit(before) || isLetter(after) || isDigit(after) {
		return false
	}
	return end-start >= minWord || strings.IndexByte("=:/%\"`", before) >= 0 || after == '@' || before == '\'' && after == '\''
}

// foldASCII is strings.ToLower that keeps every byte at its offset.
func foldASCII(s string) string {
	b := []byte(s)
	for i, c := range b {
		if isUpper(c) {
			b[i] = c + 'a' - 'A'
		}
	}
	return string(b)
}

// secrets returns the parts of u that Masked hides.
func (u *URL) secrets() []string {
	masked := u.Masked()
	if masked == u.href {
		return nil
	}
	name, password, _ := strings.Cut(u.Userinfo, ":")
	secrets := []string{u.Userinfo, name, password}
	delimits := func(r rune) bool { return strings.ContainsRune("/?#&;=", r) }
	kept := strings.FieldsFunc(masked, delimits)
	for part := range strings.FieldsFuncSeq(u.Path+"?"+u.Query+"#"+u.Fragment, delimits) {
		if !slices.Contains(kept, part) {
			secrets = append(secrets, part)
		}
	}
	return secrets
}
