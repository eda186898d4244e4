// Package server puts the API and the inbox of one host on a listener.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/belay/belay/cmd/belay/internal/api"
	"github.com/belay/belay/cmd/belay/internal/inbox"
	"github.com/belay/belay/cmd/belay/internal/tokens"
	"github.com/belay/belay/host"
)

const (
	// grace is how long the calls in flight get at a shutdown. It is less than
	// the time after which Docker kills, so that the log is still flushed.
	grace = 8 * time.Second
	// tokensEvery is how soon a change to the file of tokens takes effect.
	tokensEvery = time.Second
	// minSecret is the shortest token that is hard to guess over a network.
	minSecret = 16
)

// Options configure [Listen].
type Options struct {
	// Address is a host and a port. Port 0 picks a free one.
	Address string
	// Names are those under which the inbox answers, beside localhost and IP addresses.
	Names []string
	// CertFile and KeyFile switch TLS on.
	CertFile, KeyFile string
	TokenFile         string
	Logger            *slog.Logger
}

// A Server is a listener that is about to be served.
type Server struct {
	opts        Options
	host        *host.Host
	tokens      *tokens.Ring
	listener    net.Listener
	certificate atomic.Pointer[tls.Certificate]
}

// Listen does all that can fail at the start. The caller must then call [Server.Serve].
func Listen(h *host.Host, opts Options) (s *Server, err error) {
	s = &Server{opts: opts, host: h}
	if err := s.loadCertificate(); err != nil {
		return nil, err
	}
	if s.listener, err = net.Listen("tcp", opts.Address); err != nil {
		return nil, fmt.Errorf("%w; --listen takes a free host:port", err)
	}
	exposed, shortest := !s.listener.Addr().(*net.TCPAddr).IP.IsLoopback(), 0
	if exposed {
		shortest = minSecret
	}
	if s.tokens, err = tokens.Open(opts.TokenFile, shortest); err != nil {
		return nil, errors.Join(err, s.listener.Close())
	}
	if exposed && opts.CertFile == "" {
		opts.Logger.Warn("tokens cross the network in the clear unless a proxy or a VPN encrypts them; see --tls-cert")
	}
	return s, nil
}

// URL returns where the server listens.
func (s *Server) URL() string {
	if s.opts.CertFile != "" {
		return "https://" + s.listener.Addr().String()
	}
	return "http://" + s.listener.Addr().String()
}

// Serve answers calls until ctx ends, and then lets those in flight finish.
func (s *Server) Serve(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go s.watchTokens(ctx)

	web := s.httpServer(ctx)
	failed := make(chan error, 1)
	go func() {
		if s.opts.CertFile == "" {
			failed <- web.Serve(s.listener)
		} else {
			failed <- web.ServeTLS(s.listener, "", "")
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	draining, stop := context.WithTimeout(context.Background(), grace)
	defer stop()
	if web.Shutdown(draining) != nil {
		s.opts.Logger.Warn("calls were cut off by the shutdown", "after", grace)
	}
	return web.Close()
}

func (s *Server) httpServer(life context.Context) *http.Server {
	mux := http.NewServeMux()
	(&api.Server{Host: s.host, Tokens: s.tokens, Reload: s.Reload, Life: life}).Register(mux)
	mux.Handle("/", inbox.New(s.host, s.tokens, s.opts.Names))
	return &http.Server{
		Handler:           mux,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      api.MaxWait + 2*time.Minute, // a batch of slow vendor calls fits too
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.opts.Logger.Handler(), slog.LevelWarn),
		TLSConfig: &tls.Config{
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.certificate.Load(), nil },
		},
	}
}

// Reload reads the configuration, the tokens and the certificate again. Any of
// them that is broken keeps its last good state.
func (s *Server) Reload(ctx context.Context) error {
	return errors.Join(s.tokens.Reload(), s.loadCertificate(), s.host.Reload(ctx))
}

func (s *Server) loadCertificate() error {
	if s.opts.CertFile == "" {
		return nil
	}
	certificate, err := tls.LoadX509KeyPair(s.opts.CertFile, s.opts.KeyFile)
	if err != nil {
		return fmt.Errorf("the certificate %s with the key %s: %w", s.opts.CertFile, s.opts.KeyFile, err)
	}
	s.certificate.Store(&certificate)
	return nil
}

func (s *Server) watchTokens(ctx context.Context) {
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(tokensEvery):
		}
		err := s.tokens.Reload()
		if err != nil && !failing {
			s.opts.Logger.Error("the last good tokens stay in force", "error", err)
		}
		failing = err != nil
	}
}
