package plugins

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

const (
	// maxPathBytes fits the longest URL that is checked, percent-encoded.
	maxPathBytes   = 64 << 10
	maxHeaders     = 32
	maxHeaderBytes = 8 << 10
)

func validateRequest(request *abi.Request, keyHeader string) error {
	// TRACE would echo the key, and CONNECT names a host.
	if !slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}, request.Method) {
		return fmt.Errorf("method %.20q is not GET, HEAD, POST, PUT, PATCH or DELETE", request.Method)
	}
	if err := validatePath(request.Path); err != nil {
		return fmt.Errorf("path %.80q %w", request.Path, err)
	}
	if request.Body != "" && len(request.Binary) > 0 {
		return errors.New("it has both body and body_base64")
	}
	if len(request.Headers) > maxHeaders {
		return fmt.Errorf("it has over %d headers", maxHeaders)
	}
	for name, value := range request.Headers {
		if err := validateHeader(name, value, keyHeader); err != nil {
			return fmt.Errorf("header %.80q %w", name, err)
		}
	}
	return nil
}

// validatePath accepts only a path that stays on the endpoint's host and under
// its base path, however leniently the server reads it.
func validatePath(target string) error {
	path, _, _ := strings.Cut(target, "?")
	switch {
	case len(target) > maxPathBytes:
		return fmt.Errorf("is over %d bytes", maxPathBytes)
	case !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//"):
		return errors.New("must begin with exactly one slash, and cannot name a host")
	case !isVisibleASCII(target) || strings.Contains(target, "#") || strings.Contains(path, `\`):
		return errors.New("has a character that must be percent-encoded")
	}
	if _, err := url.PathUnescape(path); err != nil {
		return errors.New("has a bad percent escape")
	}
	for segment := range strings.FieldsFuncSeq(decodeFully(path), isSlash) {
		// Some servers drop a ";parameter", or the spaces after a name.
		if end := strings.IndexAny(segment, ";?#\x00"); end >= 0 {
			segment = segment[:end]
		}
		if strings.TrimRight(segment, " \t\r\n") == ".." {
			return errors.New(`has a ".." segment, which could leave the endpoint`)
		}
	}
	return nil
}

func isSlash(r rune) bool { return r == '/' || r == '\\' }

// decodeFully undoes percent-encoding of any depth, since each proxy on the way
// to a vendor may undo one layer.
func decodeFully(path string) string {
	decoded := make([]byte, 0, len(path))
	for i := range len(path) {
		decoded = append(decoded, path[i])
		for start := len(decoded) - 3; start >= 0 && decoded[start] == '%'; start -= 2 {
			char, err := url.PathUnescape(string(decoded[start:]))
			if err != nil {
				break
			}
			decoded = append(decoded[:start], char...)
		}
	}
	return string(decoded)
}

func validateHeader(name, value, keyHeader string) error {
	switch {
	case !isHeaderName(name):
		return errors.New("is not a name of letters, digits, hyphens and underscores")
	case !isHeaderValue(value) || len(value) > maxHeaderBytes:
		return fmt.Errorf("must be printable ASCII of at most %d bytes", maxHeaderBytes)
	case foldHeader(name) == foldHeader(keyHeader):
		return errors.New("carries the key, which only the host sets")
	case isTransportHeader(name):
		return errors.New("is one that only the host sets")
	}
	return nil
}

// foldHeader gives one spelling to the names that some servers take as equal.
func foldHeader(name string) string {
	return strings.ReplaceAll(strings.ToLower(name), "_", "-")
}

// isTransportHeader reports whether a header steers the connection, the framing
// or the routing of a request. The encoding and range of a response are the
// host's too, since it must read a body whole to take an echoed key out of it.
func isTransportHeader(name string) bool {
	name = foldHeader(name)
	switch name {
	case "host", "connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade",
		"content-length", "expect", "accept-encoding", "range", "http2-settings",
		"forwarded", "x-host", "x-original-url", "x-rewrite-url", "x-http-method-override":
		return true
	}
	return strings.HasPrefix(name, "proxy-") || strings.HasPrefix(name, "x-forwarded-")
}

func isHeaderName(name string) bool { return isID(name) && !strings.Contains(name, ".") }

func isHeaderValue(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
}

func isVisibleASCII(text string) bool {
	return isHeaderValue(text) && !strings.Contains(text, " ")
}
