package api

import (
	"context"
	"io"
	"net"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/service"
)

func (s *Server) eventRoutes() []route {
	return []route{
		{"GET", "/v1/events", read, []string{"after", "cursor", "limit", "venue_id"}, s.listEvents},
		{"GET", "/v1/events/stream", read, []string{"after", "venue_id"}, s.streamEvents},

		{"GET", "/v1/sinks", read, nil, func(r *request) error {
			doc, err := s.service.Sinks()
			return r.answer(fasthttp.StatusOK, &doc, err)
		}},
		{"PUT", "/v1/sinks/{id}", write, nil, func(r *request) error {
			var doc wire.Webhook
			if err := r.decode(&doc); err != nil {
				return err
			}
			return r.answerNothing(s.service.PutWebhook(&r.call, r.segment("id"), doc))
		}},
		{"DELETE", "/v1/sinks/{id}", write, nil, byID(s.service.RemoveSink)},
	}
}

func (s *Server) measureFeed() {
	s.metrics.registry.MustRegister(prometheus.NewGaugeFunc(
		prometheus.GaugeOpts{Name: "maitred_event_streams", Help: "Streams of events that are open."},
		func() float64 { return float64(s.service.Streams()) },
	))
}

// eventQuery takes the cursor from the first of the parameters that is given.
func (r *request) eventQuery(cursors ...string) service.EventQuery {
	query := service.EventQuery{VenueID: r.param("venue_id")}
	if query.VenueID != "" {
		r.ID("venue_id", query.VenueID)
	}
	for _, name := range cursors {
		if after := r.sequence(name); r.has(name) && query.After == nil {
			query.After = &after
		}
	}
	return query
}

func (s *Server) listEvents(r *request) error {
	query, paging := r.eventQuery("cursor", "after"), r.paging()
	if r.Refusal != nil {
		return r.Refusal
	}
	page, err := s.service.Events(&r.call, query, paging.Limit)
	return r.answer(fasthttp.StatusOK, &page, err)
}

func (s *Server) streamEvents(r *request) error {
	query := r.eventQuery("after")
	// A browser comes back to the same address, so the header outranks it.
	if last := r.http.Request.Header.Peek(fasthttp.HeaderLastEventID); len(last) > 0 {
		after, err := strconv.ParseUint(string(last), 10, 63)
		if query.After = &after; err != nil {
			r.Fail("Last-Event-ID must be an id that a stream gave")
		}
	}
	if r.Refusal != nil {
		return r.Refusal
	}
	events, err := s.service.StreamEvents(s.running, &r.call, query)
	if err != nil {
		return err
	}
	r.http.SetContentType("text/event-stream")
	r.http.Response.Header.Set("X-Accel-Buffering", "no") // Or nginx would hold events back.
	r.http.SetConnectionClose()
	r.http.SetBodyStream(newEndlessBody(s.running, events, r.http.Conn()), -1)
	return nil
}

// endlessBody is a longBody that does not let a reader who has stopped reading hold up a shutdown.
type endlessBody struct {
	longBody
	release func() bool
}

func newEndlessBody(running context.Context, body io.ReadCloser, conn net.Conn) endlessBody {
	const grace = time.Second
	cut := func() { time.AfterFunc(grace, func() { conn.Close() }) }
	return endlessBody{longBody{body, conn}, context.AfterFunc(running, cut)}
}

func (b endlessBody) Close() error {
	b.release()
	return b.longBody.Close()
}
