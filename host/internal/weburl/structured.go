package weburl

import "strings"

// punctuation is what JSON, XML, GraphQL and their kin put around names and values.
const punctuation = "{}[]()<>\"'\\,"

// holdsNamedSecret reports whether a decoded value has a secret under a name of its
// own, as {"password":"x"} does. It knows no format, only that a name is followed
// by a colon, an equals sign or the end of a tag.
func holdsNamedSecret(value string) bool {
	structured := strings.ContainsAny(value, "{[(<\"")
	if !structured && (!strings.Contains(value, ":") || strings.Contains(value, "://")) {
		return false
	}
	if structured && holdsSecretField(value) {
		return true
	}
	// In prose, only a first word can be a name, as in "Authorization: Basic …".
	prose := !structured && strings.Contains(value, " ")
	for rest := value; ; {
		i := strings.IndexAny(rest, ":=>")
		if i < 0 {
			return false
		}
		before := strings.TrimRight(rest[:i], "\"'\\ ")
		name := before[strings.LastIndexAny(before, punctuation+" ?&;")+1:]
		if prose && len(name) < len(before) {
			return false
		}
		rest = rest[i+1:]
		// Without brackets or quotes, an ordinary name before a colon begins an id.
		if kind := kindOf(name); (structured || kind != plainName) && !strings.HasPrefix(name, "/") && isSecret(kind, firstValue(rest)) {
			return true
		}
		if prose {
			return false
		}
	}
}

// holdsSecretField knows the ways to list a form's fields with their names as
// values: ["password","x"] and {"name":"password","value":"x"}.
func holdsSecretField(value string) bool {
	parts, hasValues := strings.Split(value, `"`), strings.Contains(value, `"value"`)
	for i := 1; i+1 < len(parts); i += 2 {
		before, after := strings.TrimSpace(parts[i-1]), strings.TrimSpace(parts[i+1])
		inPair := strings.HasSuffix(before, "[") && after == ","
		if (inPair || hasValues && !strings.HasPrefix(after, ":")) && kindOf(parts[i]) == secretName {
			return true
		}
	}
	return false
}

// firstValue returns the text at the start of s, without its quotes and brackets.
// It is empty for a placeholder, such as null or a GraphQL variable.
func firstValue(s string) string {
	s = strings.TrimLeft(s[:min(len(s), 256)], "[{\\ ")
	quoted := s != "" && (s[0] == '"' || s[0] == '\'')
	ends := punctuation + " &"
	if quoted {
		s, ends = s[1:], s[:1]
	}
	if end := strings.IndexAny(s, ends); end >= 0 {
		s = strings.TrimSuffix(s[:end], `\`)
	}
	if s == redacted || !quoted && (s == "null" || s == "true" || s == "false" || strings.HasPrefix(s, "$")) {
		return ""
	}
	return s
}

// holdsSecretLink reports whether a structured value has a URL with a secret in it.
func holdsSecretLink(value string, depth int) bool {
	if !strings.ContainsAny(value, "{[(<\"") || !strings.Contains(value, "/") {
		return false
	}
	inLink := func(r rune) bool { return r == ' ' || strings.ContainsRune(punctuation, r) }
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(value, `\/`, "/"), inLink) {
		if strings.Contains(word, "/") && maskURL(word, depth) != word {
			return true
		}
	}
	return false
}
