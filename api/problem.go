package api

import (
	"errors"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/service"
)

// Codes that only HTTP has.
const (
	methodNotAllowed booking.Code = "method_not_allowed"
	tooLarge         booking.Code = "too_large"
	tooSlow          booking.Code = "too_slow"
	internal         booking.Code = "internal"
)

func statusOf(refusal *booking.Refusal) int {
	switch refusal.Code {
	case booking.BadRequest:
		return fasthttp.StatusBadRequest
	case booking.Unauthorized:
		return fasthttp.StatusUnauthorized
	case booking.Forbidden:
		return fasthttp.StatusForbidden
	case booking.RateLimited:
		return fasthttp.StatusTooManyRequests
	case booking.NotFound:
		return fasthttp.StatusNotFound
	case booking.CursorGone:
		return fasthttp.StatusGone
	case methodNotAllowed:
		return fasthttp.StatusMethodNotAllowed
	case booking.SoldOut, booking.Exists, booking.HasReservations, booking.WrongStatus,
		booking.PriceChanged, booking.CardRequired, booking.WaitlistFull, booking.LosesQuorum, booking.GuestLimit:
		return fasthttp.StatusConflict
	case booking.VersionMismatch:
		return fasthttp.StatusPreconditionFailed
	case tooSlow:
		return fasthttp.StatusRequestTimeout
	case tooLarge:
		return fasthttp.StatusRequestEntityTooLarge
	case internal:
		return fasthttp.StatusInternalServerError
	}
	if refusal.Passing() {
		return fasthttp.StatusServiceUnavailable
	}
	return fasthttp.StatusUnprocessableEntity
}

// explain counts a refusal and gives its status. An error that is no refusal is
// logged here, once, with the route's pattern and nothing that the caller sent.
func (s *Server) explain(pattern string, err error) (int, *booking.Refusal) {
	refusal, ok := errors.AsType[*booking.Refusal](err)
	if !ok {
		s.log.Error("a request failed", "route", pattern, "error", err)
		refusal = booking.Refuse(internal, "this node failed to answer; retry with the same key")
	}
	s.metrics.refusals.WithLabelValues(string(refusal.Code)).Inc()
	return statusOf(refusal), refusal
}

// refuse answers with a problem.
func (s *Server) refuse(ctx *fasthttp.RequestCtx, pattern string, err error) {
	status, refusal := s.explain(pattern, err)
	problem := wire.Problem{Title: fasthttp.StatusMessage(status), Status: status, Code: wire.Code(refusal.Code), Detail: refusal.Detail}
	if more, ok := errors.AsType[*service.Explained](err); ok {
		problem.Alternatives, problem.Night, problem.Stranded = more.Alternatives, more.Night, more.Stranded
	}
	switch status {
	case fasthttp.StatusServiceUnavailable:
		ctx.Response.Header.Set(fasthttp.HeaderRetryAfter, "1")
	case fasthttp.StatusTooManyRequests:
		ctx.Response.Header.Set(fasthttp.HeaderRetryAfter, strconv.FormatInt(refusal.RetrySeconds, 10))
	case fasthttp.StatusUnauthorized:
		ctx.Response.Header.Set(fasthttp.HeaderWWWAuthenticate, "Bearer")
	}
	// A detail may quote a parameter, which need not be UTF-8. Nothing else can fail.
	body, _ := json.Marshal(&problem, jsontext.AllowInvalidUTF8(true))
	ctx.SetStatusCode(status)
	ctx.SetContentType("application/problem+json")
	ctx.SetBody(body)
}

// refuseEarly answers a request that reached no route.
func (s *Server) refuseEarly(ctx *fasthttp.RequestCtx, refusal *booking.Refusal) {
	s.refuse(ctx, "", refusal)
	s.setIndex(ctx, 0)
}
