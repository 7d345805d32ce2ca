package outbound

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stripe/stripe-go/v85"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/failpoint"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/rules"
)

// lateSeconds is how long we allow Stripe to finish a request that got no answer.
const lateSeconds = 60 * 60

// chargeFee charges a no-show fee to the saved card, unless what Stripe already has decides the outcome.
func (s *stripeClient) chargeFee(ctx context.Context, job *fsm.Job) (outbox.Outcome, error) {
	earlier, err := s.feeCharges(ctx, job)
	if err != nil {
		return outbox.Outcome{}, err
	}
	blind := failpoint.Planted("charge-again") && job.Reservation.FeeToCharge()
	outcome, decided := feeOutcome(job, earlier)
	if decided && !blind {
		return outcome, nil
	}
	params, err := feeParams(job)
	if err != nil {
		return outbox.Outcome{}, err
	}
	if !blind {
		params.SetIdempotencyKey(fmt.Sprintf("maitred-fee-%s-%d-%d", job.Entry.Reference, len(earlier), job.Entry.Round))
	}
	charge, err := s.V1PaymentIntents.Create(ctx, params)
	charges := append([]*stripe.PaymentIntent{charge}, earlier...)
	if answer, ok := errors.AsType[*stripe.Error](err); ok && answer.Type == stripe.ErrorTypeCard {
		// The library leaves the bank's advice out of the error, and only the list has it.
		charges, err = s.feeCharges(ctx, job)
	}
	if err != nil {
		return outbox.Outcome{}, err
	}
	outcome, decided = feeOutcome(job, charges)
	if !decided {
		return outbox.Outcome{Verdict: outbox.Retry, Code: outbox.NoAnswer,
			Cause: "Stripe does not list the declined charge"}, nil
	}
	return outcome, nil
}

func feeParams(job *fsm.Job) (*stripe.PaymentIntentCreateParams, error) {
	r := job.Reservation
	amount, err := stripeAmount(r, job.Entry.Amount)
	params := &stripe.PaymentIntentCreateParams{
		Amount: amount, Currency: new(strings.ToLower(r.Currency())), ApplicationFeeAmount: platformFee(r, job.Entry.Amount),
		Customer: &r.Card.Customer, PaymentMethod: &r.Card.Method, PaymentMethodTypes: []*string{new("card")},
		OffSession: new(true), Confirm: new(true), Description: new("No-show fee: " + job.Venue.Name), Metadata: metadata(r),
	}
	params.StripeAccount = accountHeader(r.StripeAccount())
	return params, err
}

// feeCharges returns every attempt that Stripe has at a reservation's fee, newest first.
func (s *stripeClient) feeCharges(ctx context.Context, job *fsm.Job) (charges []*stripe.PaymentIntent, _ error) {
	params := &stripe.PaymentIntentListParams{Customer: &job.Entry.Reference, Expand: []*string{new("data.latest_charge")}}
	params.StripeAccount = accountHeader(job.Reservation.StripeAccount())
	for charge, err := range s.V1PaymentIntents.List(ctx, params).All(ctx) {
		if err != nil {
			return nil, err
		}
		if charge.Metadata[reservationKey] == job.Reservation.ID() {
			charges = append(charges, charge)
		}
	}
	return charges, nil
}

// feeOutcome returns what a fee's charges come to. It is undecided if the card should be charged now.
func feeOutcome(job *fsm.Job, charges []*stripe.PaymentIntent) (outcome outbox.Outcome, decided bool) {
	r := job.Reservation
	for _, charge := range charges {
		switch {
		case charge.Status == stripe.PaymentIntentStatusSucceeded:
			fee := rules.FromStripeUnits(charge.ApplicationFeeAmount, r.Currency())
			return outbox.Outcome{Reference: charge.ID, PlatformFee: fee}, true
		case awaitsBank(charge, job.Now):
			return outbox.Outcome{Verdict: outbox.Later}, true
		}
	}
	switch {
	case !r.FeeToCharge() && job.Now < r.Card.WaivedAt+lateSeconds:
		// An earlier attempt's charge may yet appear, and must then be refunded.
		return outbox.Outcome{Verdict: outbox.Later}, true
	case !r.FeeToCharge():
		return outbox.Outcome{}, true
	case len(charges) == 0:
		return outbox.Outcome{}, false
	}
	outcome = outbox.Outcome{Verdict: outbox.Declined, Code: string(charges[0].Status)}
	if failure := charges[0].LastPaymentError; failure != nil {
		outcome.Code, outcome.DeclineCode = string(failure.Code), string(failure.DeclineCode)
	}
	if !worthRetrying(charges[0]) || len(charges) >= outbox.MaxFeeCharges {
		return outcome, true
	}
	outcome.Verdict = outbox.DeclinedForNow
	// If the entry has counted this decline, its pause is over.
	return outcome, len(charges) > job.Entry.Declines
}

// awaitsBank reports whether a charge may still succeed. One request makes a charge and then asks the bank.
// If that outlasts our attempt, the next can find the charge neither paid nor declined.
func awaitsBank(charge *stripe.PaymentIntent, now int64) bool {
	unanswered := charge.LastPaymentError == nil && charge.Status != stripe.PaymentIntentStatusCanceled
	return charge.Status == stripe.PaymentIntentStatusProcessing || unanswered && now < charge.Created+lateSeconds
}

// worthRetrying reports whether Stripe's guidance is to attempt a declined charge again.
// The bank's advice counts first. See https://docs.stripe.com/declines/codes.
func worthRetrying(charge *stripe.PaymentIntent) bool {
	if latest := charge.LatestCharge; latest != nil && latest.Outcome != nil && latest.Outcome.AdviceCode != "" {
		return latest.Outcome.AdviceCode == stripe.ChargeOutcomeAdviceCodeTryAgainLater
	}
	temporary := []stripe.DeclineCode{
		stripe.DeclineCodeProcessingError, stripe.DeclineCodeTryAgainLater, stripe.DeclineCodeIssuerNotAvailable,
		stripe.DeclineCodeReenterTransaction, stripe.DeclineCodeApproveWithID,
	}
	failure := charge.LastPaymentError
	return failure != nil &&
		(failure.Code == stripe.ErrorCodeProcessingError || slices.Contains(temporary, failure.DeclineCode))
}
