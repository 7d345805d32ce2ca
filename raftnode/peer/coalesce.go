package peer

import (
	"net"
	"runtime"
	"sync"
)

// Coalesce wraps conn so that a write returns at once, and is sent together with any others
// that arrive meanwhile. If sending fails or stalls, conn is closed, and its reader gets the error.
func Coalesce(conn net.Conn) net.Conn { return &coalescing{Conn: conn} }

type coalescing struct {
	net.Conn
	mu      sync.Mutex
	waiting []byte
	sending bool
	// spare belongs to the goroutine that sends.
	spare []byte
}

func (c *coalescing) Write(b []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.waiting = append(c.waiting, b...)
	if !c.sending {
		c.sending = true
		go c.send()
	}
	return len(b), nil
}

func (c *coalescing) send() {
	const keptBytes = 1 << 20
	for {
		runtime.Gosched() // Writers that are ready to run go first.
		c.mu.Lock()
		if len(c.waiting) == 0 {
			c.sending = false
			c.mu.Unlock()
			return
		}
		out := c.waiting
		c.waiting, c.spare = c.spare, nil
		c.mu.Unlock()
		if _, err := (stallWriter{c.Conn}).Write(out); err != nil {
			c.Conn.Close()
		}
		if cap(out) <= keptBytes {
			c.spare = out[:0]
		}
	}
}
