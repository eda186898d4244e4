package blocklist

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	// maxBytes bounds a list, both packed and unpacked.
	maxBytes        = 512 << 20
	answerTimeout   = 30 * time.Second
	downloadTimeout = 5 * time.Minute
	maxRedirects    = 5
)

// read parses the list from its source. Its errors hold no key.
func (s Spec) read(ctx context.Context) (*feed, error) {
	if !s.remote() {
		file, err := os.Open(s.Source)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return unpackAndParse(file)
	}
	if s.KeyEnv == "" {
		return download(ctx, s.Source)
	}
	key := url.QueryEscape(strings.TrimSpace(os.Getenv(s.KeyEnv)))
	if key == "" {
		return nil, fmt.Errorf("its key is missing; set %s", s.KeyEnv)
	}
	f, err := download(ctx, strings.ReplaceAll(s.Source, KeyMark, key))
	if err != nil && strings.Contains(err.Error(), key) {
		err = errors.New(strings.ReplaceAll(err.Error(), key, KeyMark))
	}
	return f, err
}

func download(ctx context.Context, address string) (*feed, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	req.Header.Set("User-Agent", "Belay block-list updater") // PhishTank refuses a generic one
	client := http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, ResponseHeaderTimeout: answerTimeout, DisableKeepAlives: true},
		CheckRedirect: checkRedirect,
		Timeout:       downloadTimeout,
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, statusError(resp.StatusCode)
	}
	body := &lastByte{Reader: resp.Body}
	text, err := unpack(body)
	if err != nil {
		return nil, err
	}
	f, err := parse(text)
	// With neither a length nor a checksum, a cut shows only as an unfinished line.
	unframed := resp.ContentLength < 0 && resp.TransferEncoding == nil && !resp.Uncompressed && !text.packed
	if err == nil && unframed && body.last != '\n' {
		return nil, io.ErrUnexpectedEOF
	}
	return f, err
}

func unpackAndParse(r io.Reader) (*feed, error) {
	text, err := unpack(r)
	if err != nil {
		return nil, err
	}
	return parse(text)
}

// withoutURL drops the URL that net/http puts in its errors, since it may hold a key.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	req.Header.Del("Referer") // it would carry the key
	switch {
	case len(via) > maxRedirects:
		return errors.New("the server redirects too often")
	case req.URL.Scheme != "https" && !onLoopback(req.URL):
		return errors.New("the server redirects to an address that is not https")
	case onLoopback(req.URL) && !onLoopback(via[0].URL):
		return errors.New("the server redirects to this machine")
	}
	return nil
}

func statusError(status int) error {
	const bandwidthLimitExceeded = 509 // PhishTank's way to say 429
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("the server answered HTTP %d; the key needs attention", status)
	case http.StatusTooManyRequests, bandwidthLimitExceeded:
		return fmt.Errorf("the server answered HTTP %d; download the list less often", status)
	}
	return fmt.Errorf("the server answered HTTP %d", status)
}

type lastByte struct {
	io.Reader
	last byte
}

func (r *lastByte) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if n > 0 {
		r.last = p[n-1]
	}
	return n, err
}

type unpacked struct {
	io.Reader
	packed bool
}

// unpack goes by a file's first bytes, as feed URLs often have no extension.
func unpack(r io.Reader) (unpacked, error) {
	source := bufio.NewReader(bounded(r))
	start, err := source.Peek(4)
	var text io.Reader
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		text, err = gzip.NewReader(source)
	case bytes.HasPrefix(start, []byte("BZh")):
		text = bzip2.NewReader(source)
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		text, err = unzip(source)
	default:
		return unpacked{Reader: source}, nil
	}
	return unpacked{Reader: bounded(text), packed: true}, err
}

// bounded fails with an [http.MaxBytesError] after maxBytes.
func bounded(r io.Reader) io.Reader { return http.MaxBytesReader(nil, io.NopCloser(r), maxBytes) }

func unzip(r io.Reader) (io.Reader, error) {
	content, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(archive.File, func(f *zip.File) bool {
		return f.FileInfo().IsDir() || strings.HasPrefix(f.Name, "__MACOSX/")
	})
	if len(files) != 1 {
		return nil, fmt.Errorf("the zip archive holds %d files, not one", len(files))
	}
	return files[0].Open()
}
