package fsm

import (
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// A payment through Stripe has at most one outbox entry, so each attempt knows what went before it.
// The entry's kind is Refund while there is money to send, and RefundWatch while Stripe may still have news.

// PaymentCheck names a payment that Stripe has news of.
type PaymentCheck struct {
	Reservation uint64
	Reference   string
}

func (k *PaymentCheck) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &k.Reservation)
	codec.String(c, 2, &k.Reference)
}

// sendRefunds has the outbox send what is due back on a reservation that is being saved.
func (s *State) sendRefunds(r *booking.Reservation, action booking.Action) {
	for i, p := range r.Payments {
		if !p.ByStripe || p.Refundable() == 0 {
			continue
		}
		switch e := s.OutboxEntry(p.Refund); {
		case e == nil:
			s.followPayment(r, i, outbox.Refund)
		case e.Kind == outbox.RefundWatch || action == booking.RetryRefund:
			s.update(e, func(e *outbox.Entry) {
				e.Kind = outbox.Refund
				e.Wake(s.now())
			})
		}
	}
}

// followPayment gives one of a reservation's payments its outbox entry.
func (s *State) followPayment(r *booking.Reservation, i int, kind outbox.Kind) {
	r.Payments = slices.Clone(r.Payments)
	p := &r.Payments[i]
	p.Refund = s.enqueuePayment(r, outbox.Entry{Kind: kind, Reference: p.Reference, Amount: p.Returned + p.Due})
}

// checkPayment has the outbox ask Stripe about a payment's refunds and disputes now.
func (s *State) checkPayment(check *PaymentCheck) *refusal.Refusal {
	var old *booking.Reservation
	if check.Reservation >= 1 && check.Reservation <= s.head.LastReservation {
		old = s.Live(check.Reservation)
	}
	if old == nil {
		return reason.PaymentNotRecordedYet()
	}
	i := slices.IndexFunc(old.Payments, func(p booking.Payment) bool { return p.ByStripe && p.Reference == check.Reference })
	switch {
	case i < 0 && s.outbox.waitedOn[old.Number] > 0:
		// One of its entries may be about to record the payment.
		return reason.PaymentNotRecordedYet()
	case i < 0:
		return nil
	}
	if e := s.OutboxEntry(old.Payments[i].Refund); e != nil {
		s.update(e, func(e *outbox.Entry) { e.Wake(s.now()) })
		return nil
	}
	r := *old
	s.followPayment(&r, i, outbox.RefundWatch)
	s.rewrite(old, &r)
	return nil
}

// noteRefunds records what an attempt learnt of a payment's refunds and dispute, and plans the next attempt.
func (s *State) noteRefunds(e *outbox.Entry, outcome *outbox.Outcome) {
	old := s.counted(e.Reservation)
	r, action := *old, booking.Action(0)
	for _, refund := range outcome.Refunds {
		news := r.NoteStripeRefund(e.Reference, refund, s.now())
		if news && refund.Status == booking.RefundFailed {
			action = booking.FailRefund
		} else if news && action == 0 {
			action = booking.RecordRefund
		}
	}
	if outcome.Dispute != nil {
		dispute := *outcome.Dispute
		dispute.At = s.now()
		news := r.NoteDispute(e.Reference, dispute)
		if news && action != booking.FailRefund {
			action = booking.RecordDispute
		}
	}
	s.planNextLook(e, r.Payment(e.Reference))
	if action != 0 {
		s.save(old, &r, booking.Event{Action: action})
	}
}

func (s *State) planNextLook(e *outbox.Entry, p *booking.Payment) {
	next := *e
	if next.FollowPayment(p, s.now()) {
		s.update(e, func(e *outbox.Entry) { *e = next })
	} else {
		s.forget(e)
	}
}

// refundUnderWay reports whether Stripe may have a refund of a payment that the bill has not heard of yet.
func (s *State) refundUnderWay(p *booking.Payment) bool {
	if p == nil || !p.ByStripe {
		return false
	}
	e := s.OutboxEntry(p.Refund)
	return e != nil && e.Kind == outbox.Refund && (e.Status == outbox.Sending || e.Failures > 0)
}
