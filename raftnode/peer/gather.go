package peer

import (
	"net"
	"runtime"
	"sync"
)

// Gather returns conn, whose writes now return at once and leave together with any
// that come meanwhile. If they fail or stall, it closes, and so its reader finds out.
func Gather(conn net.Conn) net.Conn { return &gathering{Conn: conn} }

type gathering struct {
	net.Conn
	mu      sync.Mutex
	waiting []byte
	sending bool
	// spare belongs to the goroutine that sends.
	spare []byte
}

func (c *gathering) Write(b []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiting = append(c.waiting, b...); !c.sending {
		c.sending = true
		go c.send()
	}
	return len(b), nil
}

func (c *gathering) send() {
	const keptBytes = 1 << 20
	for {
		runtime.Gosched() // Writers that are ready to run go first.
		c.mu.Lock()
		if c.sending = len(c.waiting) > 0; !c.sending {
			c.mu.Unlock()
			return
		}
		out := c.waiting
		c.waiting, c.spare = c.spare, nil
		c.mu.Unlock()
		if _, err := (steadyWriter{c.Conn}).Write(out); err != nil {
			c.Conn.Close()
		}
		if cap(out) <= keptBytes {
			c.spare = out[:0]
		}
	}
}
