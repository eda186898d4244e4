package blocklist

import (
	"errors"
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"
	"time"
)

const (
	// DefaultEvery is how often a list is downloaded, unless its Spec says.
	DefaultEvery = 12 * time.Hour
	// MinEvery is the shortest interval that any known feed tolerates.
	MinEvery = 5 * time.Minute
	// KeyMark stands for the key in a URL.
	KeyMark = "{key}"
)

// A Spec is one [lists.NAME] table.
type Spec struct {
	Name string
	// Source is an absolute path, or a URL that [CheckURL] accepts.
	Source string
	// KeyEnv names the variable whose value replaces [KeyMark] in Source.
	KeyEnv string
	// Subdomains makes plain domains and hosts-file entries cover their subdomains.
	Subdomains bool
	// Every is how often a long-lived host downloads the list.
	Every time.Duration
}

func (s Spec) remote() bool { return !filepath.IsAbs(s.Source) }

func (s Spec) shownSource() string {
	if u, err := url.Parse(s.Source); s.remote() && err == nil {
		return u.Scheme + "://" + u.Host
	}
	return s.Source
}

// CheckURL says whether a list may be downloaded from source. Its errors do not
// repeat the URL, which may hold a key.
func CheckURL(source string) error {
	u, err := url.Parse(source)
	if err != nil || u.Hostname() == "" {
		return errors.New("it is not a valid URL")
	}
	if u.Scheme != "https" && (u.Scheme != "http" || !onLoopback(u)) {
		return errors.New("it must be https, or http on loopback, so that nobody on the way can change the list")
	}
	return nil
}

func onLoopback(u *url.URL) bool {
	addr, err := netip.ParseAddr(u.Hostname())
	return err == nil && addr.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
}
