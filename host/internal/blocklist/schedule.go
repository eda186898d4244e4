package blocklist

import (
	"cmp"
	"os"
	"time"
)

// Due reports whether it is time to download the list. It goes by the files, so
// processes that share them also share the downloads.
func (l *List) Due() bool {
	every := cmp.Or(l.Every, DefaultEvery)
	// A time in the future means that the clock has jumped.
	within := func(d time.Duration, t time.Time) bool { return time.Since(t).Abs() < d }
	if !l.remote() || within(max(MinEvery, every/12), l.lastFailure().Time) {
		return false
	}
	if claim, err := os.Stat(l.path(claimFile)); err == nil && within(downloadTimeout, claim.ModTime()) {
		return false
	}
	old, err := l.summary()
	return err != nil || !within(every, old.updated)
}

// claim keeps the list from being due while it is downloaded, since some feeds
// allow only a few downloads a day. It fails if the list could not be stored.
func (l *List) claim() (release func(), err error) {
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return nil, err
	}
	release = func() { _ = os.Remove(l.path(claimFile)) } // one that stays runs out
	return release, os.WriteFile(l.path(claimFile), nil, 0o600)
}
