// Package client lets the command use a server in place of a host of its own.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/belay/belay/cmd/belay/internal/api"
	"github.com/belay/belay/cmd/belay/internal/tokens"
	"github.com/belay/belay/host"
)

const (
	// callTimeout leaves room for the server's longest wait.
	callTimeout    = api.MaxWait + 10*time.Second
	connectTimeout = 5 * time.Second
	maxReply       = 64 << 20
)

// A Client calls one server with the tokens in the environment. It is safe for
// concurrent use.
type Client struct {
	// Waiting, if not nil, is called when a check begins to wait for a person.
	Waiting func(host.Decision)

	base string
	http *http.Client
}

// New returns a client of the server at address. It connects to nothing yet.
func New(address string) (*Client, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery+u.Fragment != "" {
		return nil, errors.New("write the server's address like http://127.0.0.1:8787 or https://belay.example")
	}
	transport := &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		ResponseHeaderTimeout: callTimeout,
		// The server keeps an idle connection for longer, so none is closed as it is reused.
		IdleConnTimeout:     30 * time.Second,
		MaxIdleConnsPerHost: 16,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
	}
	// Only the server that was named may see a token, or decide.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{base: strings.TrimRight(u.String(), "/"), http: &http.Client{Transport: transport, CheckRedirect: stay}}, nil
}

// Close drops the idle connections.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

// call sends body, or a GET if that is nil, and returns the reply.
func call[Reply any](ctx context.Context, c *Client, role tokens.Role, path string, body any) (reply Reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	stream, err := c.open(ctx, role, path, body)
	if err != nil {
		return reply, err
	}
	defer stream.Close()
	data, err := io.ReadAll(io.LimitReader(stream, maxReply))
	if err != nil || json.Unmarshal(data, &reply) != nil {
		return *new(Reply), c.errGarbled()
	}
	return reply, nil
}

func (c *Client) open(ctx context.Context, role tokens.Role, path string, body any) (io.ReadCloser, error) {
	req, err := c.request(ctx, role, path, body)
	if err != nil {
		return nil, err
	}
	resp, err := c.http.Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("the server at %s did not answer (%w)", c.base, failed.Err)
	} else if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	refused := refusal{&api.Error{Status: resp.StatusCode}}
	if json.NewDecoder(io.LimitReader(resp.Body, 4<<10)).Decode(refused.body) != nil || refused.body.Message == "" {
		return nil, fmt.Errorf("the server at %s answered with HTTP %d", c.base, resp.StatusCode)
	}
	return nil, refused
}

func (c *Client) request(ctx context.Context, role tokens.Role, path string, body any) (*http.Request, error) {
	secret, err := secretFor(role)
	if err != nil {
		return nil, err
	}
	method, data := http.MethodGet, new(bytes.Buffer)
	if body != nil {
		method = http.MethodPost
		encoder := json.NewEncoder(data)
		encoder.SetEscapeHTML(false) // a page's markup would grow sixfold
		if err := encoder.Encode(body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, c.base+path, data)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+secret)
	req.Header.Set("Content-Type", "application/json")
	return req, nil
}

// secretFor returns the token to use for what needs the given role. A check
// prefers the harness's, which may report a redirect, and the approver's is a last resort.
func secretFor(need tokens.Role) (string, error) {
	for _, role := range []tokens.Role{tokens.Harness, tokens.Agent, tokens.Approver} {
		if secret := role.FromEnv(); role >= need && secret != "" {
			return secret, nil
		}
	}
	return "", fmt.Errorf("with BELAY_SERVER set this takes %s, which is not set", need.Variable())
}

func (c *Client) errGarbled() error {
	return fmt.Errorf("the answer from %s is cut short, or is not Belay's", c.base)
}

// A refusal is the server's account of a call that failed. It matches the host's
// errors as the server's own did.
type refusal struct{ body *api.Error }

func (r refusal) Error() string { return "the server says: " + r.body.Message }

func (r refusal) Is(target error) bool {
	return (target == host.ErrNotFound || target == host.ErrConflict) && api.StatusOf(target) == r.body.Status
}
