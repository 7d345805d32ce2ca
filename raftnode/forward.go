package raftnode

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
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
	term   uint64
	reign  context.Context // Ends when this node hears of a change.
	end    context.CancelFunc
	client *fasthttp.HostClient
}

func (n *Node) newLeader(member raft.Server, term uint64) *leader {
	l := &leader{Server: member, term: term}
	l.reign, l.end = context.WithCancel(n.running)
	connected, disconnect := context.WithCancel(n.running)
	context.AfterFunc(l.reign, func() { time.AfterFunc(answerGrace, disconnect) })
	l.client = &fasthttp.HostClient{
		Addr: string(member.Address),
		Dial: func(string) (net.Conn, error) {
			conn, err := n.dial(l.reign, peer.Forward, member.ID, n.roster.address(member.ID, member.Address))
			if err != nil {
				return nil, fmt.Errorf("%w: %v", ErrNotLeader, err)
			}
			return peer.CloseWith(connected, conn), nil
		},
		MaxConns:                  maxForwardedAtOnce,
		MaxIdemponentCallAttempts: 1,
		MaxIdleConnDuration:       time.Minute,
		ReadBufferSize:            8 << 10,
		DisablePathNormalizing:    true,
		NoDefaultUserAgentHeader:  true,
	}
	return l
}

// Forward makes one attempt to have the leader answer a request. It returns
// ErrNotLeader or ErrBusy if the request was surely not sent, and otherwise
// ErrUnknownOutcome. It ends promptly if the leader changes.
func (n *Node) Forward(request *fasthttp.Request, response *fasthttp.Response, deadline time.Time) error {
	l := n.leader.Load()
	if l.ID == "" || l.ID == n.id {
		return ErrNotLeader
	}
	request.URI().SetScheme("http") // Whatever it came by: the peer port has its own TLS.
	if len(request.Host()) == 0 {
		request.SetHost(l.client.Addr)
	}
	switch err := l.client.DoDeadline(request, response, deadline); {
	case err == nil, errors.Is(err, ErrNotLeader):
		return err
	case errors.Is(err, fasthttp.ErrNoFreeConns):
		return ErrBusy
	default:
		return fmt.Errorf("%w: %v", ErrUnknownOutcome, err)
	}
}

// ServeForwarded sets the handler of the requests that other nodes Forward.
func (n *Node) ServeForwarded(handler fasthttp.RequestHandler) { n.forwarded.Store(&handler) }

func (n *Node) serveForwarded() {
	server := &fasthttp.Server{
		Handler: func(ctx *fasthttp.RequestCtx) {
			if handler := n.forwarded.Load(); handler != nil {
				(*handler)(ctx)
				return
			}
			ctx.Error("this node is starting", fasthttp.StatusServiceUnavailable)
		},
		Logger:                       slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug), // Its lines quote requests.
		IdleTimeout:                  2 * time.Minute,                                         // Longer than the client's.
		ReadBufferSize:               16 << 10,
		MaxRequestBodySize:           64 << 20, // The first node has applied the real limits.
		DisablePreParseMultipartForm: true,
		NoDefaultServerHeader:        true,
	}
	if err := server.Serve(n.port.Listener(peer.Forward)); err != nil {
		n.fail(fmt.Errorf("serve forwarded requests: %w", err))
	}
	// The port has closed the connections. This waits for handlers that still read the state.
	server.Shutdown()
}
