package booking

import (
	"slices"

	"github.com/maitred/maitred/fsm/codec"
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
}

func (s *Stay) Fields(c *codec.Codec) {
	codec.String(c, 1, &s.RoomID)
	codec.Int(c, 2, &s.Quantity)
	codec.List(c, 3, &s.Rates)
	codec.String(c, 4, &s.Currency)
	codec.Int(c, 5, &s.FreeCancelHours)
}

// Rate is a night's price for one room, in minor units, and the rooms taken that night.
type Rate struct {
	Price    int64
	Quantity int
}

func (r *Rate) Fields(c *codec.Codec) {
	codec.Int(c, 1, &r.Price)
	codec.Int(c, 2, &r.Quantity)
}

// Total returns the price of a stay, or zero for a table.
func (t *Terms) Total() (total int64) {
	if t.Stay != nil {
		for _, rate := range t.Stay.Rates {
			total += rate.Price * int64(rate.Quantity)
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
	// Amount is the reservation's total when the payment was reported.
	Amount int64
}

func (p *Payment) Fields(c *codec.Codec) {
	codec.String(c, 1, &p.Reference)
	codec.Uint(c, 2, &p.Status)
	codec.Int(c, 3, &p.Amount)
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
func (r *Reservation) Notice(notice Payment, canRevive bool) (Action, *Refusal) {
	i := slices.IndexFunc(r.Payments, func(p Payment) bool { return p.Reference == notice.Reference })
	notice.Amount = r.Total()
	switch {
	case i < 0 && notice.Status == Failed && len(r.Payments) >= MaxPayments/2:
		return 0, nil
	case i < 0 && len(r.Payments) >= MaxPayments:
		return 0, Refuse(Invalid, "a reservation keeps at most %d payments", MaxPayments)
	case i < 0:
	case notice.Status == Refunded && r.Payments[i].Status != Refunded:
		notice.Amount = r.Payments[i].Amount
	case notice.Status != Paid || r.Payments[i].Status != Failed:
		return 0, nil
	}
	action := NotePayment
	paid := slices.ContainsFunc(r.Payments, func(p Payment) bool { return p.Status == Paid })
	switch {
	case notice.Status == Failed && r.Status == Reserved:
		action = FailPayment
	case notice.Status != Paid:
	case r.Status == Reserved:
		action = Keep
	case r.Status == Cancelled && r.CancelReason == Expired && canRevive:
		action = Revive
	case paid || r.Held() == nil:
		notice.Status = RefundDue
	}
	if r.Payments = slices.Clone(r.Payments); i < 0 {
		r.Payments = append(r.Payments, notice)
	} else {
		r.Payments[i] = notice
	}
	return action, nil
}

func (r *Reservation) oweRefunds() {
	r.Payments = slices.Clone(r.Payments)
	for i := range r.Payments {
		if r.Payments[i].Status == Paid {
			r.Payments[i].Status = RefundDue
		}
	}
}
