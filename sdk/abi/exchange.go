package abi

import (
	"slices"
	"strconv"
)

// A Request is an HTTP call that a module asks the host to make. The host adds
// the endpoint and the key.
type Request struct {
	Method string `json:"method"`
	// Path begins with one slash and may carry a query. It never names a host.
	Path    string            `json:"path"`
	Headers map[string]string `json:"headers,omitempty"`
	// Body is text. Binary, base64 on the wire, stands in for it otherwise.
	Body   string `json:"body,omitempty"`
	Binary []byte `json:"body_base64,omitempty"`
	// Expect lists statuses besides 2xx that are answers rather than failures,
	// such as a 404 that means "never seen".
	Expect []int `json:"expect,omitempty"`
}

// A Response is the vendor's answer to a [Request].
type Response struct {
	Status int `json:"status"`
	// Headers has lower-case names.
	Headers map[string]string `json:"headers,omitempty"`
	// Body holds a body that is valid UTF-8, and Binary any other.
	Body   string `json:"body,omitempty"`
	Binary []byte `json:"body_base64,omitempty"`
}

// Expects reports whether status is an answer to r rather than a failure.
func (r *Request) Expects(status int) bool {
	return status/100 == 2 || slices.Contains(r.Expect, status)
}

// Bytes returns the body, whichever way it came.
func (r *Response) Bytes() []byte {
	if len(r.Binary) > 0 {
		return r.Binary
	}
	return []byte(r.Body)
}

// JSON returns the body as JSON, which it may not be: see [JSON.Valid].
func (r *Response) JSON() JSON { return JSON(r.Body) }

// RetryAfter returns the seconds in the Retry-After header, or 0. It leaves the
// header's date form to the host, which has a clock.
func (r *Response) RetryAfter() float64 {
	seconds, err := strconv.ParseUint(r.Headers["retry-after"], 10, 32)
	if err != nil {
		return 0
	}
	return float64(seconds)
}
