// Package fakevendor imitates the vendors behind the bundled authorities, errors
// included, from their published descriptions. Each fake is an http.Handler that
// is safe for concurrent use:
//
//	vendor := fakevendor.NewKovrex("key")
//	vendor.Set("https://bad.test/", "MALICIOUS")
//	vendor.Next(fakevendor.Reply{Status: 503})
//	server := httptest.NewServer(vendor)
package fakevendor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"
)

// A Reply is one answer of a fake. Its status is 200 unless given.
type Reply struct {
	Status int
	Header http.Header
	Body   string
	// Delay holds the reply back, or until the caller gives up.
	Delay time.Duration
}

// A Request is what a fake was sent.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	Body   string
}

// A Fake is the part that all vendors share: a script and a record.
type Fake struct {
	answer func(*http.Request) Reply // runs under mu, which also guards the vendor's data

	mu       sync.Mutex
	script   []Reply
	always   *Reply
	requests []Request
}

// Next queues replies, each to be sent once in place of the vendor's own.
func (f *Fake) Next(replies ...Reply) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.script = append(f.script, replies...)
}

// Always sends reply in place of the vendor's own, until called with nil.
func (f *Fake) Always(reply *Reply) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.always = reply
}

// Requests returns the requests so far, oldest first.
func (f *Fake) Requests() []Request {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.requests)
}

// Count returns the number of requests so far.
func (f *Fake) Count() int { return len(f.Requests()) }

func (f *Fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	reply := f.reply(r, string(body))
	select {
	case <-time.After(reply.Delay):
	case <-r.Context().Done():
		return
	}
	maps.Copy(w.Header(), reply.Header)
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	_, _ = io.WriteString(w, reply.Body) // the caller may have gone
}

func (f *Fake) reply(r *http.Request, body string) Reply {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.requests = append(f.requests, Request{r.Method, r.URL, r.Header.Clone(), body})
	if len(f.script) > 0 {
		reply := f.script[0]
		f.script = f.script[1:]
		return reply
	}
	if f.always != nil {
		return *f.always
	}
	return f.answer(r)
}

type object = map[string]any

func jsonReply(status int, body object) Reply {
	text, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return Reply{Status: status, Header: http.Header{"Content-Type": {"application/json"}}, Body: string(text)}
}

// webURL parses an absolute http or https URL.
func webURL(raw string) (*url.URL, bool) {
	u, err := url.Parse(raw)
	return u, err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}
