package hotel

import (
	"cmp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
)

const maxPayWithinHours = 30 * 24

// parsePaymentTerms checks what a hotel takes in advance, and what it keeps of a cancelled stay.
func parsePaymentTerms(c *rules.Check, doc *wire.Hotel, h *venue.Hotel) {
	h.Prepay = doc.Prepay || doc.Deposit != nil
	if doc.Deposit != nil {
		h.Deposit = c.Share("deposit", *doc.Deposit, booking.MaxNights)
	}
	h.PayWithinHours = c.OptionalDuration("pay_within_hours", doc.PayWithinHours, 0, 1, maxPayWithinHours, refusal.Hours)
	h.FreeCancelHours = c.OptionalDuration("free_cancel_hours", doc.FreeCancelHours, 24, 0, rules.MaxCancelHours, refusal.Hours)
	h.Cancellation = c.Cancellation("cancellation", doc.Cancellation, booking.MaxNights)
	if len(h.Cancellation) == 0 {
		return
	}
	firstStep := h.Cancellation[0].Hours
	if doc.FreeCancelHours != nil && h.FreeCancelHours != firstStep {
		c.Note(reason.FreeCancelDiffersFromSteps(firstStep))
	}
	h.FreeCancelHours = firstStep
}

// describePaymentTerms is the reverse of parsePaymentTerms.
func describePaymentTerms(doc *wire.Hotel, h *venue.Hotel) {
	doc.Prepay, doc.FreeCancelHours = h.Prepay, new(h.FreeCancelHours)
	doc.Cancellation = rules.CancellationDocument(h.Cancellation)
	if h.Deposit != (venue.Share{}) {
		doc.Deposit = new(wire.Share(h.Deposit))
	}
	if h.PayWithinHours != 0 {
		doc.PayWithinHours = new(h.PayWithinHours)
	}
}

// setPaymentTerms freezes the hotel's deposit and cancellation steps in the terms of a stay that has its start.
// A stay that is being changed keeps those that it was sold with.
func (r *Rules) setPaymentTerms(terms *booking.Terms, existing *booking.Reservation, now int64) {
	h := r.Venue.Hotel
	terms.FreeCancelUntil = terms.Start - int64(terms.Stay.FreeCancelHours)*60*60
	if existing == nil {
		if h.Deposit != (venue.Share{}) || len(h.Cancellation) > 0 {
			steps := booking.Schedule(h.Cancellation, terms.Start)
			terms.Price = &booking.Price{Unit: rules.PriceStep(h.Currency), Deposit: h.Deposit, Cancellation: steps}
		}
		return
	}
	if existing.FreeCancelUntil <= now {
		terms.FreeCancelUntil = existing.FreeCancelUntil // Moving a firm stay does not make it free to cancel.
	}
	if existing.Price != nil {
		terms.Price = new(*existing.Price)
		terms.Price.Cancellation = booking.Reschedule(existing.Price.Cancellation, terms.Start, now)
	}
}

// SecondsToPay returns how long a phone booking is held while its guest pays by link.
func (r *Rules) SecondsToPay(terms *booking.Terms, now int64) int64 {
	return rules.SecondsToPay(cmp.Or(r.Venue.Hotel.PayWithinHours, rules.PayWithinHours), terms.Start, now)
}

// OnlyNightsStayed takes the nights that a guest did not stay off the price of the terms from CheckOut.
// A guest who leaves on the day of arrival still pays for the first night.
func OnlyNightsStayed(terms booking.Terms) booking.Terms {
	terms.Stay = new(*terms.Stay)
	terms.Stay.Rates = terms.Stay.Rates[:min(max(terms.Nights, 1), len(terms.Stay.Rates))]
	return terms
}
