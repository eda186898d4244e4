package redis_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/cachetest"
	"github.com/belay/belay/cache/redis"
)

func Example() {
	server, err := miniredis.Run() // stands in for Redis
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	store, err := redis.Open("redis://" + server.Addr() + "/0?prefix=fleet")
	if err != nil {
		fmt.Println(err)
		return
	}
	defer store.Close()
	fmt.Println(store.List(context.Background(), "approval/"))
	// Output: map[] <nil>
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

// address returns a URL whose timeout a loaded machine does not reach.
func address(addr string) string { return "redis://" + addr + "?timeout=10s" }

func open(t testing.TB, url string) *redis.Store {
	t.Helper()
	s, err := redis.Open(url)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func put(s cache.Store, key string, r cache.Record) error {
	return s.Update(context.Background(), key, func([]byte) (cache.Record, error) { return r, nil })
}

func grant(value string) cache.Record {
	return cache.Record{Value: []byte(value), TTL: time.Hour, Durable: true}
}

func get(t testing.TB, s cache.Store, key string) string {
	t.Helper()
	values, err := s.Get(context.Background(), key)
	must(t, err)
	return string(values[0])
}

func count(s cache.Store) error {
	return s.Update(context.Background(), "count/1", func(old []byte) (cache.Record, error) {
		n, _ := strconv.Atoi(string(old))
		return grant(strconv.Itoa(n + 1)), nil
	})
}

// eventually tries f until it succeeds.
func eventually(t testing.TB, f func() error) {
	t.Helper()
	err := f()
	for deadline := time.Now().Add(time.Minute); err != nil && time.Now().Before(deadline); err = f() {
		time.Sleep(20 * time.Millisecond)
	}
	must(t, err)
}

// contract runs the suite, with a prefix for each of its tests.
func contract(t *testing.T, url string, sleep func(time.Duration)) {
	cachetest.Run(t, func(t *testing.T) cachetest.Backend {
		url := url + "&prefix=" + rand.Text()
		return cachetest.Backend{Shared: true, Sleep: sleep, Open: func() cache.Store { return open(t, url) }}
	})
}

func TestContractOnMiniredis(t *testing.T) {
	t.Parallel()
	server := miniredis.RunT(t)
	contract(t, address(server.Addr()), func(d time.Duration) {
		server.FastForward(d)
		time.Sleep(d) // a durable record expires by the client's clock
	})
}

// recordKey returns the Redis key of the server's only record.
func recordKey(t *testing.T, server *miniredis.Miniredis) string {
	for _, key := range server.Keys() {
		if strings.Contains(key, ":record:") {
			return key
		}
	}
	t.Fatal("there is no record")
	return ""
}

func TestOrdinaryKeysArePrefixedAndExpire(t *testing.T) {
	server := miniredis.RunT(t)
	s := open(t, address(server.Addr()))
	must(t, put(s, "grant/1", cache.Record{Value: []byte("v"), TTL: time.Hour}))
	must(t, s.Append(t.Context(), time.Hour, cache.Entry{Time: time.Now()}))
	for _, key := range server.Keys() {
		if !strings.HasPrefix(key, "belay:") {
			t.Errorf("key %q has no prefix", key)
		}
	}
	if got := get(t, open(t, address(server.Addr())+"&prefix=other"), "grant/1"); got != "" {
		t.Errorf("another prefix sees %q", got)
	}
	if server.FastForward(time.Hour); len(server.Keys()) > 0 {
		t.Errorf("these keys never expire: %q", server.Keys())
	}
}

func TestIndexLetsGoOfExpiredKeys(t *testing.T) {
	server := miniredis.RunT(t)
	s := open(t, address(server.Addr()))
	must(t, put(s, "grant/1", grant("v")))
	index := strings.Replace(recordKey(t, server), "record:grant/1", "keys:grant/", 1)
	for i := range 20 {
		_, err := server.ZAdd(index, 1000, "grant/old"+strconv.Itoa(i))
		must(t, err)
		must(t, server.Set(strings.Replace(index, "keys:grant/", "record:grant/old", 1)+strconv.Itoa(i), "durable"))
	}
	must(t, put(s, "grant/1", grant("v")))
	must(t, put(s, "grant/1", grant("v")))
	if keys := fmt.Sprint(server.Keys()); strings.Contains(keys, "grant/old") {
		t.Errorf("expired records are left: %s", keys)
	}
	if members, err := server.ZMembers(index); len(members) != 1 || err != nil {
		t.Errorf("the index holds %q, %v", members, err)
	}
}

func TestRecordWithoutATTLStillExpires(t *testing.T) {
	server := miniredis.RunT(t)
	s := open(t, address(server.Addr()))
	for ttl, want := range map[time.Duration]string{time.Millisecond: "", time.Hour: "v"} {
		must(t, put(s, "grant/1", cache.Record{Value: []byte("v"), TTL: ttl}))
		raw, err := server.Get(recordKey(t, server))
		must(t, err)
		key := recordKey(t, server)
		server.Del(key)
		must(t, server.Set(key, raw))
		time.Sleep(2 * time.Millisecond)
		if got := get(t, s, "grant/1"); got != want {
			t.Errorf("with a TTL of %v lost, Get = %q", ttl, got)
		}
	}
}

func TestDamagedOrNewerRecordIsAnError(t *testing.T) {
	server := miniredis.RunT(t)
	s := open(t, address(server.Addr()))
	must(t, put(s, "grant/1", grant("value")))
	key := recordKey(t, server)
	good, err := server.Get(key)
	must(t, err)
	for _, raw := range []string{"", "BLY", "value", good[:10], good[:len(good)-1], good + "s", "BLY\x03" + good[4:]} {
		must(t, server.Set(key, raw))
		_, getErr := s.Get(t.Context(), "missing/1", "grant/1")
		_, listErr := s.List(t.Context(), "grant/")
		for _, err := range []error{getErr, listErr, put(s, "grant/1", grant("new"))} {
			if wantError(t, err, key); errors.Is(err, cache.ErrNewerFormat) != strings.HasPrefix(raw, "BLY\x03") {
				t.Errorf("for %q: %v", raw, err)
			}
		}
		server.CheckGet(t, key, raw)
	}
	server.Del(key)
	server.HSet(key, "field", "value")
	_, err = s.Get(t.Context(), "missing/1", "grant/1")
	wantError(t, err, "another prefix")
}

// This is the stored form of format 1, which every later version must read.
func TestFormat1(t *testing.T) {
	server := miniredis.RunT(t)
	must(t, server.Set("belay:{9}:record:grant/1", "BLY\x01\x26\xa6\x96\x5e\x31\x32\x33\x34\x35\x36\x37\x38\x40\x00\x00\x00\x00\x00\x00\x00\x01kept"))
	if got := get(t, open(t, address(server.Addr())), "grant/1"); got != "kept" {
		t.Errorf("Get = %q", got)
	}
}

func TestEntryFromAClockThatIsAhead(t *testing.T) {
	s := open(t, address(miniredis.RunT(t).Addr()))
	ahead := time.Now().Add(time.Hour)
	must(t, s.Append(t.Context(), 0, cache.Entry{Time: ahead}, cache.Entry{Time: time.Now()}, cache.Entry{Time: ahead}))
	found := 0
	for _, err := range s.Log(t.Context(), cache.Query{Since: ahead}) {
		must(t, err)
		found++
	}
	if found != 2 {
		t.Errorf("found %d entries, want 2", found)
	}
}
