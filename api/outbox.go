package api

import (
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/outbound"
	"github.com/maitred/maitred/internal/web"
)

func (s *Server) outboxRoutes() []route {
	return []route{
		{"GET", "/v1/outbox", read, nil, func(r *request) error {
			doc, err := s.service.Outbox()
			return r.answer(fasthttp.StatusOK, &doc, err)
		}},
		{"GET", "/v1/outbox/entries", read, []string{"status", "limit", "cursor"}, s.listEntries},
		{"POST", "/v1/outbox/entries/{id}/retry", write, nil, byID(s.service.RetryEntry)},
		{"DELETE", "/v1/outbox/entries/{id}", write, nil, byID(s.service.DiscardEntry)},
		{"POST", "/v1/outbox/pause", write, nil, func(r *request) error { return r.answerNothing(s.service.PauseOutbox(&r.call, true)) }},
		{"POST", "/v1/outbox/resume", write, nil, func(r *request) error { return r.answerNothing(s.service.PauseOutbox(&r.call, false)) }},
		{"DELETE", "/v1/outbox/channels/{id}", write, nil, byID(s.service.SwitchOffChannel)},

		{"POST", "/v1/reservations/{id}/checkout", write, nil, action(s.service.OpenCheckout)},
		{"POST", "/v1/reservations/{id}/waive-fee", write, nil, action(s.service.WaiveFee)},

		{"POST", outbound.TextsPath, publicWrite, nil, s.receiveText},
		{"POST", outbound.EventsPath, publicWrite, nil, func(r *request) error {
			return r.answerNothing(s.service.ReceiveEvent(&r.call, string(r.http.Request.Header.Peek("Stripe-Signature")), r.http.PostBody()))
		}},
		{"GET", outbound.ReturnPath, publicWrite, []string{"reservation", "session"}, s.returnFromCheckout},
	}
}

func (s *Server) listEntries(r *request) error {
	paging, status := r.paging(), outbox.Failed
	switch r.param("status") {
	case "", "failed":
	case "waiting":
		status = outbox.Waiting
	case "sending":
		status = outbox.Sending
	default:
		r.Fail("status must be failed, waiting or sending")
	}
	if r.Refusal != nil {
		return r.Refusal
	}
	page, err := s.service.OutboxEntries(status, paging)
	return r.answer(fasthttp.StatusOK, &page, err)
}

// receiveText answers with empty TwiML: whatever the guest hears back goes through the outbox.
func (s *Server) receiveText(r *request) error {
	err := s.service.ReceiveText(&r.call, string(r.http.Request.Header.Peek("X-Twilio-Signature")), r.http.PostBody())
	if err == nil {
		r.http.SuccessString("text/xml", "<Response/>")
	}
	return err
}

func (s *Server) returnFromCheckout(r *request) error {
	text, err := s.service.ReturnFromCheckout(&r.call, r.param("reservation"), r.param("session"))
	if wantsPage(r.http) && (err == nil || web.CodeOf(err) != "") {
		r.http.SetStatusCode(fasthttp.StatusFound)
		r.http.Response.Header.Set(fasthttp.HeaderLocation, web.Query(outbound.ReturnPage, "reservation", r.param("reservation"), "session", r.param("session")))
		return nil
	}
	if err == nil {
		r.http.SuccessString("text/plain; charset=utf-8", text+"\n")
	}
	return err
}
