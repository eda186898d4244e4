package notify

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

// Each piece of others' text is cut to maxPiece bytes, and a message has at
// most maxReasons of them besides the URL and the agents. That keeps it under
// 4096 bytes, above which ntfy sends a file.
const (
	maxPiece   = 400
	maxReasons = 5
)

// A message is ready for any channel. Others' text is only in text, defanged,
// and in data.
type message struct {
	id, kind    string
	title, text string
	link        string
	data        any
}

func testMessage(inbox string) message {
	return message{
		id: "test-" + rand.Text(), kind: "test", link: inbox,
		title: "Belay: this is a test",
		text:  strings.TrimSpace("Requests that wait for a person will arrive here.\n" + inbox),
	}
}

func requestMessage(r Request, down []string, inbox string) message {
	m := message{id: "request-" + r.ID, kind: "request", title: "Belay: request " + r.ID + " waits for you", data: r.Data}
	lines := []string{defang(r.Method + " " + r.URL)}
	if len(r.Agents) > 0 {
		lines = append(lines, "Asked by: "+defang(strings.Join(r.Agents, ", ")))
	}
	for _, reason := range r.Reasons[:min(len(r.Reasons), maxReasons)] {
		lines = append(lines, "- "+defang(reason))
	}
	if len(down) > 0 {
		m.kind, m.title = "outage", "Belay: no answer from "+strings.Join(down, ", ")
		lines = append(lines, "Other URLs may be waiting too. This outage sends no more messages.")
	}
	if inbox == "" {
		lines = append(lines, fmt.Sprintf("Answer with: belay approve %s (or: belay deny %[1]s)", r.ID))
	} else {
		m.link = inbox + "/requests/" + url.PathEscape(r.ID)
		lines = append(lines, "Answer at "+m.link)
	}
	m.text = strings.Join(lines, "\n")
	return m
}

// defang makes one line of text in which no chat client or phone finds a link,
// a mention or markup. They link bare domains too, so it breaks up every dot
// and colon within a word, the way that threat reports do.
func defang(text string) string {
	var b strings.Builder
	runes := []rune(text)
	for i, r := range runes {
		inWord := i+1 < len(runes) && runes[i+1] != ' '
		switch {
		case b.Len() >= maxPiece:
			return b.String() + "…"
		case !unicode.IsPrint(r): // line breaks, and marks that reorder or hide text
			b.WriteByte(' ')
		case inWord && strings.ContainsRune(".:@。．｡", r):
			b.WriteString("[" + string(r) + "]")
		case r == '<':
			b.WriteRune('‹')
		case r == '>':
			b.WriteRune('›')
		case r == '(' && strings.HasSuffix(b.String(), "]"): // Markdown's [text](link)
			b.WriteString(" (")
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
