package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// maxBody bounds a page after decompression.
const maxBody = 5 << 20

// A page is a response as text for a model.
type page struct {
	url  string
	text string
	// note says how the text differs from what was asked for.
	note string
}

func readPage(ctx context.Context, resp *http.Response, raw bool) (p page, err error) {
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxBody+1))
	if err != nil {
		return p, err
	}
	if len(body) > maxBody {
		end := maxBody
		for end > maxBody-utf8.UTFMax && !utf8.RuneStart(body[end]) {
			end--
		}
		body, p.note = body[:end], "Only the first 5 MiB of this page were read.\n"
	}
	sniffed := http.DetectContentType(body)
	contentType := resp.Header.Get("Content-Type")
	kind, _, _ := strings.Cut(strings.ToLower(cmp.Or(contentType, sniffed)), ";")
	kind = strings.TrimSpace(kind)
	if !strings.HasPrefix(kind, "text/") && !strings.HasPrefix(sniffed, "text/") {
		return p, fmt.Errorf("it is not text but %s", sniffed)
	}
	isHTML := kind == "text/html" || kind == "application/xhtml+xml"
	if p.text, err = decode(body, contentType); err != nil || raw {
		return p, err
	}
	if !isHTML {
		p.note += "Content type " + kind + " is not HTML, so here it is unchanged:\n"
		return p, nil
	}
	p.text, err = markdown(ctx, p.text, resp.Request.URL.String())
	return p, err
}

// decode believes a byte order mark or the header, then text that is valid UTF-8,
// and only then the page's own <meta>.
func decode(body []byte, contentType string) (text string, err error) {
	if encoding, _, certain := charset.DetermineEncoding(body, contentType); certain || !utf8.Valid(body) {
		body, err = encoding.NewDecoder().Bytes(body)
	}
	return strings.TrimPrefix(string(body), "\ufeff"), err
}

// excerpt counts in characters, as the reference server does.
func (p page) excerpt(start, length int) string {
	header, text := p.note+"Contents of "+p.url+":\n", []rune(p.text)
	if start >= len(text) {
		return header + "<error>No more content available.</error>"
	}
	end := min(start+length, len(text))
	if end == len(text) {
		return header + string(text[start:])
	}
	return fmt.Sprintf("%s%s\n\n<error>Content truncated. Call fetch with a start_index of %d to read on.</error>", header, string(text[start:end]), end)
}
