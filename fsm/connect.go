package fsm

import (
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// keepStripe carries a venue's Stripe settings over to its next version, unless that sets them.
// An account that comes to be unable to take charges is followed until it can.
func (s *State) keepStripe(old, next *venue.Venue) {
	if next.Stripe == nil {
		next.Stripe = old.Stripe
	}
	if next.AwaitsStripe() && (!old.AwaitsStripe() || old.Stripe.Account != next.Stripe.Account) {
		s.checkAccount(next)
	}
}

// choosePayee fixes the account that a reservation is paid to, before its first checkout.
func (s *State) choosePayee(r *booking.Reservation) {
	v := s.LedgerAt(r.Venue).Venue
	if r.Checkout == nil && v.StripeAccount() != "" {
		r.Payee = &booking.Payee{Account: v.Stripe.Account, FeeBasisPoints: v.Stripe.FeeBasisPoints}
	}
}

// cannotCharge refuses an action that would ask a guest to pay, or to give a card, to an account that takes no charges.
func (s *State) cannotCharge(r *booking.Reservation, action booking.Action) *refusal.Refusal {
	v := s.LedgerAt(r.Venue).Venue
	if !v.AwaitsStripe() || r.Test || !s.head.Channels.Has(outbox.Stripe) {
		return nil
	}
	_, needed := r.ToCollect()
	asks := action == booking.Create || action == booking.AskCard || action == booking.AskDeposit || action == booking.AskPayment
	paidElsewhere := r.Checkout != nil && r.StripeAccount() != v.Stripe.Account
	if asks && needed && !paidElsewhere {
		return reason.AccountCannotCharge()
	}
	return nil
}

// checkAccount has the outbox ask Stripe about a venue's account now, and again until it can take charges.
func (s *State) checkAccount(v *venue.Venue) {
	if v.StripeAccount() == "" {
		return
	}
	e := s.OutboxEntry(s.outbox.accountChecks[v.Number])
	if e == nil {
		s.enqueue(outbox.Entry{Channel: outbox.Stripe, Kind: outbox.AccountCheck, Venue: v.Number})
		return
	}
	s.update(e, func(e *outbox.Entry) {
		e.CreatedAt = s.now() // The pauses between looks grow with the entry's age.
		e.Wake(s.now())
	})
}
