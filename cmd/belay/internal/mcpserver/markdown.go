package mcpserver

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Markdown repeats an indent on every line and fills out every row, so without
// these a small page could grow to gigabytes.
const (
	maxIndents = 12
	maxColumns = 40
	maxSpan    = 8
)

// markdown converts a page that was served at address, and gives up when ctx ends.
func markdown(ctx context.Context, page, address string) (string, error) {
	doc, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return "", err
	}
	doc = content(doc)
	flatten(doc, 0)
	c := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(),
		table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)),
	))
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = c.ConvertNode(doc, converter.WithDomain(address))
		done <- err
	}()
	select {
	case err := <-done:
		return string(text), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// content returns the part that a page marks as its main one, so that a model's
// first few thousand characters are not all menus. Else it returns the whole page.
func content(doc *html.Node) *html.Node {
	var mains []*html.Node
	for n := range doc.Descendants() {
		if n.DataAtom == atom.Main || slices.Contains(n.Attr, html.Attribute{Key: "role", Val: "main"}) {
			mains = append(mains, n)
		}
	}
	if len(mains) != 1 || !hasText(mains[0]) {
		return doc
	}
	mains[0].Parent.RemoveChild(mains[0])
	part := &html.Node{Type: html.DocumentNode}
	part.AppendChild(mains[0])
	return part
}

func hasText(parent *html.Node) bool {
	for n := range parent.Descendants() {
		if n.Type == html.TextNode && n.Parent.DataAtom != atom.Script && strings.TrimSpace(n.Data) != "" {
			return true
		}
	}
	return false
}

// flatten keeps the text of what lies beyond the limits, but not its shape. It
// drops images that are written into the page, which a model cannot read.
func flatten(parent *html.Node, indents int) {
	column := 0
	for n := range parent.ChildNodes() {
		inner := indents
		switch n.DataAtom {
		case atom.Blockquote, atom.Ul, atom.Ol, atom.Table:
			if inner++; inner > maxIndents {
				n.Data, n.DataAtom = "div", atom.Div
			}
		case atom.Img:
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return strings.HasPrefix(a.Val, "data:") })
		case atom.Td, atom.Th:
			n.Attr = slices.DeleteFunc(n.Attr, isWideSpan)
			if column++; column > maxColumns {
				undoTable(n)
			}
		}
		flatten(n, inner)
	}
}

func isWideSpan(a html.Attribute) bool {
	span, _ := strconv.Atoi(a.Val)
	return (a.Key == "colspan" || a.Key == "rowspan") && span > maxSpan
}

// undoTable renames the table, which is all that the converter goes by.
func undoTable(cell *html.Node) {
	for n := range cell.Ancestors() {
		if n.DataAtom == atom.Table {
			n.Data = "div"
			return
		}
	}
}
