package raftnode

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/rpc"
	"sync"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/raftnode/peer"
)

// ServeForwarded sets the handler of the requests that other nodes Forward.
func (n *Node) ServeForwarded(handler fasthttp.RequestHandler) { n.forwarded.Store(&handler) }

func (n *Node) serveForwarded() {
	for {
		conn, err := n.port.Listener(peer.Forward).Accept()
		if err != nil {
			return // The port has closed, and its connections with it.
		}
		server := rpc.NewServer()
		if err := server.RegisterName("leader", &answerer{node: n, conn: conn}); err != nil {
			n.fail(fmt.Errorf("serve forwarded requests: %w", err))
		}
		// ServeConn waits for its handlers, so Close does not close the state while they read it.
		n.tasks.Go(func() { server.ServeConn(peer.Coalesce(conn)) })
	}
}

// answerer answers the forwarded requests of one connection.
type answerer struct {
	node     *Node
	conn     net.Conn
	contexts sync.Pool
}

// Answer is called by package rpc.
func (a *answerer) Answer(request, answer *Message) error {
	ctx, pooled := a.contexts.Get().(*fasthttp.RequestCtx)
	if !pooled {
		ctx = new(fasthttp.RequestCtx)
		ctx.Init2(a.conn, slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug), false)
	}
	defer func() {
		ctx.Request.Reset()
		ctx.Response.Reset()
		ctx.ResetUserValues()
		a.contexts.Put(ctx)
	}()
	if err := a.node.headers.read(request.Header, ctx.Request.Header.Read); err != nil {
		return errors.New("the leader could not read the request's header") // fasthttp's error would quote a token.
	}
	ctx.Request.SetBodyRaw(request.Body)
	if handler := a.node.forwarded.Load(); handler != nil {
		(*handler)(ctx)
	} else {
		ctx.Error("this node is starting", fasthttp.StatusServiceUnavailable)
	}
	body := ctx.Response.Body()
	ctx.Response.Header.SetContentLength(len(body))
	header := ctx.Response.Header.Header()
	both := append(append(make([]byte, 0, len(header)+len(body)), header...), body...)
	answer.Header, answer.Body = both[:len(header)], both[len(header):]
	return nil
}
