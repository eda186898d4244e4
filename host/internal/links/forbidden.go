package links

import (
	"regexp"
	"strings"
	"sync"
)

// WithoutProhibitions returns a person's message without the clauses that tell
// the reader to stay away, such as "never open x.com". It knows English only.
func WithoutProhibitions(text string) string {
	text = text[:min(len(text), MaxText)]
	var out strings.Builder
	for {
		found := prohibition().FindStringIndex(text)
		if found == nil {
			return out.String() + text
		}
		before, rest := text[:found[0]], text[found[1]:]
		if withinLink(before, rest) {
			out.WriteString(text[:found[1]])
		} else {
			out.WriteString(before + "\n")
			rest = rest[clauseLength(rest):]
		}
		text = rest
	}
}

// prohibition needs a verb of opening after a bare "don't", since people often
// say "I don't understand" of the very page that they want read.
var prohibition = sync.OnceValue(func() *regexp.Regexp {
	const (
		never = `(never|don['’]?t|mustn['’]t|shouldn['’]t|(do|must|should|may|to) not|not to|not allowed to)`
		open  = `(open|visit|use|go|fetch|browse|read|access|click|follow|load|touch|search|contact|trust|look|check|cite|send|post|download)`
		away  = `(avoid|except|excluding|(stay|keep) (away from|off|out of)|steer clear|instead of|rather than|other than|any(thing|where| site) but)`
	)
	return regexp.MustCompile(`(?i)\b` + never + `[\s,*_]+([\pL,]+\s+){0,3}?` + open + `\b|\b` + away + `\b|,\s+(but\s+)?not\b|\bbut not\b`)
})

// withinLink keeps https://example.com/what-to-avoid whole.
func withinLink(before, after string) bool {
	word := before[strings.LastIndexAny(before, " \t\n")+1:]
	glued := strings.HasSuffix(word, "-") || strings.HasSuffix(word, ".") || strings.HasSuffix(word, "/") || strings.HasSuffix(word, "=")
	return glued || len(after) > 1 && strings.IndexByte("-./", after[0]) >= 0 && isWordRune(rune(after[1]))
}

// clauseEnd matches the end of a sentence, a paragraph or an item, or a turn to
// what the reader should do.
var clauseEnd = sync.OnceValue(func() *regexp.Regexp {
	const turn = `(,|\bbut)\s+(please|just|only|instead|use|check|open|try|go|see|visit|read|look|search)\b`
	return regexp.MustCompile(`(?i)\b(e\.g|i\.e)\.|:\s*\n|[.!?;](\s|$)|[。！？]|\n\s*(\n|[-*•]\s|\d+\.\s)|` + turn)
})

// listItems matches the lines that a colon introduces: bullets, or single words.
var listItems = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^.*(\n[ \t]*(([-*•]|\d+[.)])[ \t].*|\S+[ \t\r]*(?m:$)))*`)
})

func clauseLength(text string) int {
	for at := 0; ; {
		found := clauseEnd().FindStringIndex(text[at:])
		if found == nil {
			return len(text)
		}
		start, end := at+found[0], at+found[1]
		switch text[start] {
		case 'e', 'E', 'i', 'I': // "e.g." ends nothing
			at = end
		case ':':
			return end + len(listItems().FindString(text[end:]))
		default:
			return start
		}
	}
}
