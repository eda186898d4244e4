package redis_test

import (
	"crypto/tls"
	"encoding/pem"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alicebob/miniredis/v2"

	"github.com/belay/belay/cache/redis"
)

func TestBadURLs(t *testing.T) {
	for url, words := range map[string]string{
		"redis://":                                   "must look like",
		"redis://:s3cret%@redis.test":                "percent-encoded",
		"redis://user:1/s3cret@redis.test":           "percent-encoded",
		"redis://user:1?s3cret@redis.test":           "percent-encoded",
		"redis://user:1#s3cret@redis.test":           "percent-encoded",
		"http://:s3cret@redis.test":                  "must begin",
		"redis://redis.test/s3cret":                  "database number",
		"redis://redis.test?password=s3cret":         "password_env",
		"redis://redis.test?password_env=s3cret":     "not set",
		"redis://redis.test?a=%s3cret":               "options must",
		"redis://redis.test?prefix={a}":              "braces",
		"redis://redis.test?timeout=5":               "500ms",
		"redis://redis.test?log_entries=-1":          "whole number",
		"redis://redis.test?cluster=yes":             "true or false",
		"redis://redis.test/1?cluster=true":          "database 0",
		"redis://redis.test?cluster=1&master_name=m": "do not go together",
		"redis://redis.test?addr=b.test:1":           "needs cluster",
		"redis://redis.test?addr=b.test":             "host:6379",
		"redis://redis.test?ca_file=ca.pem":          "rediss://",
		"rediss://redis.test?ca_file=update.lua":     "no PEM",
		"rediss://redis.test?cert_file=a":            "go together",
		"rediss://redis.test?cert_file=a&key_file=b": "cert_file and key_file: open",
	} {
		_, err := redis.Open(url)
		if wantError(t, err, words); err != nil && strings.Contains(err.Error(), "s3cret") {
			t.Errorf("the password is in %q", err)
		}
	}
}

func TestPasswords(t *testing.T) {
	server := miniredis.RunT(t)
	server.RequireUserAuth("belay", "s3cret/@")
	t.Setenv("BELAY_TEST_REDIS_PASSWORD", "s3cret/@")
	must(t, count(open(t, address("belay:s3cret%2F%40@"+server.Addr()+"/2"))))
	must(t, count(open(t, address("belay@"+server.Addr()+"/2")+"&password_env=BELAY_TEST_REDIS_PASSWORD")))
	if len(server.DB(2).Keys()) == 0 {
		t.Error("database 2 is empty")
	}
	wantError(t, count(open(t, address(server.Addr()))), "check the user and the password")
	wantError(t, count(open(t, address("belay:wrong@"+server.Addr()))), "check the user and the password")

	server.SetError("ERR unknown command 'auth', with args beginning with: 'hunter2'")
	wantError(t, count(open(t, address(":hunter2@"+server.Addr()))), "with: '***'")
}

func TestTLS(t *testing.T) {
	web := httptest.NewTLSServer(nil) // for its certificate
	web.Close()
	server, err := miniredis.RunTLS(&tls.Config{Certificates: web.TLS.Certificates})
	must(t, err)
	defer server.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}), 0o600))

	secure := "rediss://" + server.Addr() + "?timeout=10s"
	must(t, count(open(t, secure+"&ca_file="+url.QueryEscape(ca))))
	wantError(t, count(open(t, secure)), "certificate")
}
