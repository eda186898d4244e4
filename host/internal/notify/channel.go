package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/belay/belay/host/internal/outbound"
	"github.com/belay/belay/host/internal/secret"
)

// The kinds of channel.
const (
	Webhook = "webhook"
	Ntfy    = "ntfy"
	Slack   = "slack"
)

// A Channel is one [notify.NAME] table.
type Channel struct {
	Name, Kind string
	// The address is in one of these three.
	URL, URLEnv, URLFile string
	// The key signs a webhook, or is an ntfy access token.
	KeyEnv, KeyFile string
}

// A destination is a channel with its secrets read. Any address counts as one:
// a Slack URL is a password, and so is the name of a public ntfy topic.
type destination struct {
	Channel
	address, key secret.Secret
}

func (c Channel) resolve() (d destination, err error) {
	d = destination{Channel: c, address: secret.New(c.URL)}
	if c.URL == "" {
		if d.address, err = secret.Read(c.URLEnv, c.URLFile); err != nil {
			return d, fmt.Errorf("no URL: %w", err)
		}
	}
	if _, err := outbound.ParseURL(d.address.Reveal()); err != nil {
		return d, fmt.Errorf("the URL %w", err)
	}
	if c.KeyEnv != "" || c.KeyFile != "" {
		if d.key, err = secret.Read(c.KeyEnv, c.KeyFile); err != nil {
			return d, fmt.Errorf("no key: %w", err)
		}
	}
	return d, nil
}

// A refusal is a reply that is not 2xx. It leaves out the body, in which many
// servers repeat the secret path.
type refusal struct {
	status     int
	retryAfter time.Duration
}

func (r *refusal) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("the service answered HTTP %d %s", r.status, http.StatusText(r.status)))
	if r.status/100 != 5 && r.status != http.StatusTooManyRequests {
		text += "; check the URL and the key"
	}
	return text
}

// send makes one attempt. Its errors never show the address or the key.
func (d destination) send(ctx context.Context, client *http.Client, m message) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	header, body, err := d.encode(m)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, d.address.Reveal(), bytes.NewReader(body))
	if err != nil {
		return errors.New("the URL is malformed")
	}
	req.Header = header
	resp, err := client.Do(req)
	if err != nil {
		return noReply(ctx, err)
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		wait, _ := outbound.RetryAfter(resp.Header)
		return &refusal{resp.StatusCode, wait}
	}
	return nil
}

// noReply picks from err only what cannot hold a part of the address, since for
// some services even the host's name is the secret.
func noReply(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return errors.New("the service did not answer in time")
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("the service's name could not be resolved")
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("the service could not be reached: %w", op.Err)
	}
	if outbound.Untrusted(err) {
		return errors.New("the service's certificate is not trusted")
	}
	return errors.New("the service gave no valid reply")
}

func (d destination) encode(m message) (http.Header, []byte, error) {
	header := http.Header{"User-Agent": {"belay"}, "Content-Type": {"application/json"}}
	switch d.Kind {
	case Ntfy:
		header.Set("Content-Type", "text/plain; charset=utf-8")
		header.Set("Title", m.title)
		if m.link != "" {
			header.Set("Click", m.link)
		}
		if token := d.key.Reveal(); token != "" {
			header.Set("Authorization", "Bearer "+token)
		}
		return header, []byte(m.text), nil
	case Slack:
		// defang has left no angle brackets to escape.
		text := strings.ReplaceAll(m.title+"\n"+m.text, "&", "&amp;")
		body, err := json.Marshal(map[string]any{"text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false})
		return header, body, err
	default:
		body, err := json.Marshal(event{m.kind, m.title, m.text, m.link, m.data})
		return header, body, errors.Join(err, sign(header, d.key, m.id, time.Now(), body))
	}
}

// An event is the body of a webhook.
type event struct {
	Type    string `json:"type"`
	Title   string `json:"title"`
	Text    string `json:"text"`
	Link    string `json:"link,omitempty"`
	Request any    `json:"request,omitempty"`
}

// sign follows Standard Webhooks, for which most languages have a verifier.
func sign(header http.Header, key secret.Secret, id string, now time.Time, body []byte) error {
	raw := []byte(key.Reveal())
	if encoded, ok := strings.CutPrefix(key.Reveal(), "whsec_"); ok {
		var err error
		if raw, err = base64.StdEncoding.DecodeString(encoded); err != nil || len(raw) == 0 {
			return errors.New("a key that begins with whsec_ must go on in base64")
		}
	}
	timestamp := strconv.FormatInt(now.Unix(), 10)
	mac := hmac.New(sha256.New, raw)
	fmt.Fprintf(mac, "%s.%s.%s", id, timestamp, body)
	header.Set("Webhook-Id", id)
	header.Set("Webhook-Timestamp", timestamp)
	header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return nil
}
