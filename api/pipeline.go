package api

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/raftnode"
)

// handler puts a route's handler behind the steps that its kind needs.
// Forwarded requests come from other nodes, which count them.
func (s *Server) handler(rt route, forwarded bool) fasthttp.RequestHandler {
	observe, operation := s.metrics.observer(rt), service.Operation(rt.method+" "+rt.path)
	takes := slices.Concat(rt.query, []string{"consistency", "min_index", "max_stale"})
	return func(ctx *fasthttp.RequestCtx) {
		began := time.Now()
		r := &request{http: ctx, operation: operation, call: service.Call{Deadline: began.Add(service.MaxWait)}}
		err := s.serve(r, &rt, takes, forwarded)
		if forwarded && errors.Is(err, raftnode.ErrNotLeader) {
			ctx.SetStatusCode(fasthttp.StatusMisdirectedRequest)
			return
		}
		if err != nil {
			s.refuse(ctx, rt.path, err)
		}
		if !r.relayed {
			s.setIndex(ctx, r.call.Index)
		}
		if !forwarded {
			observe(ctx.Response.StatusCode(), time.Since(began))
		}
	}
}

func (s *Server) serve(r *request, rt *route, takes []string, forwarded bool) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if rt.kind == probe {
		return rt.handle(r)
	}
	if err := s.present(r, rt.kind); err != nil {
		return err
	}
	if err := r.checkQuery(takes); err != nil {
		return err
	}
	switch rt.kind {
	case write, publicWrite:
		return s.serveWrite(r, rt, forwarded)
	case read, publicRead:
		if err := s.prepareRead(r, rt.kind == read); err != nil {
			return err
		}
	}
	return s.handle(r, rt)
}

// present hands the service what the caller showed. A token that is sent must
// be good, even where none is needed. A cookie counts only where one is.
func (s *Server) present(r *request, k kind) (err error) {
	secret := r.bearerToken()
	if secret == nil && (k == publicRead || k == publicWrite) {
		return nil
	}
	if secret == nil {
		if secret, err = r.sessionCookie(); err != nil {
			return err
		}
	}
	return s.service.Present(&r.call, secret)
}

// handle is the only way to a handler, but for a probe's.
func (s *Server) handle(r *request, rt *route) error {
	id, _ := r.http.UserValue("id").(string)
	if err := s.service.Authorize(&r.call, r.operation, id); err != nil {
		return err
	}
	if rt.kind != publicRead {
		r.http.Response.Header.Set(fasthttp.HeaderCacheControl, "no-store")
	}
	return rt.handle(r)
}

func (s *Server) prepareRead(r *request, strongByDefault bool) error {
	want := service.Freshness{
		Strong:   r.choice("consistency", strongByDefault, "strong", "stale"),
		MinIndex: r.sequence("min_index"),
		MaxStale: r.duration("max_stale", 10*time.Second, 30*24*time.Hour),
	}
	if r.Refusal != nil {
		return r.Refusal
	}
	staleness, err := s.service.Prepare(&r.call, want)
	if err == nil || staleness > 0 {
		r.setNumber(wire.HeaderStaleness, uint64((staleness + time.Millisecond - 1).Milliseconds()))
	}
	return err
}

func (s *Server) serveWrite(r *request, rt *route, forwarded bool) error {
	if err := r.readWriteHeaders(); err != nil {
		return err
	}
	if rt.kind == publicWrite && !forwarded {
		s.noteClient(r)
	}
	return s.onLeader(r, forwarded, func() error { return s.handle(r, rt) })
}

// onLeader handles a write here or has the leader do so. It tries again only
// while it is sure that nothing was written.
func (s *Server) onLeader(r *request, forwarded bool, handle func() error) error {
	const pause = 10 * time.Millisecond
	for {
		err := raftnode.ErrNotLeader
		if s.node.IsLeader() {
			err = handle()
		} else if !forwarded {
			err = s.forward(r)
		}
		if forwarded || !errors.Is(err, raftnode.ErrNotLeader) {
			return err
		}
		if time.Until(r.call.Deadline) < 50*pause {
			return refusal.New(refusal.Unavailable, "the cluster has no leader that this node can reach; retry with the same key")
		}
		time.Sleep(pause)
	}
}

func (s *Server) forward(r *request) error {
	response := &r.http.Response
	err := s.node.Forward(&r.http.Request, response, r.call.Deadline)
	if err == nil && response.StatusCode() == fasthttp.StatusMisdirectedRequest {
		err = raftnode.ErrNotLeader
	}
	if err != nil {
		response.Reset()
		return service.WriteError(err)
	}
	response.Header.Set("Maitred-Forwarded", "true")
	r.relayed = true
	return nil
}

func (s *Server) setIndex(ctx *fasthttp.RequestCtx, index uint64) {
	if index == 0 {
		index = s.node.State().Applied()
	}
	(&request{http: ctx}).setNumber(wire.HeaderIndex, index)
}

// bearerToken returns nil if the request has no Authorization.
func (r *request) bearerToken() []byte {
	header := r.http.Request.Header.Peek(fasthttp.HeaderAuthorization)
	if len(header) == 0 {
		return nil
	}
	if scheme, token, _ := bytes.Cut(header, []byte(" ")); bytes.EqualFold(scheme, []byte("Bearer")) && len(token) > 0 {
		return bytes.TrimSpace(token)
	}
	return []byte{}
}

// checkQuery refuses a parameter that would be ignored: a misspelt dry_run must not write.
func (r *request) checkQuery(takes []string) error {
	var seen uint64
	for name := range r.http.QueryArgs().All() {
		i := slices.IndexFunc(takes, func(taken string) bool { return taken == string(name) })
		if i < 0 {
			return refusal.New(refusal.Invalid, "unknown parameter %.40q; this route takes %s", name, strings.Join(takes, ", "))
		}
		if seen&(1<<i) != 0 {
			return refusal.New(refusal.Invalid, "%s is given twice", takes[i])
		}
		seen |= 1 << i
	}
	return nil
}

func (r *request) readWriteHeaders() error {
	const maxKeyBytes = 255
	header := &r.http.Request.Header
	if r.call.Key = string(header.Peek(wire.HeaderIdempotencyKey)); len(r.call.Key) > maxKeyBytes {
		return refusal.New(refusal.BadRequest, "Idempotency-Key may have at most %d characters", maxKeyBytes)
	}
	if tag := string(header.Peek(fasthttp.HeaderIfMatch)); tag != "" && tag != "*" {
		// A tag that is not one of ours reads as version 0, which nothing has.
		version, _ := strconv.ParseUint(strings.Trim(tag, `"`), 10, 64)
		r.call.IfMatch = &version
	}
	r.call.DryRun = r.flag("dry_run")
	return r.Err()
}
