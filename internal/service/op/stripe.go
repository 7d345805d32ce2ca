package op

import (
	"errors"
	"net/url"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/browser"
	"github.com/maitred/maitred/internal/outbound"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/service/payments"
)

var (
	OpenCheckout = declare("POST /v1/reservations/{id}/checkout", Write, reservationHolders, action(payments.OpenCheckout))

	ReceiveEvent       = declare("POST "+outbound.EventsPath, PublicWrite, anyone, receiveEvent)
	ReturnFromCheckout = declare("GET "+outbound.ReturnPath, PublicWrite, anyone, returnFromCheckout, "reservation", "session")
)

func receiveEvent(r *Request) error {
	return r.answerNothing(payments.ReceiveEvent(&r.Call, r.header("Stripe-Signature"), r.HTTP.PostBody()))
}

// returnFromCheckout sends a browser on to the page that shows the outcome, and tells any other caller in a line of text.
func returnFromCheckout(r *Request) error {
	id, session := r.param("reservation"), r.param("session")
	text, err := payments.ReturnFromCheckout(&r.Call, id, session)
	_, refused := errors.AsType[*refusal.Refusal](err)
	if browser.WantsPage(r.HTTP) && (err == nil || refused) {
		query := url.Values{"reservation": {id}, "session": {session}}
		r.HTTP.SetStatusCode(fasthttp.StatusFound)
		r.HTTP.Response.Header.Set(fasthttp.HeaderLocation, outbound.ReturnPage+"?"+query.Encode())
		return nil
	}
	if err == nil {
		r.HTTP.SuccessString("text/plain; charset=utf-8", text+"\n")
	}
	return err
}
