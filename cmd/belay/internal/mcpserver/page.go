package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"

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
		body, p.note = body[:maxBody], "Only the first 5 MiB of this page were read.\n"
	}
	sniffed := http.DetectContentType(body)
	kind, params, _ := mime.ParseMediaType(cmp.Or(resp.Header.Get("Content-Type"), sniffed))
	if !strings.HasPrefix(kind, "text/") && !strings.HasPrefix(sniffed, "text/") {
		return p, fmt.Errorf("it is not text but %s", sniffed)
	}
	isHTML := kind == "text/html" || kind == "application/xhtml+xml"
	if p.text, err = decode(body, cmp.Or(params["charset"], "utf-8")); err != nil || raw {
		return p, err
	}
	if !isHTML {
		p.note += "Content type " + kind + " is not HTML, so here it is unchanged:\n"
		return p, nil
	}
	p.text, err = markdown(ctx, p.text, resp.Request.URL.String())
	return p, err
}

func decode(body []byte, label string) (string, error) {
	reader, err := charset.NewReaderLabel(label, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(reader)
	return string(text), err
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
