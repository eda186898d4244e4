package egress

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"
)

const (
	maxPools = 64
	// An address gets less time if there is another to try.
	dialTimeout, dialTimeoutOfOne = 30 * time.Second, 3 * time.Second
)

// A Route is the way to a host: a proxy, or else any of its addresses.
type Route struct {
	Proxy     *url.URL
	Addresses []netip.Addr
}

func (r Route) key() string {
	if r.Proxy != nil {
		return r.Proxy.String()
	}
	return fmt.Sprint(slices.SortedFunc(slices.Values(r.Addresses), netip.Addr.Compare))
}

// A Dial opens a connection.
type Dial = func(ctx context.Context, network, addr string) (net.Conn, error)

// Pools holds a transport for each route in recent use. Its zero value is ready.
//
// An http.Transport pools connections by host name. A request could then ride
// on a connection to an address that was checked only for an earlier request,
// under another answer from DNS or another agent's policy.
type Pools struct {
	mu     sync.Mutex
	recent []pool // the most recent last
}

type pool struct {
	key       string
	transport *http.Transport
}

// For returns a transport that connects only by route. dial and config may be nil.
func (p *Pools) For(route Route, dial Dial, config *tls.Config) *http.Transport {
	p.mu.Lock()
	defer p.mu.Unlock()
	wanted := pool{key: route.key()}
	if i := slices.IndexFunc(p.recent, func(other pool) bool { return other.key == wanted.key }); i >= 0 {
		wanted = p.recent[i]
		p.recent = slices.Delete(p.recent, i, i+1)
	} else {
		wanted.transport = newTransport(route, dial, config)
	}
	if len(p.recent) == maxPools {
		p.recent[0].transport.CloseIdleConnections()
		p.recent = slices.Delete(p.recent, 0, 1)
	}
	p.recent = append(p.recent, wanted)
	return wanted.transport
}

// CloseIdleConnections closes the connections that no request is using.
func (p *Pools) CloseIdleConnections() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, pool := range p.recent {
		pool.transport.CloseIdleConnections()
	}
}

func newTransport(route Route, dial Dial, config *tls.Config) *http.Transport {
	if dial == nil {
		dial = (&net.Dialer{Timeout: dialTimeout}).DialContext
	}
	t := &http.Transport{
		DialContext:           dial,
		TLSClientConfig:       config.Clone(),
		ForceAttemptHTTP2:     true,
		MaxIdleConns:          16,
		IdleConnTimeout:       90 * time.Second,
		TLSHandshakeTimeout:   10 * time.Second,
		ExpectContinueTimeout: time.Second,
	}
	if route.Proxy != nil {
		t.Proxy = http.ProxyURL(route.Proxy)
	} else {
		t.DialContext = dialOnly(route.Addresses, dial)
	}
	return t
}

// dialOnly tries addrs in turn, whatever name it is asked for.
func dialOnly(addrs []netip.Addr, dial Dial) Dial {
	return func(ctx context.Context, network, hostPort string) (net.Conn, error) {
		_, port, err := net.SplitHostPort(hostPort)
		if err != nil {
			return nil, err
		}
		failures := []error{errors.New("no address of " + hostPort + " could be reached")}
		for i, addr := range addrs {
			timeout := dialTimeoutOfOne
			if i == len(addrs)-1 {
				timeout = dialTimeout
			}
			attempt, cancel := context.WithTimeout(ctx, timeout)
			conn, err := dial(attempt, network, net.JoinHostPort(addr.String(), port))
			cancel()
			if err == nil {
				return conn, nil
			}
			failures = append(failures, err)
		}
		return nil, errors.Join(failures...)
	}
}
