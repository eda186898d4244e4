package links

import (
	"regexp"
	"sync"
)

// Shared is [Find] for a person's message. It leaves out what the reader is told
// to stay away from, as in "never open x.com". It knows English only.
//
// A site opens far more than a link, so any prohibition in its clause shuts it. A
// link is shut only as the thing prohibited: "avoid jargon in https://…" shares one.
func Shared(text string) []Link {
	var shared []mention
	var b ban
	for _, m := range mentions(text, nil) {
		b = b.past(m.before)
		if !b.shuts(m.Link) && !english().pointsBack.MatchString(m.after) {
			shared = append(shared, m)
		}
	}
	return distinct(shared)
}

// A ban is what a prohibition covers at some point of a text.
type ban struct {
	sites, links bool
	// inList says that it has introduced a list, and lasts as long as that does.
	inList bool
}

func (b ban) shuts(link Link) bool { return b.links || b.sites && link.Site }

// past returns the ban in force after the words between two mentions.
func (b ban) past(words string) ban {
	en := english()
	if end := lastProhibition(words); end >= 0 {
		b, words = ban{sites: true, links: true}, words[end:]
	}
	if !b.sites {
		return b
	}
	if !b.inList {
		clause := en.abbreviation.ReplaceAllString(words, "")
		if list := en.listStart.FindStringIndex(clause); list != nil {
			clause, words, b.inList = clause[:list[0]], "\n"+clause[list[1]:], true
		}
		if en.clauseEnd.MatchString(clause) {
			return ban{}
		}
		b.links = b.links && en.leadsToObject.MatchString(clause)
	}
	if b.inList && !en.staysInList.MatchString(words) {
		return ban{}
	}
	return b
}

// lastProhibition returns where it ends, or -1 if there is none.
func lastProhibition(words string) int {
	end := -1
	for _, found := range english().prohibition.FindAllStringIndex(words, -1) {
		if !english().falseAlarm.MatchString(words[found[0]:found[1]]) {
			end = found[1]
		}
	}
	return end
}

type grammar struct {
	prohibition, falseAlarm, pointsBack    *regexp.Regexp
	abbreviation, clauseEnd, leadsToObject *regexp.Regexp
	listStart, staysInList                 *regexp.Regexp
}

var english = sync.OnceValue(func() grammar {
	const (
		never = `(never|don['’]?t|(must|should)n['’]t|you can(no|['’])t|(do|must|should|may|to) not|not (allowed )?to|no circumstances)`
		open  = `(open|visit|use|go|fetch|browse|read|access|click|follow|load|touch|search|contact|trust|look|check|cite|send|post|download)`
		// A bare "don't" is not enough: people say "I don't understand" of the very page that they want read.
		neverOpen = `\b` + never + `[\s,*_]+([\pL,]+\s+){0,3}?` + open + `\b`
		away      = `\b(avoid|except|excluding|(stay|keep) (away from|off|out of)|steer clear|instead of|rather than|other than|any(thing|where| site) but|but not)\b`
		justAhead = `\b(no|skip|ignore|exclude) $|(^|\s)-site:$`

		page   = `((web ?)?(page|site)|link|url|domain)s?`
		filler = `(\PL|\b(the|this|that|these|those|following|any|anything|all|of|at|on|to|from|and|or|nor|either|like|such|as|using|opening|visiting|` + page + `)\b)*`
		turn   = `(,|\bbut)\s+(please|just|only|instead|use|check|open|try|go|see|visit|read|look|search)\b`
		bullet = `[ \t]*([-*•]|\d+[.)])[ \t]`
	)
	compile := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }
	return grammar{
		prohibition: compile(neverOpen + `|` + away + `|,\s+not\b|` + justAhead),
		falseAlarm:  compile(`\b(forget|hesitate|know|understand|remember|have|just|only)\b`),
		pointsBack:  compile(`^[^\n]{0,80}?` + neverOpen + `( on| to)? (it|them|there|that ` + page + `)\s*([.!,;\n]|$)`),

		abbreviation: compile(`\b(e\.g|i\.e)\.`),
		// The end of a sentence, a paragraph or an item, or a turn to what the reader should do.
		clauseEnd: compile(`[.!?;]\s|[。！？]|\n\s*\n|\n` + bullet + `|\n(?-i:\p{Lu})\pL* |` + turn),
		// No more than "the phishing page at", and perhaps the label of a Markdown link.
		leadsToObject: compile(`^` + filler + `((\pL+ ){1,2}` + page + `\b` + filler + `)?(\[[^\]]*)?$`),

		listStart:   compile(`(:|\b(following|these|below)( \pL+)?\.)\s*\n`),
		staysInList: compile(`^.*(\n` + bullet + `.*)*(\n[ \t]*)?$`),
	}
})
