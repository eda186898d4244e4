package mcpserver

import (
	"strings"
	"testing"
)

func TestTable(t *testing.T) {
	got, err := markdown(t.Context(), "<table><tr><th>a<th>b<tr><td>1<td>2</table>", "https://a.test/")
	if want := "| a | b |\n|---|---|\n| 1 | 2 |"; got != want || err != nil {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestMainContent(t *testing.T) {
	for page, want := range map[string]string{
		`<nav>menu</nav><main><a href=b>text</a></main><footer>end`: "[text](https://a.test/b)",
		`<p>menu<div role=main>text</div>`:                          "text",
		`<main> </main><p>text`:                                     "text",
		`<main>one</main><main>two</main>`:                          "one\n\ntwo",
		`<p>text<img src="data:image/png;base64,AAAA">`:             "text",
	} {
		if got, err := markdown(t.Context(), page, "https://a.test/"); got != want || err != nil {
			t.Errorf("%s gave %q and %v, want %q", page, got, err, want)
		}
	}
}

func TestSmallPageStaysSmall(t *testing.T) {
	many := strings.Repeat
	for name, page := range map[string]string{
		"quotes":    many("<blockquote>", 400) + many("a<br>", 1000),
		"lists":     many("<ul><li>", 200) + many("a<br>", 1000),
		"spans":     "<table><tr><td colspan=3000 rowspan=3000>a",
		"long cell": "<table><tr><td>" + many("a", 5000) + many("<tr><td>a", 1000),
		"wide row":  "<table><tr>" + many("<td>a", 1000) + many("<tr><td>a", 1000),
	} {
		text, err := markdown(t.Context(), page, "https://a.test/")
		if err != nil || !strings.Contains(text, "a") || len(text) > 10*len(page) {
			t.Errorf("%s: %d bytes became %d: %v", name, len(page), len(text), err)
		}
	}
}
