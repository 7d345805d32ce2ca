package peer

import (
	"context"
	"crypto/tls"
	"net"
	"time"
)

// stallLimit is how long a snapshot may make no progress. Raft receives one on
// its main loop with no deadline, and can neither vote nor follow meanwhile.
const stallLimit = 3 * time.Second

type steadyReader struct{ net.Conn }

func (c steadyReader) Read(b []byte) (int, error) {
	c.SetReadDeadline(time.Now().Add(stallLimit))
	n, err := c.Conn.Read(b)
	if err != nil {
		c.Close() // Or Raft, draining the rest, would wait a second time.
	}
	return n, err
}

type steadyWriter struct{ net.Conn }

func (c steadyWriter) Write(b []byte) (int, error) {
	c.SetWriteDeadline(time.Now().Add(stallLimit))
	return c.Conn.Write(b)
}

// abrupt closes without TLS's farewell, which can wait seconds on a dead peer.
// Every protocol here frames its own messages.
type abrupt struct{ *tls.Conn }

func (c abrupt) Close() error { return c.NetConn().Close() }

// CloseWith returns conn, which now also closes when ctx ends.
func CloseWith(ctx context.Context, conn net.Conn) net.Conn {
	return bound{conn, context.AfterFunc(ctx, func() { conn.Close() })}
}

type bound struct {
	net.Conn
	release func() bool
}

func (c bound) Close() error {
	c.release()
	return c.Conn.Close()
}

// listener is one protocol's share of the port.
type listener struct {
	address net.Addr
	conns   chan net.Conn
	open    context.Context
	close   context.CancelFunc
}

func (p *Port) newListener() *listener {
	l := &listener{address: p.socket.Addr(), conns: make(chan net.Conn)}
	l.open, l.close = context.WithCancel(p.open)
	return l
}

func (l *listener) offer(conn net.Conn) bool {
	select {
	case l.conns <- conn:
		return true
	case <-l.open.Done():
	case <-time.After(handshakeTimeout):
	}
	return false
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.open.Done():
		return nil, net.ErrClosed
	}
}

func (l *listener) Addr() net.Addr { return l.address }

func (l *listener) Close() error {
	l.close()
	return nil
}
