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
	// The first unsharedForwards requests in flight are taken as they come. Further ones are
	// shared out by forwardShares, of which one owner alone can have as many again.
	unsharedForwards = 1024
	// answerGrace lets a leader that hands over finish the answers that it owes.
	answerGrace = 100 * time.Millisecond
)

// leader is the leader of one term as this node knows it, or none if ID is empty.
type leader struct {
	raft.Server
	term uint64
	// inOffice ends when this node learns of another leader or term.
	inOffice context.Context
	end      context.CancelFunc

	// conn carries every forwarded request, so that those which come together share a system call.
	conn      atomic.Pointer[forwardConn]
	forwarded atomic.Int32
	shares    forwardShares
}

// forwardConn is one connection to the leader. err, close and client are set before ready is closed.
type forwardConn struct {
	ready  chan struct{}
	err    error
	close  func()
	client *rpc.Client
	// users counts the requests in flight, plus one until the connection is retired. At zero it closes.
	users atomic.Int32
}

// Message is a request or an answer on its way between nodes. Package rpc needs it exported.
type Message struct{ Header, Body []byte }

func (n *Node) newLeader(member raft.Server, term uint64) *leader {
	l := &leader{Server: member, term: term}
	l.inOffice, l.end = context.WithCancel(n.running)
	return l
}

// connTo returns the connection that is in use, or begins to dial one.
func (n *Node) connTo(l *leader) *forwardConn {
	for {
		if current := l.conn.Load(); current != nil {
			return current
		}
		next := &forwardConn{ready: make(chan struct{})}
		next.users.Store(1)
		if l.conn.CompareAndSwap(nil, next) {
			go n.connect(l, next)
			return next
		}
	}
}

func (n *Node) connect(l *leader, to *forwardConn) {
	defer close(to.ready)
	conn, err := n.dial(l.inOffice, peer.Forward, l.ID, n.roster.address(l.ID, l.Address))
	if err != nil {
		to.err = err
		l.conn.Store(nil)
		return
	}
	release := context.AfterFunc(l.inOffice, func() { time.AfterFunc(answerGrace, func() { conn.Close() }) })
	to.client = rpc.NewClient(peer.Coalesce(conn))
	to.close = func() {
		release()
		conn.Close()
	}
}

// retire makes later requests use a new connection, and lets those on the old one finish.
func (l *leader) retire(old *forwardConn) {
	if l.conn.CompareAndSwap(old, nil) {
		old.release()
	}
}

func (to *forwardConn) release() {
	if to.users.Add(-1) == 0 {
		to.close()
	}
}

// Forward makes one attempt to have the leader answer a request. It returns
// ErrNotLeader or ErrBusy if the request was surely not sent, and otherwise
// ErrUnknownOutcome. It ends promptly if the leader changes.
func (n *Node) Forward(from Sender, request *fasthttp.Request, response *fasthttp.Response, deadline time.Time) error {
	l := n.leader.Load()
	if l.ID == "" || l.ID == n.id {
		return ErrNotLeader
	}
	defer l.forwarded.Add(-1)
	if l.forwarded.Add(1) > unsharedForwards {
		owner := n.ownerOfSender(from)
		if !l.shares.take(owner) {
			return ErrBusy
		}
		defer l.shares.release(owner)
	}
	timeout := fasthttp.AcquireTimer(time.Until(deadline))
	defer fasthttp.ReleaseTimer(timeout)
	to := n.connTo(l)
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
		// Retire it after a timeout too: a new connection need not wait for TCP's retransmission back-off.
		l.retire(to)
		if errors.Is(err, rpc.ErrShutdown) { // The connection had closed before the call.
			return ErrNotLeader
		}
		return fmt.Errorf("%w: %v", ErrUnknownOutcome, err)
	}
	if err := n.headers.read(answer.Header, response.Header.Read); err != nil {
		return fmt.Errorf("%w: %v", ErrUnknownOutcome, err)
	}
	response.SetBodyRaw(answer.Body)
	return nil
}

func (to *forwardConn) call(request *Message, timeout *time.Timer) (*Message, error) {
	to.users.Add(1)
	defer to.release()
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
		// The node that took the request has already refused a header over the public limit.
		r = &headerReader{buffered: bufio.NewReaderSize(nil, 16<<10)}
	}
	defer h.pool.Put(r)
	r.source.Reset(header)
	r.buffered.Reset(&r.source)
	return parse(r.buffered)
}
