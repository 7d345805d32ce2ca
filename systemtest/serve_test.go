package systemtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/internal/devcluster"
)

func TestServeRefusesUnsafeSettings(t *testing.T) {
	t.Parallel()
	s := layOut(t, devcluster.Config{Nodes: 1})
	n := s.Nodes[0]
	for _, variable := range []string{"MAITRED_CLUSTER_SECRET", "MAITRED_ADMIN_TOKEN"} {
		s.check(n.Start(variable + "=short"))
		s.exits(n, 1, "set "+variable)
	}
	_, port, _ := net.SplitHostPort(n.HTTP)
	n.HTTP = ":" + port
	s.check(n.Start())
	s.exits(n, 1, "--plain-http")
	if _, err := os.Stat(n.Dir); err == nil {
		t.Error("a node that never started left a directory")
	}
}

// issue writes a new self-signed certificate, and returns a client that trusts it alone.
func (s *site) issue(certFile, keyFile string) *client.Client {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	s.check(err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	der, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	s.check(errors.Join(certErr, err, os.WriteFile(certFile, certPEM, 0o600),
		os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), 0o600)))
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(certPEM)
	c, err := client.NewTLS([]string{"https://" + s.Nodes[0].HTTP}, s.Token, &tls.Config{RootCAs: trusted})
	s.check(err)
	return c
}

func TestRenewACertificate(t *testing.T) {
	s := open(t, devcluster.Config{})
	n, dir := s.Nodes[0], t.TempDir()
	certFile, keyFile := filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	n.Client, n.Args = s.issue(certFile, keyFile), []string{"--tls-cert", certFile, "--tls-key", keyFile}
	s.check(n.Restart(t.Context()))
	s.check(s.bookOne(t.Context(), n.Client)) // Forwarded: the node has just handed over.

	s.check(os.WriteFile(keyFile, []byte("half-written"), 0o600))
	s.until("a complaint", func() error {
		n.Client.Close()
		s.check(n.Client.Ready(t.Context()))
		return s.logged(n, "the old one stays")
	})
	renewed := s.issue(certFile, keyFile)
	s.until("the new certificate", func() error { return renewed.Ready(t.Context()) })
}

func TestProbesAnswerHEAD(t *testing.T) {
	s := open(t, devcluster.Config{Nodes: 1})
	for _, path := range []string{"/healthz", "/readyz"} {
		response, err := http.Head(s.Nodes[0].URL + path)
		s.check(err)
		response.Body.Close()
		if response.StatusCode != http.StatusOK {
			t.Errorf("%s answered %s", path, response.Status)
		}
	}
}

func TestProfilesNeedTheToken(t *testing.T) {
	s := open(t, devcluster.Config{Nodes: 1})
	for _, path := range []string{"/v1/cluster/profiles/goroutine", "/v1/cluster/profiles/cpu?seconds=1", "/v1/cluster/backup", "/v1/cluster"} {
		if status, _ := s.get(s.Nodes[0].URL+path, ""); status != http.StatusUnauthorized {
			t.Errorf("%s answered %d without a token", path, status)
		}
		if status, body := s.get(s.Nodes[0].URL+path, s.Token); status != http.StatusOK || body == "" {
			t.Errorf("%s answered %d: %.200q", path, status, body)
		}
	}
}
