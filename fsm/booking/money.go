package booking

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// Stay is the terms that only a room has. They are frozen when it is sold.
type Stay struct {
	RoomID   string
	Quantity int
	// Rates has one for each night that was sold, even if the guest left early.
	Rates    []Rate
	Currency string
	// FreeCancelHours is how long before arrival free cancellation ends.
	FreeCancelHours int
	// Offset is the hotel's from UTC, in seconds, when the stay was sold.
	Offset int32
	// Undated means that the stay was imported without its day of booking.
	Undated bool
}

func (s *Stay) Fields(c *codec.Codec) {
	codec.String(c, 1, &s.RoomID)
	codec.Int(c, 2, &s.Quantity)
	codec.List(c, 3, &s.Rates)
	codec.String(c, 4, &s.Currency)
	codec.Int(c, 5, &s.FreeCancelHours)
	codec.Int(c, 6, &s.Offset)
	codec.Bool(c, 7, &s.Undated)
}

// BookedOn returns the hotel's date when a stay was sold.
func (r *Reservation) BookedOn() venue.Day { return r.Stay.dayAt(r.CreatedAt) }

// CancelledOn is BookedOn for a stay's cancellation. It is by the clock of the day of sale.
func (r *Reservation) CancelledOn() venue.Day { return r.Stay.dayAt(r.CancelledAt) }

func (s *Stay) dayAt(instant int64) venue.Day {
	return venue.Day((instant + int64(s.Offset)) / (24 * 60 * 60))
}

// Total returns the price of a stay, or zero for a table.
func (t *Terms) Total() (total int64) {
	if t.Stay != nil {
		for _, rate := range t.Stay.Rates {
			total += rate.Amount()
		}
	}
	return total
}

// PaymentStatus is where one payment stands. A reservation shows the highest of its payments'.
type PaymentStatus uint8

const (
	Pending PaymentStatus = iota
	Failed
	Refunded
	Paid
	RefundDue
)

func (s PaymentStatus) String() string {
	return [...]string{"pending", "failed", "refunded", "paid", "refund_due"}[s]
}

// Payment is one attempt to pay, under the payment service's own reference.
type Payment struct {
	Reference string
	Status    PaymentStatus
	// Amount is what Stripe took, or else what there was to pay when the payment was reported.
	Amount int64
	// Due is the part that is to be refunded, and Returned the part that has been.
	Due, Returned int64
	// ByStripe means that the outbox refunds it. Refund is the newest entry for that.
	ByStripe bool
	Refund   uint64
}

func (p *Payment) Fields(c *codec.Codec) {
	codec.String(c, 1, &p.Reference)
	codec.Uint(c, 2, &p.Status)
	codec.Int(c, 3, &p.Amount)
	codec.Int(c, 4, &p.Due)
	codec.Int(c, 5, &p.Returned)
	codec.Bool(c, 6, &p.ByStripe)
	codec.Uint(c, 7, &p.Refund)
}

// MaxPayments bounds a reservation's record. Failures may fill only half of it.
const MaxPayments = 100

// PaymentStatus sums up the reservation's payments.
func (r *Reservation) PaymentStatus() (status PaymentStatus) {
	for _, payment := range r.Payments {
		status = max(status, payment.Status)
	}
	return status
}

// Notice records what a payment service reports: Paid, Failed or Refunded. It
// returns the action that follows, or zero if the notice is no news. Notices
// may come late, twice and in any order.
func (r *Reservation) Notice(notice Payment, canRevive bool) (Action, *refusal.Refusal) {
	i := r.paymentIndex(notice.Reference)
	if !notice.ByStripe {
		notice.Amount = cmp.Or(r.Balance(), r.Total())
	}
	switch {
	case i < 0 && notice.Status == Failed && len(r.Payments) >= MaxPayments/2:
		return 0, nil
	case i < 0 && len(r.Payments) >= MaxPayments && !notice.ByStripe:
		return 0, reason.TooManyPayments(MaxPayments)
	case i < 0:
	case notice.Status == Refunded && r.Payments[i].awaitsRefund():
		r.putPayment(i, r.Payments[i].refunded())
		return NotePayment, nil
	case notice.Status != Paid || r.Payments[i].Status != Failed:
		return 0, nil
	}
	action := NotePayment
	paid := slices.ContainsFunc(r.Payments, func(p Payment) bool { return p.Status == Paid || p.kept() > 0 })
	switch {
	case notice.Status == Failed && r.Status == Reserved:
		action = FailPayment
	case notice.Status != Paid:
	case r.Status == Reserved && r.Card == nil:
		action = Keep
	case r.Status == Cancelled && r.CancelReason == Expired && canRevive && !r.Erased:
		action = Revive
	case paid && r.Balance() == 0 || !r.stands():
		notice.owe(notice.Amount)
	}
	r.putPayment(i, notice)
	r.oweExcess()
	return action, nil
}

// putPayment replaces a payment, or adds one if i is negative.
func (r *Reservation) putPayment(i int, p Payment) {
	if r.Payments = slices.Clone(r.Payments); i < 0 {
		r.Payments = append(r.Payments, p)
	} else {
		r.Payments[i] = p
	}
}
