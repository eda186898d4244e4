package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// maxLine is more than the longest URL, so that a line cut here is still refused.
const maxLine = 64 << 10

// A batch yields the URLs to check.
type batch = iter.Seq2[batchItem, error]

type batchItem struct {
	url string
	// share is how much of the batch is done with this item, or -1 if unknown.
	share float64
}

func listed(urls []string) batch {
	return func(yield func(batchItem, error) bool) {
		for i, url := range urls {
			if !yield(batchItem{url, float64(i+1) / float64(len(urls))}, nil) {
				return
			}
		}
	}
}

// lines yields the lines of f that are not blank, each as soon as it arrives.
func lines(ctx context.Context, f *os.File) batch {
	return func(yield func(batchItem, error) bool) {
		var size, read int64
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
		text := transform.NewReader(f, transform.Chain(unicode.BOMOverride(transform.Nop), runes.Map(endLine)))
		r := bufio.NewReaderSize(text, maxLine)
		for {
			line, err := interruptibly(ctx, func() (string, error) { return readLine(r) })
			if errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				yield(batchItem{}, fmt.Errorf("reading standard input: %w", err))
				return
			}
			item := batchItem{url: line, share: -1}
			if read += int64(len(line)) + 1; size > 0 {
				item.share = float64(read) / float64(size)
			}
			if len(line) < maxLine-1 {
				item.url = strings.TrimSpace(line)
			}
			if item.url != "" && !yield(item, nil) {
				return
			}
		}
	}
}

// endLine lets a carriage return end a line. The URL parser would drop it, and join
// two URLs into one.
func endLine(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

// readLine returns the next line, or as much of it as fits r's buffer.
func readLine(r *bufio.Reader) (string, error) {
	start, more, err := r.ReadLine()
	line := string(start)
	for more && err == nil {
		if _, more, err = r.ReadLine(); errors.Is(err, io.EOF) {
			return line, nil
		}
	}
	return line, err
}

// interruptibly abandons a read that is still blocked when ctx ends.
func interruptibly(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}
