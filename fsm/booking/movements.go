package booking

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/fsm/codec"
)

// MovementKind is why money was counted in or out. The numbers are a stored format.
type MovementKind uint8

const (
	PaymentMovement MovementKind = iota
	RefundMovement
	// CorrectionMovement takes back an earlier one: a payment or refund that was voided, or a refund that failed later.
	CorrectionMovement
	// DisputeMovement is a dispute that was lost, or won after all.
	DisputeMovement
)

func (k MovementKind) String() string {
	return [...]string{"payment", "refund", "correction", "dispute"}[k]
}

// Movement is one change of what a reservation has paid. It is never edited,
// so a day's takings stay as they were counted, whatever is corrected later.
type Movement struct {
	At       int64
	Kind     MovementKind
	Method   Method
	ByStripe bool
	// Amount is negative for money that left the venue.
	Amount int64
}

func (m *Movement) Fields(c *codec.Codec) {
	codec.Int(c, 1, &m.At)
	codec.Uint(c, 2, &m.Kind)
	codec.Uint(c, 3, &m.Method)
	codec.Bool(c, 4, &m.ByStripe)
	codec.Int(c, 5, &m.Amount)
}

// MethodName names the movement's method as the API does.
func (m *Movement) MethodName() string { return methodName(m.Method, m.ByStripe) }

// CashBook returns the movements of all the reservation's payments. They add up to Standing's Paid.
func (r *Reservation) CashBook() (movements []Movement) {
	for i := range r.Payments {
		movements = append(movements, r.MovementsOf(&r.Payments[i])...)
	}
	return movements
}

// MovementsOf returns the movements of one of the reservation's payments, oldest first.
// Format 1 kept no times, so its payments are dated by the booking, and its refunds by any cancellation.
func (r *Reservation) MovementsOf(p *Payment) []Movement {
	if len(p.Movements) > 0 {
		return p.Movements
	}
	movements := movementsBetween(&Payment{}, p, r.CreatedAt)
	for i := range movements {
		if movements[i].Kind != PaymentMovement {
			movements[i].At = cmp.Or(r.CancelledAt, r.CreatedAt)
		}
	}
	return movements
}

// NoteMovements records whatever money has moved since the reservation's old form, and returns that.
// It relies on payments and refunds keeping their places in their lists.
func (r *Reservation) NoteMovements(old *Reservation, now int64) (all []Movement) {
	for i := range r.Payments {
		var before Payment
		if old != nil && i < len(old.Payments) {
			before = old.Payments[i]
			before.Movements = old.MovementsOf(&before)
		}
		moved := movementsBetween(&before, &r.Payments[i], now)
		if len(before.Movements)+len(moved) != len(r.Payments[i].Movements) {
			r.editPayment(i).Movements = slices.Concat(before.Movements, moved)
		}
		all = append(all, moved...)
	}
	return all
}

func movementsBetween(old, p *Payment, at int64) []Movement {
	var moved tally
	moved.compare(old, p)
	for i := range moved {
		moved[i].At = at
	}
	return slices.DeleteFunc(moved, func(m Movement) bool { return m.Amount == 0 })
}

// tally has one movement for each kind and method.
type tally []Movement

func (t *tally) add(kind MovementKind, method Method, byStripe bool, amount int64) {
	if amount == 0 {
		return
	}
	i := slices.IndexFunc(*t, func(m Movement) bool {
		return m.Kind == kind && m.Method == method && m.ByStripe == byStripe
	})
	if i < 0 {
		*t = append(*t, Movement{Kind: kind, Method: method, ByStripe: byStripe, Amount: amount})
	} else {
		(*t)[i].Amount += amount
	}
}

// compare adds movements that come to exactly the change in what the venue holds of a payment.
func (t *tally) compare(old, p *Payment) {
	received, kind := p.received()-old.received(), PaymentMovement
	if received < 0 {
		kind = CorrectionMovement
	}
	t.add(kind, p.Method, p.ByStripe, received)
	disputed := old.lostToDispute() - p.lostToDispute()
	t.add(DisputeMovement, p.Method, p.ByStripe, disputed)

	unexplained := p.held() - old.held() - received - disputed
	for i := range p.Refunds {
		refund, wasMade := &p.Refunds[i], i < len(old.Refunds) && old.Refunds[i].Status == RefundMade
		switch isMade := refund.Status == RefundMade; {
		case isMade && !wasMade:
			t.add(RefundMovement, refund.Method, refund.ByStripe, -refund.Amount)
			unexplained += refund.Amount
		case wasMade && !isMade:
			t.add(CorrectionMovement, refund.Method, refund.ByStripe, refund.Amount)
			unexplained -= refund.Amount
		}
	}
	// What remains was refunded without a record of its own, as in format 1.
	t.add(RefundMovement, p.Method, p.ByStripe, unexplained)
}

// received returns what came in with a payment, whatever has gone back since.
func (p *Payment) received() int64 {
	if p.Status == Paid || p.Status == RefundDue || p.Status == Refunded {
		return p.Amount
	}
	return 0
}

// lostToDispute is chargedBack, within what was left of the payment.
func (p *Payment) lostToDispute() int64 { return min(p.chargedBack(), max(p.Amount-p.Returned, 0)) }

// NeedsStaff reports whether money waits for the venue: a refund that Stripe will not make, or an open dispute.
func (r *Reservation) NeedsStaff() bool {
	return slices.ContainsFunc(r.Payments, func(p Payment) bool {
		return p.disputed() || p.unsent() > 0 && (!p.ByStripe || p.Bounced)
	})
}
