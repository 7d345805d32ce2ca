// Package pump keeps many connections busy from one thread, at little more
// than the cost of a write and a read for each request. A generator that
// shares its cores with the servers must leave them as much as it can.
//
// A connection has one request in flight at a time, as a real client's has.
// The pump knows no protocol, and every request that it begins ends in exactly
// one of two ways: its Client hears a whole answer, or is asked to rescue it.
package pump

import (
	"context"
	"errors"
	"io"
	"net"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	answerWithin = 7 * time.Second
	longestWait  = 10 * time.Millisecond
	// DropAfter is how long a request that is due may wait for a free client.
	DropAfter = time.Second
)

// Client is one connection's user. Its methods are called one at a time.
type Client interface {
	// Dial returns a plain TCP connection, which the pump takes over.
	Dial() (net.Conn, error)
	// Ask appends a new request.
	Ask(out []byte, due time.Time) []byte
	// Hear is given all that has arrived of the answer, and must not keep it.
	Hear(answer []byte) (whole bool, err error)
	// Rescue takes over a request that failed, and must see it to its end. It may block. Dial is called after it.
	Rescue(cause error)
}

// Schedule says when requests begin.
type Schedule struct {
	// Requests is how many there are at most.
	Requests int64
	// Duration, unless zero, is when a closed loop begins no more.
	Duration time.Duration
	// Due gives each request's time from the start. Nil makes a closed loop.
	Due func(request int64) time.Duration
	// Dropped is told of a request that waited for longer than DropAfter.
	Dropped func()
}

// Pump is a set of connections. Run it once, and close it.
type Pump struct {
	poller  *poller
	sockets []*socket
	// idle holds the sockets that have no request. The goroutines that run Rescue send to it too.
	idle    chan *socket
	in, out []byte
}

type socket struct {
	Client
	number int
	// fd is -1 if there is no connection. After a Rescue, the new connection is put in redialled.
	fd, redialled int
	asked         time.Time // zero unless an answer is awaited
	partial       []byte
	// lapsed means that the server closed the connection while it had no request.
	lapsed bool
}

// Open connects every client.
func Open(clients []Client) (*Pump, error) {
	poller, err := newPoller(len(clients))
	if err != nil {
		return nil, err
	}
	p := &Pump{poller: poller, idle: make(chan *socket, len(clients)), in: make([]byte, 256<<10)}
	for number, client := range clients {
		sock := &socket{Client: client, number: number, fd: -1}
		if sock.redialled, err = dial(client); err != nil {
			p.Close()
			return nil, err
		}
		p.sockets = append(p.sockets, sock)
		p.idle <- sock
	}
	return p, nil
}

// dial takes a connection away from Go's own poller, which would wake a thread for each answer.
func dial(client Client) (fd int, err error) {
	conn, err := client.Dial()
	if err != nil {
		return -1, err
	}
	defer conn.Close()
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return -1, err
	}
	fd = -1
	controlErr := raw.Control(func(own uintptr) { fd, err = unix.FcntlInt(own, unix.F_DUPFD_CLOEXEC, 0) })
	return fd, errors.Join(err, controlErr)
}

// Close closes the connections.
func (p *Pump) Close() {
	for range p.sockets {
		sock := <-p.idle // Receiving from idle waits for any Rescue on the socket to end.
		p.hangUp(sock)
		if sock.redialled >= 0 {
			unix.Close(sock.redialled)
		}
	}
	p.poller.close()
}

// Run returns once every request that it began has ended. When ctx ends it
// begins no more. It keeps one of Go's processors to itself meanwhile.
func (p *Pump) Run(ctx context.Context, s Schedule) {
	t := &timetable{Schedule: s, began: time.Now()}
	for swept := t.began; ; {
		now := time.Now()
		if ctx.Err() != nil || t.Due == nil && t.Duration > 0 && now.Sub(t.began) >= t.Duration {
			t.Requests = t.next
		}
		if now.Sub(swept) > time.Second {
			swept = now
			p.giveUpOnSilent(now)
		}
		wait := p.askWhatIsDue(t)
		if t.next == t.Requests && len(p.idle) == len(p.sockets) {
			return
		}
		for _, number := range p.poller.wait(wait) {
			p.listen(p.sockets[number])
			p.askWhatIsDue(t) // At once, or the server would idle while the other answers are read.
		}
	}
}

// timetable is a schedule under way.
type timetable struct {
	Schedule
	began time.Time
	next  int64
}

// askWhatIsDue returns how long the pump may wait before it looks again.
func (p *Pump) askWhatIsDue(t *timetable) time.Duration {
	for ; t.next < t.Requests && len(p.idle) > 0; t.next++ {
		now := time.Now()
		due := now
		if t.Due != nil {
			due = t.began.Add(t.Due(t.next))
		}
		if late := now.Sub(due); late < 0 {
			return min(-late, longestWait)
		} else if late > DropAfter {
			t.Dropped()
		} else {
			p.ask(<-p.idle, due, now)
		}
	}
	return longestWait
}

func (p *Pump) ask(sock *socket, due, now time.Time) {
	p.out, sock.asked = sock.Ask(p.out[:0], due), now
	if sock.lapsed || sock.redialled >= 0 {
		p.renew(sock)
	}
	if sock.redialled >= 0 {
		sock.fd, sock.redialled = sock.redialled, -1
		if err := p.poller.add(sock.fd, sock.number); err != nil {
			p.fail(sock, err)
			return
		}
	}
	if sock.fd < 0 {
		p.fail(sock, net.ErrClosed)
		return
	}
	// The socket's buffer is empty, so a request fits it.
	if n, err := write(sock.fd, p.out); err != nil {
		p.fail(sock, err)
	} else if n < len(p.out) {
		p.fail(sock, io.ErrShortWrite)
	}
}

// renew replaces a connection that the server closed for being idle, which is not a failure. Whatever the server wrote
// on closing must not be mistaken for an answer.
func (p *Pump) renew(sock *socket) {
	if !sock.lapsed {
		if _, err := read(sock.redialled, p.in); err == unix.EAGAIN {
			return
		}
		unix.Close(sock.redialled)
	}
	sock.lapsed = false
	sock.redialled, _ = dial(sock) // Without a connection, the request is rescued.
}

func (p *Pump) listen(sock *socket) {
	if sock.fd < 0 { // It has failed since the poller reported it, and may be in a Rescue.
		return
	}
	n, err := read(sock.fd, p.in)
	switch {
	case err == unix.EAGAIN || err == unix.EINTR:
		return
	case sock.asked.IsZero():
		p.hangUp(sock)
		sock.lapsed = true
		return
	case err != nil:
		p.fail(sock, err)
		return
	case n == 0:
		p.fail(sock, io.ErrUnexpectedEOF)
		return
	}
	answer := p.in[:n]
	if len(sock.partial) > 0 {
		sock.partial = append(sock.partial, answer...)
		answer = sock.partial
	}
	if whole, err := sock.Hear(answer); err != nil {
		p.fail(sock, err)
	} else if whole {
		sock.asked, sock.partial = time.Time{}, sock.partial[:0]
		p.idle <- sock
	} else if len(sock.partial) == 0 {
		sock.partial = append(sock.partial, answer...)
	}
}

func (p *Pump) giveUpOnSilent(now time.Time) {
	for _, sock := range p.sockets {
		if !sock.asked.IsZero() && now.Sub(sock.asked) > answerWithin {
			p.fail(sock, context.DeadlineExceeded)
		}
	}
}

func (p *Pump) fail(sock *socket, cause error) {
	p.hangUp(sock)
	sock.asked, sock.partial = time.Time{}, sock.partial[:0]
	go func() {
		sock.Rescue(cause)
		sock.redialled, _ = dial(sock) // Without a connection, its next request is rescued too.
		p.idle <- sock
	}()
}

func (p *Pump) hangUp(sock *socket) {
	if sock.fd >= 0 {
		p.poller.remove(sock.fd, sock.number)
		unix.Close(sock.fd)
		sock.fd = -1
	}
}

// milliseconds rounds up. Waking more exactly would take CPU from the servers being measured.
func milliseconds(d time.Duration) int { return int((d + time.Millisecond - 1).Milliseconds()) }
