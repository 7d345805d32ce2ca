package pump

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The calls here bypass Go's scheduler, which would otherwise hand the
// processor to another thread, and take it back, around each wait.

type poller struct {
	fd     int
	events []unix.EpollEvent
	ready  []int
}

func newPoller(sockets int) (*poller, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	return &poller{fd: fd, events: make([]unix.EpollEvent, sockets+1)}, err
}

func (p *poller) add(fd, socket int) error {
	return unix.EpollCtl(p.fd, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(socket)})
}

func (p *poller) remove(fd, _ int) {
	_ = unix.EpollCtl(p.fd, unix.EPOLL_CTL_DEL, fd, nil) // It fails only if add did.
}

func (p *poller) close() { unix.Close(p.fd) }

// wait returns the sockets that can be read, or none if a signal came first.
func (p *poller) wait(limit time.Duration) []int {
	n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(p.fd), uintptr(unsafe.Pointer(&p.events[0])),
		uintptr(len(p.events)), uintptr(milliseconds(limit)), 0, 0)
	if errno != 0 {
		return nil
	}
	p.ready = p.ready[:0]
	for _, event := range p.events[:n] {
		p.ready = append(p.ready, int(event.Fd))
	}
	return p.ready
}

func read(fd int, b []byte) (int, error)  { return transfer(unix.SYS_RECVFROM, fd, b, 0) }
func write(fd int, b []byte) (int, error) { return transfer(unix.SYS_SENDTO, fd, b, unix.MSG_NOSIGNAL) }

func transfer(call uintptr, fd int, b []byte, flags uintptr) (int, error) {
	n, _, errno := unix.RawSyscall6(call, uintptr(fd), uintptr(unsafe.Pointer(&b[0])), uintptr(len(b)), flags, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
