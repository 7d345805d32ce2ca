package raftnode

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/rpc"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/raft"
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/raftnode/peer"
)

const (
	maxForwardedAtOnce = 2048
	// answerGrace lets a leader that hands over finish the answers that it owes.
	answerGrace = 100 * time.Millisecond
)

// leader is the leader of one term as this node knows it, or none if ID is empty.
type leader struct {
	raft.Server
	term  uint64
	reign context.Context // Ends when this node hears of a change.
	end   context.CancelFunc

	// line carries every forwarded request, so that those which come together share a system call.
	line      atomic.Pointer[line]
	forwarded atomic.Int32
}

// line is one connection to the leader. All but ready is set before that closes.
type line struct {
	ready  chan struct{}
	err    error
	hangUp func()
	client *rpc.Client
	// users counts the requests on it, and one more until it is given up.
	users atomic.Int32
}

// Message is a request or an answer on its way between nodes. Package rpc needs it exported.
type Message struct{ Header, Body []byte }

func (n *Node) newLeader(member raft.Server, term uint64) *leader {
	l := &leader{Server: member, term: term}
	l.reign, l.end = context.WithCancel(n.running)
	return l
}

// lineTo returns the line that is in use, or begins to dial one.
func (n *Node) lineTo(l *leader) *line {
	for {
		if current := l.line.Load(); current != nil {
			return current
		}
		next := &line{ready: make(chan struct{})}
		if next.users.Store(1); l.line.CompareAndSwap(nil, next) {
			go n.connect(l, next)
			return next
		}
	}
}

func (n *Node) connect(l *leader, to *line) {
	defer close(to.ready)
	conn, err := n.dial(l.reign, peer.Forward, l.ID, n.roster.address(l.ID, l.Address))
	if to.err = err; err != nil {
		l.line.Store(nil)
		return
	}
	release := context.AfterFunc(l.reign, func() { time.AfterFunc(answerGrace, func() { conn.Close() }) })
	to.client, to.hangUp = rpc.NewClient(peer.Gather(conn)), func() {
		release()
		conn.Close()
	}
}

// giveUp has later requests take a new line, and lets those on this one finish.
func (l *leader) giveUp(old *line) {
	if l.line.CompareAndSwap(old, nil) {
		old.leave()
	}
}

func (to *line) leave() {
	if to.users.Add(-1) == 0 {
		to.hangUp()
	}
}

// Forward makes one attempt to have the leader answer a request. It returns
// ErrNotLeader or ErrBusy if the request was surely not sent, and otherwise
// ErrUnknownOutcome. It ends promptly if the leader changes.
func (n *Node) Forward(request *fasthttp.Request, response *fasthttp.Response, deadline time.Time) error {
	l := n.leader.Load()
	if l.ID == "" || l.ID == n.id {
		return ErrNotLeader
	}
	defer l.forwarded.Add(-1)
	if l.forwarded.Add(1) > maxForwardedAtOnce {
		return ErrBusy
	}
	timeout := fasthttp.AcquireTimer(time.Until(deadline))
	defer fasthttp.ReleaseTimer(timeout)
	to := n.lineTo(l)
	select {
	case <-to.ready:
	case <-timeout.C:
		return ErrNotLeader
	}
	if to.err != nil {
		return fmt.Errorf("%w: %v", ErrNotLeader, to.err)
	}
	if len(request.Header.Host()) == 0 {
		request.Header.SetHost(string(l.Address))
	}
	answer, err := to.call(&Message{request.Header.Header(), request.Body()}, timeout)
	if err != nil {
		l.giveUp(to) // Even one that is only silent: a new connection does not sit out TCP's back-off.
	} else if err = n.headers.read(answer.Header, response.Header.Read); err == nil {
		response.SetBodyRaw(answer.Body)
		return nil
	}
	if errors.Is(err, rpc.ErrShutdown) { // The line had closed before the call.
		return ErrNotLeader
	}
	return fmt.Errorf("%w: %v", ErrUnknownOutcome, err)
}

func (to *line) call(request *Message, timeout *time.Timer) (*Message, error) {
	to.users.Add(1)
	defer to.leave()
	answer := new(Message)
	select {
	case call := <-to.client.Go("leader.Answer", request, answer, make(chan *rpc.Call, 1)).Done:
		return answer, call.Error
	case <-timeout.C:
		return nil, context.DeadlineExceeded
	}
}

// headerReaders are the buffers through which fasthttp reads a header.
type headerReaders struct{ pool sync.Pool }

type headerReader struct {
	source   bytes.Reader
	buffered *bufio.Reader
}

func (h *headerReaders) read(header []byte, parse func(*bufio.Reader) error) error {
	r, pooled := h.pool.Get().(*headerReader)
	if !pooled {
		r = &headerReader{buffered: bufio.NewReaderSize(nil, 16<<10)} // The first node has applied the real limit.
	}
	defer h.pool.Put(r)
	r.source.Reset(header)
	r.buffered.Reset(&r.source)
	return parse(r.buffered)
}
