package sdk

import (
	"errors"
	"strconv"

	"github.com/belay/belay/sdk/abi"
)

var errPending = errors.New("waiting for the vendor")

// A Call is one question to an authority.
type Call struct {
	Target abi.Target
	// Settings have passed Describe.
	Settings abi.JSON
	// ID is random, and the same throughout one check. It suits an idempotency key.
	ID string
	// Time is when the check began, in Unix seconds. A module has no real clock.
	Time int64

	explain   func(abi.Response) abi.Error
	responses []abi.Response // of all rounds so far
	used      int
	pending   []abi.Request
}

func newCall(m *abi.Message, explain func(abi.Response) abi.Error) (*Call, error) {
	call := &Call{Target: m.Target, Settings: m.Settings, ID: m.ID, Time: m.Time, explain: explain}
	if m.State != "" {
		earlier, err := abi.ParseMessage([]byte(m.State))
		if err != nil {
			return nil, errors.New("unreadable state: " + err.Error())
		}
		call.responses = earlier.Responses
	}
	call.responses = append(call.responses, m.Responses...)
	return call, nil
}

// state carries the responses so far into the next round.
func (c *Call) state() string {
	if len(c.responses) == 0 {
		return ""
	}
	earlier := abi.Message{Responses: c.responses}
	return string(earlier.AppendJSON(nil))
}

// Do sends a request to the vendor. It fails unless the status is 2xx or one
// that the request expects. Return its error as it is, or wrapped.
//
// A module never waits. The first time, Do returns an error; the host makes the
// request and runs your function again from the top, and now Do returns the
// response. So the function must make the same requests, in the same order,
// each time. Requests made before the first error is returned go out together.
// Earlier rounds' responses travel in the reply, and count towards its 1 MiB.
func (c *Call) Do(request abi.Request) (abi.Response, error) {
	if c.used == len(c.responses) {
		if request.Method == "" {
			request.Method = "GET"
		}
		c.pending = append(c.pending, request)
		return abi.Response{}, errPending
	}
	response := c.responses[c.used]
	c.used++
	if request.Expects(response.Status) {
		return response, nil
	}
	failure := abi.Error{RetryAfterSeconds: response.RetryAfter()}
	if c.explain != nil {
		failure = c.explain(response)
	}
	if failure.Message == "" {
		failure.Message = "the vendor answered HTTP " + strconv.Itoa(response.Status)
	}
	return response, &failure
}

// Escape percent-encodes s for a query, a form or a path segment. It leaves only
// letters, digits and -._~ as they are. Package net/url would link fmt.
func Escape(s string) string {
	const hex = "0123456789ABCDEF"
	out := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		switch {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9', c == '-', c == '.', c == '_', c == '~':
			out = append(out, c)
		default:
			out = append(out, '%', hex[c>>4], hex[c&15])
		}
	}
	return string(out)
}
