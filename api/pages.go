package api

import (
	"bytes"
	"errors"
	"time"

	"github.com/fasthttp/router"
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/web"
	"github.com/maitred/maitred/internal/web/guest"
	"github.com/maitred/maitred/internal/web/operator"
	"github.com/maitred/maitred/internal/web/reference"
	"github.com/maitred/maitred/internal/web/staff"
	"github.com/maitred/maitred/raftnode"
)

func (s *Server) sections() []web.Section {
	return append(guest.Sections(s.service), staff.Section(s.service), operator.Section(s.service), reference.Section(openAPI))
}

// pages has a router of its own, which gets only what no route of the API takes.
func (s *Server) pages(forwarded bool, noRoute fasthttp.RequestHandler) fasthttp.RequestHandler {
	r := router.New()
	r.RedirectTrailingSlash, r.RedirectFixedPath, r.HandleOPTIONS, r.HandleMethodNotAllowed = false, false, false, false
	for _, page := range s.site.Pages() {
		handler := s.pageHandler(page, forwarded)
		if r.Handle(page.Method, page.Path, handler); page.Method == fasthttp.MethodGet {
			r.HEAD(page.Path, handler)
		}
	}
	noPage, _ := r.Lookup(fasthttp.MethodGet, web.NotFoundPath, nil)
	r.NotFound = func(ctx *fasthttp.RequestCtx) {
		if ctx.IsGet() && wantsPage(ctx) {
			noPage(ctx)
		} else {
			noRoute(ctx)
		}
	}
	return r.Handler
}

func wantsPage(ctx *fasthttp.RequestCtx) bool {
	return bytes.Contains(ctx.Request.Header.Peek(fasthttp.HeaderAccept), []byte("text/html"))
}

func (s *Server) pageHandler(page *web.Page, forwarded bool) fasthttp.RequestHandler {
	observe := s.metrics.observer(route{method: page.Method, path: page.Path})
	return func(ctx *fasthttp.RequestCtx) {
		began := time.Now()
		r := &request{http: ctx, call: service.Call{Deadline: began.Add(service.MaxWait)}}
		if !forwarded {
			s.noteClient(r)
		}
		var err error
		if serve := func() error { return page.Serve(ctx, r.call.Deadline, r.client()) }; page.OnLeader() {
			err = s.onLeader(r, forwarded, serve)
		} else {
			err = serve()
		}
		if forwarded && errors.Is(err, raftnode.ErrNotLeader) {
			ctx.SetStatusCode(fasthttp.StatusMisdirectedRequest)
			return
		}
		if err != nil {
			page.Fail(ctx, err)
		}
		if !forwarded {
			observe(ctx.Response.StatusCode(), time.Since(began))
		}
	}
}
