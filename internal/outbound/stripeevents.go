package outbound

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/stripe/stripe-go/v85"
	"github.com/stripe/stripe-go/v85/webhook"

	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// Event says only what Stripe has news of. The worker asks Stripe what the news is,
// so events may repeat and come in any order. The zero value concerns nothing of ours.
type Event struct {
	// Account is the connected account that the event is from, or empty for the cluster's own.
	Account        string
	AccountChanged bool
	// Session is a Checkout session, and Payment one that has a refund or a dispute.
	Session, Payment string
	// ReservationID is from metadata, which an account's owner can set to anything. It may be empty beside a Payment.
	ReservationID string
}

// ReadEvent checks that a webhook is Stripe's, and returns what it is about.
func (p Providers) ReadEvent(signature string, body []byte) (Event, *refusal.Refusal) {
	if p.stripe == nil {
		return Event{}, reason.StripeNotSetUp()
	}
	signedWith := func(secret string) bool {
		return secret != "" && webhook.ValidatePayload(body, signature, secret) == nil
	}
	if !signedWith(p.stripe.webhookSecret) && !signedWith(p.stripe.connectSecret) {
		return Event{}, reason.StripeSignature()
	}
	return parseEvent(body), nil
}

func parseEvent(body []byte) Event {
	// These fields are the same in every version of Stripe's API.
	var sent struct {
		Type    string `json:"type"`
		Account string `json:"account"`
		Data    struct {
			Object struct {
				ID            string            `json:"id"`
				PaymentIntent string            `json:"payment_intent"`
				Metadata      map[string]string `json:"metadata"`
			} `json:"object"`
		} `json:"data"`
	}
	if json.Unmarshal(body, &sent) != nil {
		return Event{}
	}
	about := sent.Data.Object
	event := Event{Account: sent.Account, ReservationID: about.Metadata[reservationKey]}
	is := func(prefix string) bool { return strings.HasPrefix(sent.Type, prefix) }
	switch {
	case is("checkout.session."):
		event.Session = about.ID
	case is("refund."), is("charge.refund"), is("charge.dispute."):
		event.Payment = about.PaymentIntent
	case is("account.updated"), is("account.application."):
		event.AccountChanged = sent.Account != ""
	default:
		return Event{}
	}
	return event
}

// ReservationOf returns the ID that an event's payment names, or nothing if it names none.
// A dispute, or a refund from the dashboard, has no metadata of ours, so this asks Stripe for the payment's.
func (p Providers) ReservationOf(ctx context.Context, event Event) (string, *refusal.Refusal) {
	if event.ReservationID != "" {
		return event.ReservationID, nil
	}
	params := new(stripe.PaymentIntentRetrieveParams)
	params.StripeAccount = accountHeader(event.Account)
	payment, err := p.stripe.V1PaymentIntents.Retrieve(ctx, event.Payment, params)
	if err == nil {
		return payment.Metadata[reservationKey], nil
	}
	if failure := stripeFailure(err); failure.Verdict != outbox.Rejected {
		return "", reason.StripeUnavailable(failure.Code)
	}
	return "", nil
}
