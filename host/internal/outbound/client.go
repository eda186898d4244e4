package outbound

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/secret"
	"github.com/belay/belay/sdk/abi"
)

// A Client calls one vendor. It is safe for concurrent use.
type Client struct {
	// HTTP comes from [NewHTTPClient], and Endpoint from [ParseEndpoint].
	HTTP     *http.Client
	Endpoint string
	// Key goes in KeyHeader, after KeyPrefix, if there is such a header.
	KeyHeader, KeyPrefix string
	Key                  secret.Secret
	// MaxReply bounds a reply's body in bytes, after decompression.
	MaxReply int
	Quota    Quota
}

// request adds to a module's request what a module never sees.
func (c *Client) request(ctx context.Context, r abi.Request) (*retryablehttp.Request, error) {
	var body any
	if content := r.Body + string(r.Binary); content != "" {
		body = []byte(content)
	}
	req, err := retryablehttp.NewRequestWithContext(ctx, r.Method, c.Endpoint+r.Path, body)
	if err != nil || !strings.HasPrefix(r.Path, "/") || slices.Contains(strings.Split(req.URL.Path, "/"), "..") {
		return nil, &Failure{Cause: "the module made a malformed request"}
	}
	req.Header.Set("User-Agent", "belay")
	for name, value := range r.Headers {
		req.Header.Set(name, value)
	}
	// With these a module could have a reply packed or cut up, and so read an
	// echoed key past the mask.
	req.Header.Del("Accept-Encoding")
	req.Header.Del("Range")
	if c.KeyHeader != "" {
		req.Header.Set(c.KeyHeader, c.KeyPrefix+c.Key.Reveal())
	}
	return req, nil
}

// read returns the whole reply with the key masked. If it fails, retry tells
// whether another attempt could go better.
func (c *Client) read(resp *http.Response) (reply abi.Response, retry bool, err error) {
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, int64(c.MaxReply)+1))
	encoding := resp.Header.Get("Content-Encoding")
	switch {
	case err != nil:
		retry, err = true, &Failure{Kind: rules.FailureDown, Cause: "the vendor's reply was cut short", Detail: c.Key.Mask(err.Error())}
	case len(data) > c.MaxReply:
		err = &Failure{Cause: fmt.Sprintf("the vendor's reply is over %d bytes", c.MaxReply)}
	case encoding != "" && !strings.EqualFold(encoding, "identity"):
		err = &Failure{Cause: "the vendor's reply is in an encoding that was not asked for"}
	}
	if err != nil {
		return abi.Response{}, retry, err
	}

	reply = abi.Response{Status: resp.StatusCode, Headers: make(map[string]string, len(resp.Header))}
	for name, values := range resp.Header {
		value := strings.ToValidUTF8(strings.Join(values, ", "), "\ufffd")
		reply.Headers[c.Key.Mask(strings.ToLower(name))] = c.Key.Mask(value)
	}
	if body := c.Key.Mask(string(data)); utf8.ValidString(body) {
		reply.Body = body
	} else {
		reply.Binary = []byte(body)
	}
	return reply, false, nil
}

// unreachable explains an attempt that got no reply.
func (c *Client) unreachable(err error) (retry bool, f *Failure) {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	f = &Failure{Kind: rules.FailureDown, Cause: "the vendor could not be reached", Detail: c.Key.Mask(err.Error())}
	if Untrusted(err) {
		f.Kind, f.Cause = "", "the vendor's certificate is not trusted"
		return false, f
	}
	dns, ok := errors.AsType[*net.DNSError](err)
	return !ok || !dns.IsNotFound, f
}

// Untrusted reports whether err is about a server's certificate.
func Untrusted(err error) bool {
	return errors.As(err, new(*tls.CertificateVerificationError))
}
