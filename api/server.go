// Package api serves the HTTP API that openapi.yaml describes, and the pages of package web.
//
// Any node takes any request: reads are answered here, and writes go to the
// leader. Handlers only translate between HTTP and package service. Request
// bytes are recycled after the handler, so whatever is kept is copied first.
package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"time"

	"github.com/fasthttp/router"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/web"
	"github.com/maitred/maitred/raftnode"
)

// Limits on what a client may ask of a node.
const (
	maxBodyBytes   = 512 << 10
	maxHeaderBytes = 8 << 10
	readTimeout    = 10 * time.Second
	writeTimeout   = 30 * time.Second
	idleTimeout    = 2 * time.Minute
)

// Config is what a Server needs.
type Config struct {
	Service *service.Service
	Node    *raftnode.Node
	Logger  *slog.Logger
	Metrics *prometheus.Registry
	// Proxies are those whose X-Forwarded-For is believed.
	Proxies []netip.Prefix
	Origins []Origin
}

// Server is one node's public port.
type Server struct {
	service *service.Service
	node    *raftnode.Node
	log     *slog.Logger
	metrics *metrics
	proxies []netip.Prefix
	origins []Origin
	site    *web.Site
	http    *fasthttp.Server

	bookings  recycled[wire.Booking]
	documents recycled[wire.Reservation]

	// running ends at Shutdown, and every stream with it.
	running context.Context
	stop    context.CancelFunc
}

// New returns a server, which at once takes the writes that other nodes forward.
func New(config Config) *Server {
	s := &Server{service: config.Service, node: config.Node, log: config.Logger, metrics: newMetrics(config.Metrics), proxies: config.Proxies, origins: config.Origins}
	s.measureFeed()
	s.running, s.stop = context.WithCancel(context.Background())
	s.site = web.NewSite(s.service, s.explain, s.sections()...)
	s.http = &fasthttp.Server{
		Handler:                      withCORS(config.Origins, s.router(false).Handler),
		HeaderReceived:               limitsFor,
		ErrorHandler:                 s.unreadable,
		Logger:                       slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug), // Its lines quote requests.
		Concurrency:                  2 * maxConnections,                                      // The door is the limit, but a handler may outlast its connection.
		MaxRequestBodySize:           maxBodyBytes,
		ReadBufferSize:               maxHeaderBytes,
		WriteBufferSize:              32 << 10, // A search's answer goes out in one write.
		ReadTimeout:                  readTimeout,
		WriteTimeout:                 writeTimeout,
		IdleTimeout:                  idleTimeout,
		DisablePreParseMultipartForm: true,
		NoDefaultServerHeader:        true,
		SecureErrorLogMessage:        true,
		CloseOnShutdown:              true,
	}
	s.node.ServeForwarded(s.router(true).Handler)
	return s
}

// Serve answers requests until Shutdown.
func (s *Server) Serve(listener net.Listener) error { return s.http.Serve(newDoor(listener)) }

// Shutdown stops listening, ends the streams, and waits for the requests that are under way.
func (s *Server) Shutdown(ctx context.Context) error {
	s.stop()
	return s.http.ShutdownWithContext(ctx)
}

func (s *Server) router(forwarded bool) *router.Router {
	r := router.New()
	r.RedirectTrailingSlash, r.RedirectFixedPath, r.HandleOPTIONS = false, false, false
	for _, route := range s.routes() {
		handler := s.handler(route, forwarded)
		r.Handle(route.method, route.path, handler)
		if route.kind == probe && route.method == fasthttp.MethodGet {
			r.HEAD(route.path, handler) // Some load balancers probe that way.
		}
	}
	r.NotFound = s.pages(forwarded, func(ctx *fasthttp.RequestCtx) {
		s.refuseEarly(ctx, refusal.New(refusal.NotFound, "there is no such route; GET /openapi.yaml lists them"))
	})
	r.MethodNotAllowed = func(ctx *fasthttp.RequestCtx) {
		// The router lists OPTIONS even when it does not handle it.
		allowed := string(ctx.Response.Header.Peek(fasthttp.HeaderAllow))
		ctx.Response.Header.Set(fasthttp.HeaderAllow, strings.Replace(allowed, ", OPTIONS", "", 1))
		s.refuseEarly(ctx, refusal.New(methodNotAllowed, "this route does not take that method; the Allow header lists those it does"))
	}
	return r
}

// unreadable answers a request that fasthttp gave up on.
func (s *Server) unreadable(ctx *fasthttp.RequestCtx, err error) {
	refused := refusal.New(refusal.BadRequest, "the request is not valid HTTP/1.1")
	var timeout net.Error
	switch {
	case errors.Is(err, fasthttp.ErrBodyTooLarge):
		refused = refusal.New(tooLarge, "a body may have at most %d KiB, and a photo %d MiB", maxBodyBytes>>10, service.MaxPhotoBytes>>20)
	case errors.As(err, new(*fasthttp.ErrSmallBuffer)):
		refused = refusal.New(tooLarge, "the address and headers may have at most %d KiB", maxHeaderBytes>>10)
	case errors.As(err, &timeout) && timeout.Timeout():
		// A browser opens connections ahead of need, and reads this as the answer to what it later sends. Only on a 408 does it try another.
		refused = refusal.New(tooSlow, "the request did not arrive within %s", readTimeout)
	}
	s.refuseEarly(ctx, refused)
	if refused.Code == tooLarge {
		answerAndLinger(ctx)
	}
}

// answerAndLinger lets a client finish sending. Closing on unread bytes would
// reset the connection, and most clients would never see the answer.
func answerAndLinger(ctx *fasthttp.RequestCtx) {
	const patience, mostBytes = time.Second, 64 << 20
	conn := ctx.Conn()
	ctx.SetConnectionClose()
	_ = conn.SetDeadline(time.Now().Add(patience))
	if _, err := fmt.Fprint(conn, &ctx.Response); err == nil {
		_, _ = io.CopyN(io.Discard, conn, mostBytes)
	}
	_ = conn.SetDeadline(time.Now()) // fasthttp would write the answer again.
}
