package outbound

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/stripe/stripe-go/v85"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/failpoint"
	"github.com/maitred/maitred/fsm/outbox"
)

// Money moves once because of two guards. An idempotency key covers a request
// that is still on its way. Looking at what Stripe has first covers the rest:
// a key that has lapsed, an operator's retry, and a restore from a backup.

// lateSeconds is how long a request that got no answer is still looked for.
const lateSeconds = 60 * 60

func (s *stripeAccount) chargeFee(ctx context.Context, job *fsm.Job, amount int64) (outbox.Outcome, error) {
	r := job.Reservation
	blind := failpoint.Planted("charge-again") && r.FeeStatus() == booking.FeeCharging
	for earlier, err := range s.V1PaymentIntents.List(ctx, &stripe.PaymentIntentListParams{Customer: &job.Entry.Reference}).All(ctx) {
		if err != nil {
			return outbox.Outcome{}, err
		}
		if earlier.Metadata[reservationKey] == r.ID() && !blind {
			return feeOutcome(earlier), nil
		}
	}
	if r.FeeStatus() != booking.FeeCharging {
		return afterWaiver(job), nil
	}
	params := &stripe.PaymentIntentCreateParams{
		Amount: &amount, Currency: new(strings.ToLower(r.Currency())), Description: new("No-show fee: " + job.Venue.Name),
		Customer: &r.Card.Customer, PaymentMethod: &r.Card.Method, PaymentMethodTypes: []*string{new("card")},
		OffSession: new(true), Confirm: new(true), Metadata: metadata(r),
	}
	if !blind {
		params.SetIdempotencyKey(fmt.Sprintf("maitred-fee-%s-%d", r.Card.Customer, job.Entry.Round))
	}
	payment, err := s.V1PaymentIntents.Create(ctx, params)
	if answer, ok := errors.AsType[*stripe.Error](err); ok && answer.Type == stripe.ErrorTypeCard {
		return outbox.Outcome{Verdict: outbox.Declined, Cause: string(answer.Code)}, nil
	} else if err != nil {
		return outbox.Outcome{}, err
	}
	return feeOutcome(payment), nil
}

// afterWaiver charges nothing, but goes on looking for an earlier attempt's charge, which must be refunded.
func afterWaiver(job *fsm.Job) outbox.Outcome {
	if job.Now < job.Reservation.Card.WaivedAt+lateSeconds {
		return outbox.Outcome{Verdict: outbox.Later}
	}
	return outbox.Outcome{}
}

func feeOutcome(payment *stripe.PaymentIntent) outbox.Outcome {
	switch {
	case payment.Status == stripe.PaymentIntentStatusSucceeded:
		return outbox.Outcome{Reference: payment.ID}
	case payment.Status == stripe.PaymentIntentStatusProcessing:
		return outbox.Outcome{Verdict: outbox.Later}
	case payment.LastPaymentError != nil:
		return outbox.Outcome{Verdict: outbox.Declined, Cause: string(payment.LastPaymentError.Code)}
	}
	return outbox.Outcome{Verdict: outbox.Declined, Cause: string(payment.Status)}
}

// refund brings all that a payment has returned up to a total.
func (s *stripeAccount) refund(ctx context.Context, job *fsm.Job, total int64) (outbox.Outcome, error) {
	e, amount := job.Entry, total
	for earlier, err := range s.V1Refunds.List(ctx, &stripe.RefundListParams{PaymentIntent: &e.Reference}).All(ctx) {
		if err != nil {
			return outbox.Outcome{}, err
		}
		if !bounced(earlier) {
			amount -= earlier.Amount
		}
	}
	if amount <= 0 {
		return outbox.Outcome{}, nil
	}
	params := &stripe.RefundCreateParams{PaymentIntent: &e.Reference, Amount: &amount, Metadata: metadata(job.Reservation)}
	params.SetIdempotencyKey(fmt.Sprintf("maitred-refund-%s-%d-%d", e.Reference, total, e.Round))
	refund, err := s.V1Refunds.Create(ctx, params)
	if err == nil && bounced(refund) {
		return outbox.Outcome{Verdict: outbox.Rejected, Cause: "the refund " + string(refund.Status) + ": " + string(refund.FailureReason)}, nil
	}
	return outbox.Outcome{}, err
}

func bounced(refund *stripe.Refund) bool {
	return refund.Status == stripe.RefundStatusFailed || refund.Status == stripe.RefundStatusCanceled
}
