package redis

import (
	"bytes"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/belay/belay/cache"
)

// A record reads back as it was written, and with one byte changed, not at all.
func FuzzDecode(f *testing.F) {
	f.Add([]byte("value"), uint(3), byte(1))
	f.Add([]byte{}, uint(24), byte(1))
	f.Fuzz(func(t *testing.T, value []byte, at uint, flip byte) {
		raw := encode(cache.Record{Value: value, TTL: time.Hour})
		raw[at%uint(len(raw))] ^= flip
		got, err := decode(raw)
		if (err == nil) != (flip == 0) || err == nil && !bytes.Equal(got.value, value) {
			t.Errorf("decode(%q) = %q, %v", raw, got.value, err)
		}
	})
}

// However a password is typed, it reaches neither an error nor the server's name.
func FuzzPasswordInURL(f *testing.F) {
	f.Add("1/", "?x=")
	f.Add("@", "#")
	f.Fuzz(func(t *testing.T, before, after string) {
		o, err := parseURL("redis://user:" + before + "s3cret" + after + "@redis.test")
		if err != nil && strings.Contains(err.Error(), "s3cret") || err == nil && o.connection.Addrs[0] != "redis.test:6379" {
			t.Errorf("parseURL = %v, %v", o.connection.Addrs, err)
		}
		o, err = parseURL("redis://" + url.UserPassword("user", before).String() + "@redis.test")
		if err != nil || o.connection.Password != before {
			t.Errorf("password %q came out as %q, %v", before, o.connection.Password, err)
		}
	})
}
