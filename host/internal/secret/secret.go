// Package secret reads keys from where people keep them, and masks them in
// text that others wrote.
package secret

import (
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
)

const (
	maxBytes = 8 << 10
	// Anything shorter is a stand-in, and masking it would only garble replies.
	minMasked = 4
)

// A Secret is a key, a token or a secret URL. It prints as stars. The zero
// Secret is empty and masks nothing.
type Secret struct {
	// Behind a pointer, so that printing a struct that holds it shows an address.
	value   *string
	pattern func() *regexp.Regexp
}

// New returns a Secret that holds value.
func New(value string) Secret {
	return Secret{&value, sync.OnceValue(func() *regexp.Regexp { return spellings(value) })}
}

// Read returns the secret in file or, if file is empty, in the environment
// variable env. Errors never show the secret.
func Read(env, file string) (Secret, error) {
	text, place := os.Getenv(env), variable(env)
	if file != "" {
		data, err := readFile(file)
		if err != nil {
			return Secret{}, err
		}
		text, place = string(data), file
	}
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	switch {
	case text == "" && file == "":
		return Secret{}, fmt.Errorf("%s is not set", place)
	case text == "":
		return Secret{}, fmt.Errorf("%s is empty", place)
	case len(text) > maxBytes || strings.ContainsFunc(text, notPrintable):
		return Secret{}, fmt.Errorf("%s must hold the secret alone, as one line of plain ASCII", place)
	}
	return New(text), nil
}

func readFile(name string) ([]byte, error) {
	// Opening a named pipe would wait for a writer.
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New(name + " is not a regular file")
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, 2*maxBytes))
}

func notPrintable(r rune) bool { return r < ' ' || r > '~' }

// variable names an environment variable, unless the name looks like a secret
// that was pasted in its place.
func variable(name string) string {
	if len(name) > 64 || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		return "the environment variable named in the configuration"
	}
	return "the environment variable " + name
}

// Reveal returns the secret itself.
func (s Secret) Reveal() string {
	if s.value == nil {
		return ""
	}
	return *s.value
}

func (s Secret) String() string { return "****" }

// Mask replaces the secret in text with as many stars, so that the lengths
// inside a binary format stay true.
func (s Secret) Mask(text string) string {
	if len(s.Reveal()) < minMasked {
		return text
	}
	return s.pattern().ReplaceAllStringFunc(text, func(match string) string {
		return strings.Repeat("*", len(match))
	})
}

// spellings matches value as a server may echo it: in any case, and with any
// character escaped for JSON, a URL or HTML.
func spellings(value string) *regexp.Regexp {
	var b strings.Builder
	b.WriteString("(?i)")
	for i, r := range value {
		literal := regexp.QuoteMeta(string(r))
		if i > 0 && strings.ContainsRune(`/"\`, r) {
			literal = `\\?` + literal
		}
		literal = regexp.QuoteMeta(html.EscapeString(string(r))) + "|" + literal
		fmt.Fprintf(&b, `(?:%s|%%%02x|\\u%04[2]x|&#%[2]d;|&#x%[2]x;)`, literal, r)
	}
	return regexp.MustCompile(b.String())
}
