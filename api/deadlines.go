package api

import (
	"net"
	"sync/atomic"
	"time"
)

// deadlineSlack is how much later than asked a deadline may fall.
const deadlineSlack = 250 * time.Millisecond

// lazyDeadlines spares a busy connection most of its timers. fasthttp moves one three times
// for each request, though an ordinary request arrives whole and is answered at once.
type lazyDeadlines struct {
	net.Conn
	// readBy is for the next read. It belongs to the goroutine that reads.
	readBy time.Time
	// These are the deadlines in force, in Unix milliseconds.
	read, write atomic.Int64
}

// move sets a deadline unless the one in force will do.
func move(inForce *atomic.Int64, to time.Time, set func(time.Time) error) error {
	if late := inForce.Load() - to.UnixMilli(); late >= 0 && late <= deadlineSlack.Milliseconds() {
		return nil
	}
	if !to.IsZero() {
		to = to.Add(deadlineSlack)
	}
	inForce.Store(to.UnixMilli())
	return set(to)
}

func (c *lazyDeadlines) SetReadDeadline(t time.Time) error {
	c.readBy = t
	return nil
}

// armRead comes before anything that reads.
func (c *lazyDeadlines) armRead() error { return move(&c.read, c.readBy, c.Conn.SetReadDeadline) }

func (c *lazyDeadlines) Read(b []byte) (int, error) {
	if err := c.armRead(); err != nil {
		return 0, err
	}
	return c.Conn.Read(b)
}

func (c *lazyDeadlines) SetWriteDeadline(t time.Time) error {
	return move(&c.write, t, c.Conn.SetWriteDeadline)
}

// SetDeadline is exact, and takes effect at once.
func (c *lazyDeadlines) SetDeadline(t time.Time) error {
	c.readBy = t
	c.read.Store(t.UnixMilli())
	c.write.Store(t.UnixMilli())
	return c.Conn.SetDeadline(t)
}
