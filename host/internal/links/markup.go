package links

import (
	"encoding/json"
	"html"
	"regexp"
	"strings"
	"sync"
)

// markdownTarget reads what follows the "](" of a Markdown link.
func (f *finder) markdownTarget(start int) int {
	rest := f.text[start:]
	if strings.HasPrefix(rest, "<") {
		end := indexAnyOrEnd(rest[1:], "<>\n")
		f.addTarget(rest[1 : 1+end])
		return start + 1 + end
	}
	if f.base == nil && schemeLength(rest) == 0 {
		return start // with no page to be relative to, [a](example.com/b) is read as prose
	}
	end, depth := 0, 0
	for ; end < len(rest) && rest[end] > ' ' && rest[end] != '"'; end++ {
		if rest[end] == '(' {
			depth++
		} else if rest[end] == ')' {
			if depth--; depth < 0 {
				break
			}
		}
	}
	f.addTarget(rest[:end])
	return start + end
}

// attributeLength returns the length of the href= or src= that s begins with.
func attributeLength(s string) int {
	for _, name := range [...]string{"href", "src"} {
		if !hasPrefixFold(s, name) {
			continue
		}
		if value, ok := strings.CutPrefix(strings.TrimLeft(s[len(name):], " "), "="); ok {
			return len(s) - len(strings.TrimLeft(value, " "))
		}
	}
	return 0
}

// maxTagStart is how far before an attribute its tag's name is looked for.
const maxTagStart = 64

// attribute reads an HTML href or src.
func (f *finder) attribute(name int) int {
	start := name + attributeLength(f.text[name:])
	stops := " \t\r\n>"
	if start < len(f.text) && (f.text[start] == '"' || f.text[start] == '\'') {
		stops = f.text[start:start+1] + "<"
		start++
	}
	end := start + indexAnyOrEnd(f.text[start:], stops)
	near := f.text[max(0, name-maxTagStart):name]
	if tag := near[strings.LastIndexAny(near, "<>")+1:]; !hasPrefixFold(tag, "base ") {
		f.addTarget(f.text[start:end])
	} else if base := f.resolve(f.text[start:end]); base != nil {
		f.base = base
	}
	return end
}

func indexAnyOrEnd(s, chars string) int {
	if i := strings.IndexAny(s, chars); i >= 0 {
		return i
	}
	return len(s)
}

// backslashEscape matches the escapes of JSON and Markdown. There are several
// backslashes where JSON holds JSON. It also matches a Windows path, to keep
// C:\notes.com from being read as a new line and a site.
var backslashEscape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b[A-Z]:\\[\w\\.-]+(\s|$|[",)])|\\+(u[dD][89abAB][[:xdigit:]]{2}\\+u[[:xdigit:]]{4}|u[[:xdigit:]]{4}|[nrt/"_*&#~()])`)
})

func unescapeBackslashes(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return backslashEscape().ReplaceAllStringFunc(text, func(escape string) string {
		if escape[0] != '\\' {
			return escape
		}
		escape = strings.ReplaceAll(escape, `\`, "")
		switch escape[0] {
		case 'n', 'r', 't':
			return "\n"
		case 'u':
			var char string
			_ = json.Unmarshal([]byte(`"`+strings.ReplaceAll(escape, "u", `\u`)+`"`), &char) // valid, by the pattern
			return char
		}
		return escape
	})
}

// entity needs the semicolon that html.UnescapeString does not, so that
// ?a=1&copy=2 keeps its second parameter.
var entity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`&#?[[:alnum:]]+;`)
})

func unescapeEntities(link string) string {
	if !strings.Contains(link, ";") {
		return link
	}
	return entity().ReplaceAllStringFunc(link, html.UnescapeString)
}
