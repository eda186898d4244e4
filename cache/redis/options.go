package redis

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// maxTimeout is the longest that an agent may be made to wait for one answer.
const maxTimeout = 10 * time.Second

// options are what a store's URL says. They are few on purpose: some of
// go-redis's own, such as reading from replicas, would break the contract.
type options struct {
	connection                redis.UniversalOptions
	prefix                    string
	timeout                   time.Duration
	logEntries, waitReplicas  int
	caFile, certFile, keyFile string
}

// parseURL's errors repeat no part of the URL that could be a password.
func parseURL(raw string) (options, error) {
	o := options{prefix: "belay", timeout: time.Second, logEntries: 250_000}
	u, err := url.Parse(raw)
	if err != nil || u.Hostname() == "" || u.Fragment != "" || strings.Contains(u.Path+u.RawQuery, "@") {
		return o, errors.New("it must look like redis://user:password@host:6379/0, with any @ / ? # % in the password percent-encoded")
	}
	if u.Scheme != "redis" && u.Scheme != "rediss" {
		return o, errors.New("it must begin with redis://, or with rediss:// for TLS")
	}
	o.connection = redis.UniversalOptions{
		Addrs:    []string{net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "6379"))},
		Username: u.User.Username(),
		// A hook connects for one check, so the greeting must be short.
		Protocol:                 2,
		DisableIdentity:          true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
		ContextTimeoutEnabled:    true,
		DialerRetries:            1,
		MaxRetryBackoff:          50 * time.Millisecond,
	}
	o.connection.Password, _ = u.User.Password()
	if o.connection.DB, err = count(cmp.Or(strings.Trim(u.Path, "/"), "0")); err != nil {
		return o, errors.New("its path must be a database number, such as /0")
	}
	if err := o.setAll(u.RawQuery); err != nil {
		return o, err
	}
	o.connection.DialTimeout, o.connection.ReadTimeout = o.timeout, o.timeout
	if err := o.check(u.Scheme); err != nil {
		return o, err
	}
	if u.Scheme == "rediss" {
		o.connection.TLSConfig, err = o.loadTLS()
	}
	return o, err
}

func (o *options) setAll(rawQuery string) error {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return errors.New("its options must look like ?name=value&name=value")
	}
	for name, values := range query {
		for _, value := range values {
			if err := o.set(name, value); err != nil {
				return fmt.Errorf("option %q: %w", name, err)
			}
		}
	}
	return nil
}

func (o *options) set(name, value string) (err error) {
	switch name {
	case "prefix":
		if o.prefix = value; value == "" || strings.ContainsAny(value, "{}") {
			return errors.New("it must be a name without braces")
		}
	case "password_env":
		o.connection.Password, err = fromEnvironment(value)
	case "sentinel_password_env":
		o.connection.SentinelPassword, err = fromEnvironment(value)
	case "master_name":
		o.connection.MasterName = value
	case "cluster":
		if o.connection.IsClusterMode, err = strconv.ParseBool(value); err != nil {
			return errors.New("it must be true or false")
		}
	case "addr":
		if host, port, err := net.SplitHostPort(value); err != nil || host == "" || port == "" {
			return errors.New("it must look like host:6379")
		}
		o.connection.Addrs = append(o.connection.Addrs, value)
	case "timeout":
		if o.timeout, err = time.ParseDuration(value); err != nil || o.timeout <= 0 || o.timeout > maxTimeout {
			return fmt.Errorf("it must be a time such as 500ms, of at most %v", maxTimeout)
		}
	case "log_entries":
		o.logEntries, err = count(value)
	case "wait_replicas":
		o.waitReplicas, err = count(value)
	case "ca_file":
		o.caFile = value
	case "cert_file":
		o.certFile = value
	case "key_file":
		o.keyFile = value
	default:
		return errors.New("there is no such option; there are prefix, password_env, timeout, log_entries, " +
			"ca_file, cert_file, key_file, addr, cluster, master_name, sentinel_password_env and wait_replicas")
	}
	return err
}

func count(text string) (int, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, errors.New("it must be a whole number")
	}
	return int(n), nil
}

// fromEnvironment does not repeat name, in case it is the password itself.
func fromEnvironment(name string) (string, error) {
	password := os.Getenv(name)
	if password == "" {
		return "", errors.New("the environment variable that it names is not set")
	}
	return password, nil
}

func (o *options) check(scheme string) error {
	cluster, sentinel := o.connection.IsClusterMode, o.connection.MasterName != ""
	switch {
	case cluster && sentinel:
		return errors.New("cluster and master_name do not go together")
	case cluster && o.connection.DB != 0:
		return errors.New("a cluster has only database 0")
	case len(o.connection.Addrs) > 1 && !cluster && !sentinel:
		return errors.New("addr needs cluster=true or master_name")
	case scheme != "rediss" && o.caFile+o.certFile+o.keyFile != "":
		return errors.New("ca_file, cert_file and key_file need rediss://")
	case (o.certFile == "") != (o.keyFile == ""):
		return errors.New("cert_file and key_file go together")
	}
	return nil
}

// loadTLS names no server, so that each node is verified by its own address.
func (o *options) loadTLS() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if o.caFile != "" {
		pem, err := os.ReadFile(o.caFile)
		if err != nil {
			return nil, fmt.Errorf("ca_file: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("ca_file: %s holds no PEM certificate", o.caFile)
		}
	}
	if o.certFile != "" {
		certificate, err := tls.LoadX509KeyPair(o.certFile, o.keyFile)
		if err != nil {
			return nil, fmt.Errorf("cert_file and key_file: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}
