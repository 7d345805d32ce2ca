package fsm_test

import (
	"testing"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/refusal"
)

// holdStay holds a stay that costs 100, which queues its checkout, and returns its number.
func (c courier) holdStay(venueID string) uint64 {
	terms := booking.Terms{Day: 2, Stay: &booking.Stay{Rates: []booking.Rate{{Price: 100, Quantity: 1}}}}
	later := c.Clock.Unix() + 5*86_400
	terms.Start, terms.End, terms.FreeCancelUntil, terms.CloseAt = later, later, later, later
	book := &fsm.Book{Status: booking.Reserved, HoldSeconds: 3 * 86_400, Options: []booking.Terms{terms}}
	return c.Do(&fsm.Command{Basis: c.Basis(venueID), Book: book}).Reservation.Number
}

func TestARefundWhoseFateIsUnknownCannotBePaidByHand(t *testing.T) {
	c := newCourier(t, outbox.Stripe)
	stay := c.holdStay("v")
	report := func(status booking.PaymentStatus, refund *booking.Refund) *refusal.Refusal {
		notice := &booking.Payment{Reference: "pi_1", Status: status, Amount: 100, ByStripe: true}
		return c.Amend(stay, &fsm.Amend{Action: booking.NotePayment, Notice: notice, Refund: refund}).Refusal
	}
	report(booking.Paid, nil)
	c.Amend(stay, &fsm.Amend{Action: booking.CancelByVenue})
	entry := c.claim(10)[0].Entry.Number

	// The leader dies during its attempt, and Stripe refuses the next leader's look at the payment.
	c.Advance(c.Clock.Add(outbox.LeaseSeconds * time.Second))
	again := c.claim(10)[0]
	if again.Entry.Failures == 0 {
		t.Error("the worker would take it that no refund can have been sent")
	}
	c.settle(again, outbox.Rejected)
	cash := &booking.Refund{Amount: 100, Method: booking.Cash}
	if c.status(entry) != "failed" || report(booking.Refunded, cash) == nil {
		t.Fatalf("the entry is %s, and the guest may have been paid twice", c.status(entry))
	}

	c.Do(&fsm.Command{Outbox: &fsm.OutboxCommand{Discard: entry}})
	if refused := report(booking.Refunded, cash); refused != nil {
		t.Errorf("after the operator has deleted the entry: %v", refused)
	}
}
