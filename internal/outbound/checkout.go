package outbound

import (
	"context"
	"errors"
	"strings"

	"github.com/stripe/stripe-go/v85"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/rules"
)

// openCheckout needs no idempotency key: a session whose answer is lost is one that nobody can find.
func (c *Config) openCheckout(ctx context.Context, job *fsm.Job, amount int64) (outbox.Outcome, error) {
	r := job.Reservation
	zone, refusal := c.Zones.Load(job.Venue.TimeZone)
	if refusal != nil {
		return outbox.Outcome{Verdict: outbox.Retry, Cause: refusal.Error()}, nil
	}
	params := &stripe.CheckoutSessionCreateParams{
		PaymentMethodTypes: []*string{new("card")},
		SuccessURL:         new(c.publicURL + ReturnPath + "?reservation=" + r.ID() + "&session={CHECKOUT_SESSION_ID}"),
		Metadata:           metadata(r),
	}
	what := job.Venue.Name + ": " + Visit(r, zone)
	if r.Card != nil {
		params.Mode, params.CustomerCreation = new("setup"), new("always")
		params.CustomText = &stripe.CheckoutSessionCreateCustomTextParams{
			Submit: &stripe.CheckoutSessionCreateCustomTextSubmitParams{Message: new(what + ". " + rules.FeeTerms(r))},
		}
	} else {
		params.Mode = new("payment")
		params.PaymentIntentData = &stripe.CheckoutSessionCreatePaymentIntentDataParams{Metadata: metadata(r)}
		params.LineItems = []*stripe.CheckoutSessionCreateLineItemParams{{
			Quantity: new(int64(1)),
			PriceData: &stripe.CheckoutSessionCreateLineItemPriceDataParams{
				Currency: new(strings.ToLower(r.Currency())), UnitAmount: &amount,
				ProductData: &stripe.CheckoutSessionCreateLineItemPriceDataProductDataParams{Name: &what},
			},
		}}
	}
	session, err := c.stripe.V1CheckoutSessions.Create(ctx, params)
	if err != nil {
		return outbox.Outcome{}, err
	}
	return outbox.Outcome{Verdict: outbox.Later, Reference: session.ID, URL: session.URL}, nil
}

// watchCheckout acts on how a session stands at Stripe. It runs at every webhook
// and, in case none comes, from time to time until the session has ended.
func (c *Config) watchCheckout(ctx context.Context, job *fsm.Job, _ int64) (outbox.Outcome, error) {
	wanted := job.Reservation.AwaitsCheckout(job.Entry.Number)
	expand := &stripe.CheckoutSessionRetrieveParams{Expand: []*string{new("payment_intent"), new("setup_intent")}}
	session, err := c.stripe.V1CheckoutSessions.Retrieve(ctx, job.Entry.Reference, expand)
	if err != nil {
		return outbox.Outcome{}, err
	}
	payment, setup := session.PaymentIntent, session.SetupIntent
	switch {
	case session.Status == stripe.CheckoutSessionStatusExpired:
		return outbox.Outcome{}, nil
	case session.Status == stripe.CheckoutSessionStatusOpen && !wanted:
		return c.stripe.expire(ctx, session.ID)
	case session.Status == stripe.CheckoutSessionStatusOpen:
	case setup != nil && setup.Status == stripe.SetupIntentStatusSucceeded && setup.Customer != nil && setup.PaymentMethod != nil:
		return outbox.Outcome{Customer: setup.Customer.ID, Method: setup.PaymentMethod.ID}, nil
	case setup != nil && !wanted:
		return outbox.Outcome{}, nil
	case payment != nil && session.PaymentStatus == stripe.CheckoutSessionPaymentStatusPaid:
		return c.report(job, payment.ID, booking.Paid), nil
	case payment != nil && failed(payment) && wanted:
		return c.report(job, payment.ID, booking.Failed), nil
	case payment != nil && failed(payment):
		return outbox.Outcome{}, nil
	}
	return outbox.Outcome{Verdict: outbox.Later}, nil
}

func failed(payment *stripe.PaymentIntent) bool {
	return payment.Status == stripe.PaymentIntentStatusRequiresPaymentMethod || payment.Status == stripe.PaymentIntentStatusCanceled
}

func (s *stripeAccount) expire(ctx context.Context, session string) (outbox.Outcome, error) {
	_, err := s.V1CheckoutSessions.Expire(ctx, session, nil)
	if _, answered := errors.AsType[*stripe.Error](err); answered {
		// The guest may have paid just now, and the next look will tell.
		return outbox.Outcome{Verdict: outbox.Retry, Cause: stripeFailure(err).Cause}, nil
	}
	return outbox.Outcome{}, err
}

func (c *Config) report(job *fsm.Job, reference string, status booking.PaymentStatus) outbox.Outcome {
	payment := booking.Payment{Reference: reference, Status: status, Amount: job.Entry.Amount, ByStripe: true}
	if err := c.Report(job.Reservation.ID(), payment); err != nil {
		return outbox.Outcome{Verdict: outbox.Retry, Cause: "recording the payment: " + err.Error()}
	}
	return outbox.Outcome{}
}
