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

// stallReader closes the connection when a read makes no progress for stallLimit.
type stallReader struct{ net.Conn }

func (c stallReader) Read(b []byte) (int, error) {
	c.SetReadDeadline(time.Now().Add(stallLimit))
	n, err := c.Conn.Read(b)
	if err != nil {
		c.Close() // Otherwise Raft would wait again while it drains the rest of the stream.
	}
	return n, err
}

// stallWriter fails a write that takes longer than stallLimit.
type stallWriter struct{ net.Conn }

func (c stallWriter) Write(b []byte) (int, error) {
	c.SetWriteDeadline(time.Now().Add(stallLimit))
	return c.Conn.Write(b)
}

// quickClose closes without sending TLS's close_notify, which can wait seconds on a dead peer.
// Every protocol here frames its own messages, so it notices a truncated stream anyway.
type quickClose struct{ *tls.Conn }

func (c quickClose) Close() error { return c.NetConn().Close() }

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

// listener yields the port's connections for one protocol.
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
