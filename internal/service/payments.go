package service

import (
	"crypto/subtle"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
)

// notePayment takes a notice through the life cycle, whichever service it is from.
func (s *Service) notePayment(call *Call, id string, body any, notice *booking.Payment) (fsm.Result, error) {
	return s.amend(call, id, booking.NotePayment, body, func(r subject, amend *fsm.Amend) *refusal.Refusal {
		if amend.Notice = notice; r.CancelReason == booking.Expired && r.Stay != nil && r.place.Listed() {
			amend.Options = r.place.Hotel.Revive(r.Terms, r.now)
		}
		return nil
	})
}

func (s *Service) reportStripePayment(id string, payment booking.Payment) error {
	_, err := s.notePayment(&Call{Caller: Itself("stripe"), Deadline: time.Now().Add(MaxWait)}, id, nil, &payment)
	return err
}

// ReceiveEvent takes a webhook of Stripe's.
func (s *Service) ReceiveEvent(call *Call, signature string, body []byte) error {
	event, refused := s.providers.ReadEvent(signature, body)
	if refused != nil {
		return refused
	}
	// Stripe would send it again for days, and it will never concern us.
	if _, err := s.lookAtCheckout(call, event.ReservationID, event.Session); !hasCode(err, refusal.NotFound) {
		return err
	}
	return nil
}

// findCheckout finds a reservation for whoever knows its session.
func (s *Service) findCheckout(id, session string) (fsm.Result, error) {
	found, err := s.find(id)
	if err != nil {
		return found, err
	}
	if checkout := found.Reservation.Checkout; checkout == nil || session == "" || subtle.ConstantTimeCompare([]byte(checkout.Session), []byte(session)) != 1 {
		return found, noReservation()
	}
	return found, nil
}

// lookAtCheckout has the worker ask Stripe about a reservation's session now, unless it has ended.
func (s *Service) lookAtCheckout(call *Call, id, session string) (fsm.Result, error) {
	// Whoever has the session's address can ask for a look, and each costs a request to Stripe.
	const mostLooks = 100
	found, err := s.findCheckout(id, session)
	if err != nil {
		return found, err
	}
	checkout := found.Reservation.Checkout
	var e *outbox.Entry
	if err := s.node.State().View(func(state *fsm.State) { e = state.OutboxEntry(checkout.Entry) }); err != nil || e == nil || e.Claims > mostLooks {
		return found, err
	}
	if err := s.orderOutbox(call, booking.Request{}, fsm.OutboxCommand{Wake: e.Number}); !hasCode(err, refusal.NotFound) {
		return found, err
	}
	return found, nil
}

// ReturnFromCheckout tells a guest who comes back from Stripe how things stand.
// The visit itself proves nothing: only what Stripe says changes the booking.
func (s *Service) ReturnFromCheckout(call *Call, id, session string) (string, error) {
	found, err := s.lookAtCheckout(call, id, session)
	patience := time.Now().Add(time.Until(call.Deadline) / 2)
	for err == nil && s.watching(found.Reservation) && time.Now().Before(patience) {
		s.node.State().Await(s.node.State().Applied()+1, patience)
	}
	if err != nil {
		return "", err
	}
	text, _, err := s.CheckoutOutcome(id, session)
	return text, err
}

// CheckoutOutcome words how a session stands, as far as the cluster has heard.
func (s *Service) CheckoutOutcome(id, session string) (text string, settled bool, err error) {
	found, err := s.findCheckout(id, session)
	if err != nil {
		return "", false, err
	}
	r, name := found.Reservation, found.Venue.Name
	switch {
	case s.watching(r):
		return "We have not heard from your bank yet. Reload this page in a moment.", false, nil
	case r.Status.Active() && r.Status != booking.Reserved:
		return "Thank you. You are booked at " + name + ".", true, nil
	}
	return "You are not booked at " + name + ": the booking had ended by then. Anything that you have just paid will be refunded.", true, nil
}

// watching reports whether the end of a reservation's checkout is still unknown.
func (s *Service) watching(r *booking.Reservation) (open bool) {
	err := s.node.State().View(func(state *fsm.State) { open = state.OutboxEntry(r.Checkout.Entry) != nil })
	return open && err == nil
}

// OpenCheckout asks for a new page on which to pay or give a card, unless one is open.
func (s *Service) OpenCheckout(call *Call, id string) (wire.Reservation, error) {
	return s.reservationDocument(s.amend(call, id, booking.AskPayment, nil, func(r subject, _ *fsm.Amend) *refusal.Refusal {
		if _, needed := r.ToCollect(); !needed || r.Test {
			return refusal.New(refusal.WrongStatus, "this reservation has nothing to pay and needs no card")
		}
		return s.needStripe()
	}))
}

// WaiveFee lets a diner off the no-show fee for good, and refunds it if it has been charged.
func (s *Service) WaiveFee(call *Call, id string) (wire.Reservation, error) {
	return s.reservationDocument(s.amend(call, id, booking.WaiveFee, nil, func(r subject, _ *fsm.Amend) *refusal.Refusal {
		if r.FeeStatus() == booking.CardAwaited {
			return refusal.New(refusal.WrongStatus, "this reservation has no card, and so no fee")
		}
		return nil
	}))
}

func (s *Service) needStripe() *refusal.Refusal {
	if !s.node.State().Channels().Has(outbox.Stripe) {
		return rules.Invalid("this cluster takes no cards; ask its operator to set up Stripe")
	}
	return nil
}

// checkCardAfterChange keeps a diner from booking a table that needs no card and moving it to one that does.
func (s *Service) checkCardAfterChange(r subject, terms *booking.Terms, source booking.Source) *refusal.Refusal {
	if r.Card != nil || !r.Expected() || r.Test || r.place.Restaurant.Card(terms, source) == nil || s.needStripe() != nil {
		return nil
	}
	if terms.Day == r.Day && terms.Party <= r.Party {
		return nil
	}
	return refusal.New(refusal.CardRequired, "that table needs a card; book it anew and then cancel this one, or call the restaurant")
}

// describeMoney adds a reservation's payments, card and checkout to its document.
func describeMoney(doc *wire.Reservation, r *booking.Reservation, zone rules.Zone) {
	if len(r.Payments) > 0 || r.Stay != nil && r.ExpiresAt != 0 {
		doc.Payment = &wire.Payments{Status: r.PaymentStatus().String(), Balance: r.Balance()}
		for _, p := range r.Payments {
			item := wire.Payment{Reference: p.Reference, Status: p.Status.String(), Amount: p.Amount, RefundDue: p.Due, Refunded: p.Returned}
			doc.Payment.Items = append(doc.Payment.Items, item)
		}
	}
	if card := r.Card; card != nil {
		doc.Card = &wire.Card{
			Status: card.Status.String(), Fee: r.Fee(), Currency: card.Currency,
			FeeText: rules.FormatMoney(r.Fee(), card.Currency), Terms: rules.FeeTerms(r), Decline: card.Decline,
		}
		if card.Status == booking.FeeDue {
			doc.Card.ChargeAt = zone.Format(card.ChargeAt)
		}
	}
	switch checkout := r.Checkout; {
	case checkout == nil:
	case checkout.Closed:
		doc.Checkout = &wire.Checkout{Status: "closed"}
	case checkout.URL == "":
		doc.Checkout = &wire.Checkout{Status: "opening"}
	default:
		doc.Checkout = &wire.Checkout{Status: "open", URL: checkout.URL}
	}
}
