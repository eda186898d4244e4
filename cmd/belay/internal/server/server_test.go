package server_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/belay/belay/cmd/belay/internal/server"
	"github.com/belay/belay/cmd/belay/internal/servertest"
	"github.com/belay/belay/internal/guesttest"
)

// certify writes a new certificate and its key to path, and returns a client that trusts it alone.
func certify(t *testing.T, path string) *http.Client {
	public, private, err := ed25519.GenerateKey(nil)
	servertest.Must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	servertest.Must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	servertest.Must(t, err)
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	servertest.Must(t, os.WriteFile(path, text, 0o600))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(text)
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}}
}

func TestCertificateIsReloaded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "belay.pem")
	old := certify(t, path)
	rig := servertest.Start(t, servertest.Only(t, guesttest.Guest{}), server.Options{CertFile: path, KeyFile: path})
	reload := func(c *http.Client, want int) {
		t.Helper()
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, rig.URL+"/v1/reload", nil)
		servertest.Must(t, err)
		req.Header.Set("Authorization", "Bearer "+servertest.Approver)
		resp, err := c.Do(req)
		servertest.Must(t, err)
		if resp.Body.Close(); resp.StatusCode != want {
			t.Errorf("the reload gives %d, want %d", resp.StatusCode, want)
		}
	}
	servertest.Must(t, os.WriteFile(path, []byte("half written"), 0o600))
	reload(old, http.StatusUnprocessableEntity)
	renewed := certify(t, path)
	reload(old, http.StatusOK)
	reload(renewed, http.StatusOK)
}
