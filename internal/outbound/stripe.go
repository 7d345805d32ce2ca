package outbound

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/bojanz/currency"
	"github.com/go-json-experiment/json"
	"github.com/stripe/stripe-go/v85"
	"github.com/stripe/stripe-go/v85/webhook"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// reservationKey names, in the metadata of all that we make at Stripe, the reservation that it is for.
const reservationKey = "maitred_reservation"

type stripeAccount struct {
	*stripe.Client
	webhookSecret string
}

func newStripe(s *settings) *stripeAccount {
	backends := stripe.NewBackendsWithConfig(&stripe.BackendConfig{
		URL:               new(s.address("MAITRED_STRIPE_URL", stripe.APIURL).String()),
		HTTPClient:        new(http.Client),
		MaxNetworkRetries: new(int64(0)), // Retries are the outbox's.
		EnableTelemetry:   new(false),
		LeveledLogger:     &stripe.LeveledLogger{Level: stripe.LevelNull},
	})
	return &stripeAccount{stripe.NewClient(s.getenv("MAITRED_STRIPE_KEY"), stripe.WithBackends(backends)), s.getenv("MAITRED_STRIPE_WEBHOOK_SECRET")}
}

func (c *Config) callStripe(ctx context.Context, job *fsm.Job) outbox.Outcome {
	amount, exact := stripeAmount(job.Entry.Amount, job.Reservation.Currency())
	if !exact {
		return outbox.Outcome{Verdict: outbox.Rejected, Cause: "Stripe takes no amount this fine in " + job.Reservation.Currency()}
	}
	call := c.openCheckout
	switch {
	case job.Entry.Kind == outbox.Fee:
		call = c.stripe.chargeFee
	case job.Entry.Kind == outbox.Refund:
		call = c.stripe.refund
	case job.Entry.Watching():
		call = c.watchCheckout
	}
	outcome, err := call(ctx, job, amount)
	if err != nil {
		return stripeFailure(err)
	}
	return outcome
}

// stripeFailure may ask for another attempt whatever became of this one, since each looks before it acts.
func stripeFailure(err error) outbox.Outcome {
	answer, ok := errors.AsType[*stripe.Error](err)
	if !ok {
		return outbox.Outcome{Verdict: outbox.Retry, Cause: networkCause(err)}
	}
	outcome := outbox.Outcome{Verdict: outbox.Retry, Cause: strings.TrimSpace(fmt.Sprintf("Stripe answered %d %s %s", answer.HTTPStatusCode, answer.Type, answer.Code))}
	final := []int{http.StatusBadRequest, http.StatusPaymentRequired, http.StatusNotFound}
	if slices.Contains(final, answer.HTTPStatusCode) && answer.Type != stripe.ErrorTypeIdempotency {
		outcome.Verdict = outbox.Rejected
	}
	return outcome
}

// stripeAmount turns ISO minor units into Stripe's. Stripe counts in hundredths
// all but the currencies named here, and so ISK and UGX too, which have none.
func stripeAmount(amount int64, code string) (converted int64, exact bool) {
	digits, _ := currency.GetDigits(code)
	theirs := uint8(2)
	switch code {
	case "BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF":
		theirs = 0
	case "BHD", "JOD", "KWD", "OMR", "TND":
		theirs = 3
	}
	for ; digits < theirs; digits++ {
		amount *= 10
	}
	for ; digits > theirs && amount%10 == 0; digits-- {
		amount /= 10
	}
	return amount, digits == theirs
}

func metadata(r *booking.Reservation) map[string]string {
	return map[string]string{reservationKey: r.ID()}
}

// Event says that there is news of a reservation's Checkout session. What the
// news is, the worker asks Stripe, so events may repeat and come in any order.
type Event struct{ ReservationID, Session string }

// ReadEvent checks that a webhook is Stripe's. The event is zero if it is not about one of our sessions.
func (p Providers) ReadEvent(signature string, body []byte) (Event, *refusal.Refusal) {
	if p.stripe == nil {
		return Event{}, reason.StripeNotSetUp()
	}
	if webhook.ValidatePayload(body, signature, p.stripe.webhookSecret) != nil {
		return Event{}, reason.StripeSignature()
	}
	// These fields are the same in every version of Stripe's API.
	var event struct {
		Type string `json:"type"`
		Data struct {
			Object struct {
				ID       string            `json:"id"`
				Metadata map[string]string `json:"metadata"`
			} `json:"object"`
		} `json:"data"`
	}
	if json.Unmarshal(body, &event) != nil || !strings.HasPrefix(event.Type, "checkout.session.") {
		return Event{}, nil
	}
	return Event{event.Data.Object.Metadata[reservationKey], event.Data.Object.ID}, nil
}
