package op

import (
	"errors"
	"net/url"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/browser"
	"github.com/maitred/maitred/internal/outbound"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/payments"
)

var (
	OpenCheckout = declare("POST /v1/reservations/{id}/checkout", Write, reservationHolders, action(payments.OpenCheckout))

	RetryRefund       = declare("POST /v1/reservations/{id}/retry-refund", Write, reservationStaff, action(payments.RetryRefund))
	ListFailedRefunds = declare("GET /v1/venues/{id}/failed-refunds", Read, itsStaff,
		pageOf(payments.FailedRefunds, reservationDocument), "limit", "cursor")

	GetStripeAccount    = declare("GET /v1/venues/{id}/stripe", Read, itsManagersAndOperators, getStripeAccount)
	ChangeStripeAccount = declare("PATCH /v1/venues/{id}/stripe", Write, operators, withBody(changeStripeAccount))
	StartOnboarding     = declare("POST /v1/venues/{id}/stripe/onboarding", Write, itsManagers, startOnboarding)
	CheckStripeAccount  = declare("POST /v1/venues/{id}/stripe/check", Write, itsManagersAndOperators,
		byID(payments.CheckAccount))

	itsManagersAndOperators = (service.Managers | service.Operators).AtVenue()

	ReceiveEvent       = declare("POST "+outbound.EventsPath, PublicWrite, anyone, receiveEvent)
	ReturnFromCheckout = declare("GET "+outbound.ReturnPath, PublicWrite, anyone, returnFromCheckout, "reservation", "session")
)

func getStripeAccount(r *Request) error {
	doc, err := payments.Account(&r.Call, r.id())
	return r.answerOK(&doc, err)
}

func changeStripeAccount(r *Request, change *wire.StripeChange) error {
	doc, err := payments.ChangeAccount(&r.Call, r.id(), change)
	return r.answerOK(&doc, err)
}

func startOnboarding(r *Request) error {
	link, err := payments.StartOnboarding(&r.Call, r.id())
	return r.answer(fasthttp.StatusCreated, &link, err)
}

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
