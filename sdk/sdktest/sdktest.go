// Package sdktest runs an authority natively under go test, vendor calls
// included, with no Wasm build and no network. Every message still goes through
// its wire form.
package sdktest

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
	"github.com/belay/belay/sdk/cases"
)

// Key is the key that a fake vendor is sent, in the header that the authority's
// description names.
const Key = "test-key"

// maxRounds stops an authority that asks for ever. The host's bound is tighter.
const maxRounds = 100

// Cases runs each case of a cases.json as a subtest.
func Cases(t *testing.T, a sdk.Authority, path string) {
	t.Helper()
	file, err := cases.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range file.Cases {
		t.Run(c.Name, func(t *testing.T) {
			err := c.Run(func(m abi.Message, vendor cases.Vendor) (abi.Reply, error) { return converse(a, m, vendor) })
			if err != nil {
				t.Error(err)
			}
		})
	}
}

// Check returns a's verdict on a GET of url, with no settings. vendor answers
// its requests, and is nil for an offline authority.
func Check(a sdk.Authority, url string, vendor http.Handler) (abi.Result, error) {
	reply, err := Ask(a, abi.Message{Op: abi.OpCheck, ID: "test", Time: cases.DefaultTime, Target: abi.Target{URL: url}}, vendor)
	if err != nil {
		return abi.Result{}, err
	}
	return *reply.Result, nil
}

// Ask is [Check] for any check or plan message. It completes the target with
// [cases.Target]. The authority's own error is returned as an [*abi.Error].
func Ask(a sdk.Authority, m abi.Message, vendor http.Handler) (abi.Reply, error) {
	info, err := a.Describe(m.Settings)
	if err != nil {
		return abi.Reply{}, err
	}
	if m.Target, err = cases.Target(m.Target); err != nil {
		return abi.Reply{}, err
	}
	reply, err := converse(a, m, func(request abi.Request) (abi.Response, error) {
		if info.Remote == nil || vendor == nil {
			return abi.Response{}, errors.New("a request needs Remote in the description, and a vendor in the test")
		}
		return exchange(vendor, info.Remote, request)
	})
	if err == nil && reply.Error != nil {
		err = reply.Error
	}
	return reply, err
}

func converse(a sdk.Authority, m abi.Message, vendor cases.Vendor) (abi.Reply, error) {
	m.ABI = abi.Version
	failed := false
	for range maxRounds {
		reply, err := abi.ParseReply(a.Handle(nil, m.AppendJSON(nil)))
		if err == nil && failed && reply.Error == nil {
			return abi.Reply{}, errors.New("after a failed exchange the host accepts only an error: return the one from Do")
		}
		if err != nil || len(reply.Requests) == 0 {
			return reply, err
		}
		m.State, m.Responses = reply.State, nil
		for _, request := range reply.Requests {
			response, err := vendor(request)
			if err != nil {
				return abi.Reply{}, err
			}
			failed = failed || !request.Expects(response.Status)
			m.Responses = append(m.Responses, response)
		}
	}
	return abi.Reply{}, errors.New("the authority never stops making requests")
}

func exchange(vendor http.Handler, remote *abi.Remote, request abi.Request) (abi.Response, error) {
	body := append([]byte(request.Body), request.Binary...)
	r, err := http.NewRequest(request.Method, "http://vendor.test"+request.Path, bytes.NewReader(body))
	if err != nil {
		return abi.Response{}, err
	}
	for name, value := range request.Headers {
		r.Header.Set(name, value)
	}
	if remote.KeyHeader != "" {
		r.Header.Set(remote.KeyHeader, remote.KeyPrefix+Key)
	}
	w := httptest.NewRecorder()
	vendor.ServeHTTP(w, r)

	response := abi.Response{Status: w.Code, Headers: map[string]string{}}
	for name := range w.Header() {
		response.Headers[strings.ToLower(name)] = w.Header().Get(name)
	}
	if utf8.Valid(w.Body.Bytes()) {
		response.Body = w.Body.String()
	} else {
		response.Binary = w.Body.Bytes()
	}
	return response, nil
}
