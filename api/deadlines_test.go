package api

import (
	"net"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// timedConn notes the deadlines in force.
type timedConn struct {
	net.Conn
	read, write time.Time
	moves       int
}

func (c *timedConn) Read([]byte) (int, error) { return 0, nil }

func (c *timedConn) SetReadDeadline(t time.Time) error {
	c.read, c.moves = t, c.moves+1
	return nil
}

func (c *timedConn) SetWriteDeadline(t time.Time) error {
	c.write, c.moves = t, c.moves+1
	return nil
}

func (c *timedConn) SetDeadline(t time.Time) error {
	c.read, c.write = t, t
	return nil
}

func TestALazyDeadlineIsNeverEarlyAndOnlyALittleLate(t *testing.T) {
	deadlines := rapid.OneOf(rapid.Just(time.Time{}), rapid.Map(rapid.Int64Range(0, 1000), func(ms int64) time.Time { return time.UnixMilli(1_800_000_000_000 + ms) }))
	rapid.Check(t, func(t *rapid.T) {
		socket := new(timedConn)
		conn := &lazyDeadlines{Conn: socket}
		var read, write time.Time
		expect := func(what string, inForce, asked time.Time, slack time.Duration) {
			if late := inForce.Sub(asked); inForce.IsZero() != asked.IsZero() || late < 0 || late > slack {
				t.Fatalf("the %s deadline is %v, and %v was asked for", what, inForce, asked)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"set read":  func(t *rapid.T) { read = deadlines.Draw(t, "at"); conn.SetReadDeadline(read) },
			"set write": func(t *rapid.T) { write = deadlines.Draw(t, "at"); conn.SetWriteDeadline(write) },
			"set both": func(t *rapid.T) {
				read = deadlines.Draw(t, "at")
				write = read
				conn.SetDeadline(read)
				expect("read", socket.read, read, 0)
			},
			"read": func(*rapid.T) { conn.Read(nil); expect("read", socket.read, read, deadlineSlack) },
			"":     func(*rapid.T) { expect("write", socket.write, write, deadlineSlack) },
		})
	})
}

func TestABusyConnectionSeldomMovesItsTimers(t *testing.T) {
	socket := new(timedConn)
	conn := &lazyDeadlines{Conn: socket}
	for ms := range int64(1000) { // A second of requests, as fasthttp serves them.
		now := time.UnixMilli(1_800_000_000_000 + ms)
		conn.SetReadDeadline(now.Add(idleTimeout))
		conn.Read(nil)
		conn.SetReadDeadline(now.Add(readTimeout))
		conn.SetWriteDeadline(now.Add(writeTimeout))
	}
	if most := 2 * int(time.Second/deadlineSlack); socket.moves > most {
		t.Errorf("they moved %d times, and %d would do", socket.moves, most)
	}
}
