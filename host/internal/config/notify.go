package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/belay/belay/host/internal/notify"
	"github.com/belay/belay/host/internal/outbound"
)

type notifyTable struct {
	Kind    string `toml:"kind"`
	URL     string `toml:"url"`
	URLEnv  string `toml:"url_env"`
	URLFile string `toml:"url_file"`
	KeyEnv  string `toml:"key_env"`
	KeyFile string `toml:"key_file"`
}

func (r *reader) channels(tables map[string]notifyTable) []notify.Channel {
	var all []notify.Channel
	for name, t := range sorted(tables) {
		at := key{"notify", name}
		r.name(at, name)
		c := notify.Channel{
			Name:    name,
			Kind:    r.choice(at.to("kind"), cmp.Or(t.Kind, name), "", notify.Ntfy, notify.Slack, notify.Webhook),
			URL:     strings.TrimSpace(t.URL),
			URLEnv:  strings.TrimSpace(t.URLEnv),
			URLFile: r.resolve(at.to("url_file"), t.URLFile),
			KeyEnv:  strings.TrimSpace(t.KeyEnv),
			KeyFile: r.resolve(at.to("key_file"), t.KeyFile),
		}
		r.channelURL(at, c)
		r.channelKey(at, c)
		all = append(all, c)
	}
	return all
}

func (r *reader) channelURL(at key, c notify.Channel) {
	switch _, err := outbound.ParseURL(c.URL); {
	case given(c.URL, c.URLEnv, c.URLFile) != 1:
		r.fail(at, errors.New("give exactly one of url, url_env and url_file"))
	case c.URL != "" && c.Kind == notify.Slack:
		r.fail(at.to("url"), errors.New("a Slack URL is a password; keep it out of this file with url_env or url_file"))
	case c.URL != "" && err != nil:
		r.fail(at.to("url"), fmt.Errorf("the URL %w", err))
	}
}

func (r *reader) channelKey(at key, c notify.Channel) {
	switch keys := given(c.KeyEnv, c.KeyFile); {
	case keys > 1:
		r.fail(at.to("key_file"), errors.New("key_env is set too; keep one of the two"))
	case keys == 0 && c.Kind == notify.Webhook:
		r.fail(at, errors.New("a webhook is signed; give its key with key_env or key_file"))
	case keys == 1 && c.Kind == notify.Slack:
		r.fail(at, errors.New("a Slack URL needs no key; remove key_env or key_file"))
	}
}

func given(values ...string) int {
	return len(slices.DeleteFunc(values, func(v string) bool { return v == "" }))
}

// inboxURL allows plain http anywhere, since Belay only ever prints it.
func (r *reader) inboxURL(value string) string {
	if value = strings.TrimSpace(value); value == "" {
		return ""
	}
	u, err := url.Parse(value)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(value, "?#<> ") {
		r.fail(key{"inbox_url"}, errors.New("write it like https://belay.example, with no password, query or fragment"))
		return ""
	}
	return strings.TrimRight(u.String(), "/")
}
