// Package peer is the one port on which the nodes of a cluster talk. Every
// connection is mutual TLS derived from the cluster secret, picks its protocol
// by ALPN, and opens by naming the cluster and the member that it is meant for.
// So nothing reaches a node that merely took over an address.
package peer

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"time"
)

// Protocol is what a connection carries.
type Protocol string

// The number of each protocol but Control is fsm.OldestVersion. So a release that this one cannot run
// beside gets no entry, vote or write through, and can still say hello and be told why.
const (
	Raft     Protocol = "maitred-raft/2"
	Snapshot Protocol = "maitred-snapshot/2" // Carries Raft too, but is closed if the transfer stalls.
	Control  Protocol = "maitred-control/1"
	Forward  Protocol = "maitred-forward/2"
)

const (
	handshakeTimeout = 3 * time.Second
	acceptPause      = 50 * time.Millisecond
)

var (
	// ErrSecret means that the other end shares no secret with this one.
	ErrSecret = errors.New("the node there has another cluster secret")
	// ErrStranger means that the other end is not the member that was asked for.
	ErrStranger = errors.New("the node there has another data directory or belongs to another cluster")
)

// Identity is a member of a cluster. Dialling the zero Identity reaches
// whichever holder of the secret is at the address.
type Identity struct{ Cluster, Member string }

func (i Identity) digest() [sha256.Size]byte {
	return sha256.Sum256([]byte(i.Cluster + " " + i.Member))
}

// DialFunc opens a plain connection, as net.Dialer.DialContext does.
type DialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// Port accepts and makes connections between nodes.
type Port struct {
	socket    net.Listener
	dial      DialFunc
	keys      []*tls.Config
	identity  atomic.Pointer[Identity]
	listeners map[Protocol]*listener
	open      context.Context
	close     context.CancelFunc
}

// Open serves on socket, which it then owns. It talks to the holders of any of
// the secrets, and prefers the first. With a nil socket it only dials.
func Open(socket net.Listener, dial DialFunc, secrets ...string) (*Port, error) {
	p := &Port{socket: socket, dial: dial}
	for _, secret := range secrets {
		key, err := deriveTLS(secret)
		if err != nil {
			return nil, fmt.Errorf("derive the peer key: %w", err)
		}
		p.keys = append(p.keys, key)
	}
	p.open, p.close = context.WithCancel(context.Background())
	if socket == nil {
		return p, nil
	}
	raft := p.newListener()
	p.listeners = map[Protocol]*listener{Raft: raft, Snapshot: raft, Control: p.newListener(), Forward: p.newListener()}
	p.identity.Store(&Identity{})
	go p.accept()
	return p, nil
}

// AnswerAs lets in the connections that are meant for identity.
func (p *Port) AnswerAs(identity Identity) { p.identity.Store(&identity) }

// Listener yields the connections of one protocol. Raft's include Snapshot's.
func (p *Port) Listener(protocol Protocol) net.Listener { return p.listeners[protocol] }

// Close ends every connection, in either direction.
func (p *Port) Close() {
	p.close()
	if p.socket != nil {
		p.socket.Close()
	}
}

// Dial connects to the member at address. Like net's, ctx bounds only the dialling.
func (p *Port) Dial(ctx context.Context, protocol Protocol, address string, to Identity) (conn net.Conn, err error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	for _, key := range p.keys {
		config := key.Clone()
		config.NextProtos = []string{string(protocol)}
		conn, err = p.dialWith(ctx, config, address, to)
		if !errors.Is(err, ErrSecret) {
			break
		}
	}
	if err != nil {
		return nil, fmt.Errorf("reach %s: %w", address, err)
	}
	if protocol == Snapshot {
		conn = stallWriter{conn}
	}
	return conn, nil
}

func (p *Port) dialWith(ctx context.Context, config *tls.Config, address string, to Identity) (net.Conn, error) {
	plain, err := p.dial(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	conn := tls.Client(CloseWith(p.open, plain), config)
	keep := context.AfterFunc(ctx, func() { plain.Close() })
	err = greet(conn, to)
	if !keep() {
		err = ctx.Err()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return quickClose{conn}, nil
}

func greet(conn *tls.Conn, to Identity) error {
	greeting := to.digest()
	if _, err := conn.Write(greeting[:]); err != nil {
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
			return ErrSecret
		}
		return err
	}
	var welcome [1]byte
	if _, err := io.ReadFull(conn, welcome[:]); err != nil {
		return err
	}
	if welcome[0] != 1 {
		return ErrStranger
	}
	return nil
}

func (p *Port) accept() {
	config := &tls.Config{GetConfigForClient: p.keyFor}
	for p.open.Err() == nil {
		plain, err := p.socket.Accept()
		if err != nil {
			time.Sleep(acceptPause) // Out of descriptors, or closed.
			continue
		}
		go func() {
			conn := tls.Server(CloseWith(p.open, plain), config)
			if !p.admit(conn) {
				conn.Close()
			}
		}()
	}
}

func (p *Port) keyFor(hello *tls.ClientHelloInfo) (*tls.Config, error) {
	for _, key := range p.keys {
		if key.ServerName == hello.ServerName {
			return key, nil
		}
	}
	return p.keys[0], nil // The dialler will reject this certificate, and report ErrSecret.
}

// admit hands conn to its protocol's listener if it is meant for this node.
func (p *Port) admit(conn *tls.Conn) bool {
	conn.SetDeadline(time.Now().Add(handshakeTimeout))
	var greeting [sha256.Size]byte
	if _, err := io.ReadFull(conn, greeting[:]); err != nil {
		return false
	}
	protocol := Protocol(conn.ConnectionState().NegotiatedProtocol)
	meant := p.identity.Load().digest()
	if greeting == (Identity{}).digest() {
		if protocol != Control {
			return false
		}
		meant = greeting
	}
	to := p.listeners[protocol]
	if to == nil || greeting != meant {
		conn.Write([]byte{0})
		return false
	}
	if _, err := conn.Write([]byte{1}); err != nil {
		return false
	}
	conn.SetDeadline(time.Time{})
	if protocol == Snapshot {
		return to.offer(stallReader{quickClose{conn}})
	}
	return to.offer(quickClose{conn})
}
