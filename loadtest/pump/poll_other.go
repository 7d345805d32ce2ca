//go:build !linux

package pump

import (
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

type poller struct {
	fds   []unix.PollFd
	ready []int
}

func newPoller(sockets int) (*poller, error) {
	return &poller{fds: slices.Repeat([]unix.PollFd{{Fd: -1}}, sockets)}, nil
}

func (p *poller) add(fd, socket int) error {
	p.fds[socket] = unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}
	return nil
}

func (p *poller) remove(_, socket int) { p.fds[socket] = unix.PollFd{Fd: -1} }

func (p *poller) close() {}

// wait returns the sockets that can be read, or none if a signal came first.
func (p *poller) wait(limit time.Duration) []int {
	if _, err := unix.Poll(p.fds, milliseconds(limit)); err != nil {
		return nil
	}
	p.ready = p.ready[:0]
	for socket, fd := range p.fds {
		if fd.Revents != 0 {
			p.ready = append(p.ready, socket)
		}
	}
	return p.ready
}

func read(fd int, b []byte) (int, error)  { return unix.Read(fd, b) }
func write(fd int, b []byte) (int, error) { return unix.Write(fd, b) }
