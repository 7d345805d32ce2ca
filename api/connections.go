package api

import (
	"crypto/tls"
	"errors"
	"math/bits"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	maxConnections = 16_384
	// A connection is heavy once a request or an answer on it passes heavyBytes,
	// and stays so because fasthttp keeps the buffer. Together they may hold maxHeavyBytes.
	heavyBytes    = 32 << 10
	maxHeavyBytes = 256 << 20
)

// limitedListener bounds the number of connections and their memory, yet always accepts. At a limit
// it closes a connection that has gone long without an answer. Clients that stall therefore
// push each other out, and can neither keep others out nor use up memory.
type limitedListener struct {
	net.Listener
	// arrivals is the clock by which connections age. Reading it costs less than the time.
	arrivals atomic.Uint64

	mu         sync.Mutex
	all, heavy connSet
}

// newLimitedListener leaves half of the process's files for the disk and the other nodes.
func newLimitedListener(listener net.Listener) *limitedListener {
	files := syscall.Rlimit{Cur: 2 * maxConnections}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) // It fails only for an unknown resource.
	return &limitedListener{
		Listener: listener,
		all:      connSet{room: int(min(files.Cur/2, maxConnections)), weights: map[*trackedConn]int{}},
		heavy:    connSet{room: maxHeavyBytes, weights: map[*trackedConn]int{}},
	}
}

func (l *limitedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	// fasthttp would stop serving for good.
	for errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOBUFS) ||
		errors.Is(err, syscall.ENOMEM) {
		time.Sleep(50 * time.Millisecond)
		conn, err = l.Listener.Accept()
	}
	if err != nil {
		return nil, err
	}
	t := &trackedConn{lazyDeadlines: lazyDeadlines{Conn: conn}, socket: conn, listener: l}
	t.answered.Store(l.arrivals.Add(1))
	var accepted net.Conn = t
	if secure, ok := conn.(*tls.Conn); ok {
		t.socket, accepted = secure.NetConn(), trackedTLSConn{t, secure}
	}
	l.admit(&l.all, t, 1)
	return accepted, nil
}

func (l *limitedListener) admit(c *connSet, t *trackedConn, weight int) {
	var leaving []*trackedConn
	l.mu.Lock()
	c.remove(t)
	for c.room < weight && len(c.weights) > 0 {
		stalest := c.stalest()
		l.all.remove(stalest)
		l.heavy.remove(stalest)
		leaving = append(leaving, stalest)
	}
	c.weights[t] = weight
	c.room -= weight
	l.mu.Unlock()
	for _, t := range leaving {
		t.socket.Close()
	}
}

// connSet is a set of connections whose weights have a limit.
type connSet struct {
	room    int
	weights map[*trackedConn]int
}

func (c *connSet) remove(t *trackedConn) {
	c.room += c.weights[t]
	delete(c.weights, t)
}

// stalest returns the longest unanswered of a sample, which the map's order makes random.
func (c *connSet) stalest() (found *trackedConn) {
	sample := 32
	for t := range c.weights {
		if found == nil || t.answered.Load() < found.answered.Load() {
			found = t
		}
		sample--
		if sample == 0 {
			break
		}
	}
	return found
}

// trackedConn is a connection that tells its listener how stale and how heavy it is.
type trackedConn struct {
	lazyDeadlines
	// socket is beneath any TLS, whose own Close would wait for the client.
	socket   net.Conn
	listener *limitedListener

	answered atomic.Uint64 // The listener's arrivals at the last write.
	received int           // Bytes that have come since then.
	weight   int           // A power of two, so that it seldom changes.
}

// Read counts the buffer too: fasthttp allocates a large one for a body that may never come.
func (t *trackedConn) Read(b []byte) (int, error) {
	t.weigh(t.received + len(b))
	n, err := t.lazyDeadlines.Read(b)
	t.received += n
	return n, err
}

func (t *trackedConn) Write(b []byte) (int, error) {
	t.received = 0
	t.answered.Store(t.listener.arrivals.Load())
	t.weigh(len(b))
	return t.Conn.Write(b)
}

func (t *trackedConn) weigh(bytes int) {
	if bytes > heavyBytes && bytes > t.weight {
		t.weight = 1 << bits.Len(uint(bytes-1))
		t.listener.admit(&t.listener.heavy, t, t.weight)
	}
}

func (t *trackedConn) Close() error {
	t.listener.mu.Lock()
	t.listener.all.remove(t)
	t.listener.heavy.remove(t)
	t.listener.mu.Unlock()
	return t.Conn.Close()
}

// trackedTLSConn has the methods by which fasthttp knows TLS.
type trackedTLSConn struct {
	*trackedConn
	secure *tls.Conn
}

func (t trackedTLSConn) Handshake() error {
	if err := t.armRead(); err != nil {
		return err
	}
	return t.secure.Handshake()
}

func (t trackedTLSConn) ConnectionState() tls.ConnectionState { return t.secure.ConnectionState() }
