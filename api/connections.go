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

// door is a listener that always has room. When it is full, it closes a
// connection that has gone long without an answer. Clients that stall therefore
// push each other out, and can neither keep others out nor use up memory.
type door struct {
	net.Listener
	// arrivals is the clock by which connections age. Reading it costs less than the time.
	arrivals atomic.Uint64

	mu         sync.Mutex
	all, heavy crowd
}

// newDoor leaves half of the process's files for the disk and the other nodes.
func newDoor(listener net.Listener) *door {
	files := syscall.Rlimit{Cur: 2 * maxConnections}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) // It fails only for an unknown resource.
	return &door{
		Listener: listener,
		all:      crowd{room: int(min(files.Cur/2, maxConnections)), weights: map[*visitor]int{}},
		heavy:    crowd{room: maxHeavyBytes, weights: map[*visitor]int{}},
	}
}

func (d *door) Accept() (net.Conn, error) {
	conn, err := d.Listener.Accept()
	// fasthttp would stop serving for good.
	for errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOBUFS) || errors.Is(err, syscall.ENOMEM) {
		time.Sleep(50 * time.Millisecond)
		conn, err = d.Listener.Accept()
	}
	if err != nil {
		return nil, err
	}
	v := &visitor{lazyDeadlines: lazyDeadlines{Conn: conn}, socket: conn, door: d}
	v.answered.Store(d.arrivals.Add(1))
	var accepted net.Conn = v
	if secure, ok := conn.(*tls.Conn); ok {
		v.socket, accepted = secure.NetConn(), secureVisitor{v, secure}
	}
	d.admit(&d.all, v, 1)
	return accepted, nil
}

func (d *door) admit(c *crowd, v *visitor, weight int) {
	var leaving []*visitor
	d.mu.Lock()
	for c.remove(v); c.room < weight && len(c.weights) > 0; {
		stalest := c.stalest()
		d.all.remove(stalest)
		d.heavy.remove(stalest)
		leaving = append(leaving, stalest)
	}
	c.weights[v] = weight
	c.room -= weight
	d.mu.Unlock()
	for _, v := range leaving {
		v.socket.Close()
	}
}

// crowd is a set of connections whose weights have a limit.
type crowd struct {
	room    int
	weights map[*visitor]int
}

func (c *crowd) remove(v *visitor) {
	c.room += c.weights[v]
	delete(c.weights, v)
}

// stalest looks at a sample, which a map's order draws at random.
func (c *crowd) stalest() (found *visitor) {
	sample := 32
	for v := range c.weights {
		if found == nil || v.answered.Load() < found.answered.Load() {
			found = v
		}
		if sample--; sample == 0 {
			break
		}
	}
	return found
}

type visitor struct {
	lazyDeadlines
	// socket is beneath any TLS, whose own Close would wait for the client.
	socket net.Conn
	door   *door

	answered atomic.Uint64 // The door's arrivals at the last write.
	received int           // Bytes that have come since then.
	weight   int           // A power of two, so that it seldom changes.
}

// Read counts b too, since a large one is the room that was made for a body that may never come.
func (v *visitor) Read(b []byte) (int, error) {
	v.weigh(v.received + len(b))
	n, err := v.lazyDeadlines.Read(b)
	v.received += n
	return n, err
}

func (v *visitor) Write(b []byte) (int, error) {
	v.received = 0
	v.answered.Store(v.door.arrivals.Load())
	v.weigh(len(b))
	return v.Conn.Write(b)
}

func (v *visitor) weigh(bytes int) {
	if bytes > heavyBytes && bytes > v.weight {
		v.weight = 1 << bits.Len(uint(bytes-1))
		v.door.admit(&v.door.heavy, v, v.weight)
	}
}

func (v *visitor) Close() error {
	v.door.mu.Lock()
	v.door.all.remove(v)
	v.door.heavy.remove(v)
	v.door.mu.Unlock()
	return v.Conn.Close()
}

// secureVisitor has the methods by which fasthttp knows TLS.
type secureVisitor struct {
	*visitor
	secure *tls.Conn
}

func (v secureVisitor) Handshake() error {
	if err := v.armRead(); err != nil {
		return err
	}
	return v.secure.Handshake()
}

func (v secureVisitor) ConnectionState() tls.ConnectionState { return v.secure.ConnectionState() }
