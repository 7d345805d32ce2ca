package fsm

import (
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/outbox"
)

// followUp queues whatever must leave the cluster because a reservation is
// being saved, and notes that in it. It is new if old is nil.
func (s *State) followUp(old, r *booking.Reservation, action booking.Action) {
	if r.Test || s.head.Channels == 0 && r.Checkout == nil || action == booking.Import {
		return
	}
	if old == nil {
		old = new(booking.Reservation)
	}
	s.collect(old, r, action)
	if action == booking.ChargeFee {
		s.enqueuePayment(r, outbox.Entry{Kind: outbox.Fee, Amount: r.Fee(), Reference: r.Card.Customer})
	}
	for i, p := range r.Payments {
		// One refund of a payment at a time, so that each knows what went before it.
		if p.ByStripe && p.Refundable() > 0 && s.OutboxEntry(p.Refund) == nil {
			r.Payments = slices.Clone(r.Payments)
			r.Payments[i].Refund = s.enqueuePayment(r, outbox.Entry{Kind: outbox.Refund, Reference: p.Reference, Amount: p.Returned + p.Due})
		}
	}
	if s.messaging() {
		s.inform(old, r, action)
	}
}

func (s *State) enqueuePayment(r *booking.Reservation, e outbox.Entry) uint64 {
	e.Channel, e.Reservation = outbox.Stripe, r.Number
	return s.enqueue(e)
}

// collect keeps at most one checkout open, for what the reservation needs now.
func (s *State) collect(old, r *booking.Reservation, action booking.Action) {
	amount, needed := r.ToCollect()
	wasOpen := r.Checkout != nil && !r.Checkout.Closed
	if c := r.Checkout; wasOpen && (!needed || c.Amount != amount) {
		r.CloseCheckout()
		if e := s.OutboxEntry(c.Entry); e != nil {
			s.update(e, func(e *outbox.Entry) { e.Wake(s.now()) })
		}
	}
	if !needed || !s.head.Channels.Has(outbox.Stripe) || r.Checkout != nil && !r.Checkout.Closed {
		return
	}
	before, wasNeeded := old.ToCollect()
	// A stay that was paid through another service pays its balance there too.
	ours := r.Status == booking.Reserved || slices.ContainsFunc(r.Payments, func(p booking.Payment) bool { return p.ByStripe })
	// A correction, or a part paid at the desk, replaces a page that is open but sends the guest no new request.
	quiet := !wasOpen && (action.Bookkeeping() || action == booking.NotePayment && amount < before)
	if action == booking.AskPayment || ours && !quiet && (!wasNeeded || before != amount) {
		r.Checkout = &booking.Checkout{Amount: amount, Entry: s.enqueuePayment(r, outbox.Entry{Kind: outbox.Checkout, Amount: amount})}
	}
}

// askForCard keeps a table on hold until its card is saved, if cards can be taken.
func (s *State) askForCard(r *booking.Reservation, card *booking.Card) bool {
	if card == nil || r.Test || !s.head.Channels.Has(outbox.Stripe) {
		return false
	}
	r.Card, r.Status, r.ExpiresAt = card, booking.Reserved, s.after(card.HoldSeconds)
	return true
}

// paymentOvertaken reports whether an entry can be dropped with nothing left undone at Stripe.
func paymentOvertaken(e *outbox.Entry, r *booking.Reservation) bool {
	switch e.Kind {
	case outbox.Checkout:
		// Nobody was given the address of a session that was never recorded.
		return !e.Watching() && !r.AwaitsCheckout(e.Number)
	case outbox.Fee:
		return r.FeeStatus() != booking.FeeCharging && e.Claims == 0
	case outbox.Refund:
		// The operator may have paid it back in another way, and said so.
		return r.Payment(e.Reference).Returned >= e.Amount
	}
	return false
}

// notePaymentOutcome brings a reservation up to date with an attempt at Stripe.
// A checkout that was paid has been reported already, as any payment is.
func (s *State) notePaymentOutcome(e *outbox.Entry, outcome *outbox.Outcome) {
	old := s.Reservation(e.Reservation)
	r, action := *old, booking.NotePayment
	checkout, done := e.Kind == outbox.Checkout && r.AwaitsCheckout(e.Number), outcome.Verdict == outbox.Done
	switch {
	case checkout && outcome.URL != "":
		r.Checkout = &booking.Checkout{Entry: e.Number, Amount: e.Amount, Session: outcome.Reference, URL: outcome.URL}
	case checkout && outcome.Method != "" && r.Card != nil:
		action = booking.Keep
		r.SaveCard(outcome.Customer, outcome.Method)
		r.Do(action, s.now())
	case checkout && (done || !e.Watching() && s.hasFailed(e.Number)):
		r.CloseCheckout()
	case e.Kind == outbox.Fee && done && outcome.Reference != "":
		r.NoteFee(booking.Payment{Reference: outcome.Reference, Amount: e.Amount, At: s.now()})
	case e.Kind == outbox.Fee && outcome.Verdict == outbox.Declined && r.FeeStatus() == booking.FeeCharging:
		r.NoteDecline(outcome.Cause)
	case e.Kind == outbox.Refund && done:
		r.NoteReturned(e.Reference, e.Amount)
	default:
		return
	}
	s.save(old, &r, booking.Event{Action: action})
}

func (s *State) hasFailed(number uint64) bool {
	e := s.OutboxEntry(number)
	return e != nil && e.Status == outbox.Failed
}
