package main

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"
)

// reloadInterval is the least time between two readings of the certificate's files.
const reloadInterval = time.Second

// publicPort is the flags of the port that clients use.
type publicPort struct {
	HTTP      string `default:"127.0.0.1:8400" help:"Address to listen on for clients."`
	TLSCert   string `type:"existingfile" and:"tls" placeholder:"FILE" help:"Certificate chain for HTTPS. It is reloaded when it changes."`
	TLSKey    string `type:"existingfile" and:"tls" placeholder:"FILE" help:"The certificate's private key."`
	PlainHTTP bool   `help:"Allow HTTP without TLS on an address other than loopback, as behind a proxy."`
}

// prepare checks the flags, and returns the function that opens the port.
func (p publicPort) prepare(log *slog.Logger) (listen func() (net.Listener, error), err error) {
	address, err := net.ResolveTCPAddr("tcp", p.HTTP)
	if err != nil {
		return nil, fmt.Errorf("--http: %w", err)
	}
	if p.TLSCert == "" {
		if !address.IP.IsLoopback() && !p.PlainHTTP {
			return nil, fmt.Errorf("tokens and guests' details would cross the network in clear on %s: "+
				"give --tls-cert and --tls-key, or --plain-http if a proxy adds TLS", p.HTTP)
		}
		return func() (net.Listener, error) { return net.Listen("tcp", address.String()) }, nil
	}
	c := &certificate{port: p, log: log}
	if err := c.load(); err != nil {
		return nil, fmt.Errorf("load --tls-cert and --tls-key: %w", err)
	}
	config := &tls.Config{GetCertificate: c.get, NextProtos: []string{"http/1.1"}}
	return func() (net.Listener, error) { return tls.Listen("tcp", address.String(), config) }, nil
}

// certificate reloads its files when they change. While they cannot be loaded, as when only one of the two has been
// replaced, the last good pair stays in use.
type certificate struct {
	port publicPort
	log  *slog.Logger

	mu      sync.Mutex
	current *tls.Certificate
	readAt  time.Time
	broken  bool
}

func (c *certificate) load() error {
	c.readAt = time.Now()
	pair, err := tls.LoadX509KeyPair(c.port.TLSCert, c.port.TLSKey)
	if err == nil {
		c.current = &pair
	}
	return err
}

func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.readAt) > reloadInterval {
		err := c.load()
		if err != nil && !c.broken {
			c.log.Error("the new certificate cannot be loaded, so the old one stays", "cause", err)
		}
		c.broken = err != nil
	}
	return c.current, nil
}
