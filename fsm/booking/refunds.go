package booking

import (
	"cmp"
	"slices"
)

// kept returns what the venue has of a payment and does not owe back.
func (p *Payment) kept() int64 {
	if p.Status != Paid && p.Status != RefundDue {
		return 0
	}
	return p.Amount - p.Returned - p.Due
}

func (p *Payment) owe(amount int64) { p.Status, p.Due = RefundDue, p.Due+amount }

// noteReturned records all that has gone back so far.
func (p *Payment) noteReturned(total int64) {
	more := max(total-p.Returned, 0)
	p.Returned, p.Due = p.Returned+more, max(p.Due-more, 0)
	if p.Returned >= p.Amount {
		p.Status = Refunded
	} else if p.Due == 0 {
		p.Status = Paid
	}
}

// awaitsRefund reports whether a notice of a refund is news. After a refund of
// a part, another notice is a repeat until more is due.
func (p *Payment) awaitsRefund() bool {
	return p.Status == RefundDue || p.Status != Refunded && p.Returned == 0
}

// refunded returns the payment once what was due has gone back or, if nothing was, all of it.
func (p Payment) refunded() Payment {
	if p.Status == Failed {
		p.Status = Refunded
	} else {
		p.noteReturned(p.Returned + cmp.Or(p.Due, p.Amount))
	}
	return p
}

func (r *Reservation) kept() (total int64) {
	for i := range r.Payments {
		total += r.Payments[i].kept()
	}
	return total
}

// Refunds returns all that has been refunded or is due to be.
func (r *Reservation) Refunds() (total int64) {
	for _, p := range r.Payments {
		total += p.Returned + p.Due
	}
	return total
}

// Balance returns what is still to be paid in advance: the price of a held
// stay, or what a change has added to a paid one.
func (r *Reservation) Balance() int64 {
	if kept := r.kept(); r.stands() && (kept > 0 || r.Status == Reserved) {
		return max(r.Total()-kept, 0)
	}
	return 0
}

// Currency returns the currency of the reservation's amounts, whatever the venue uses now.
func (r *Reservation) Currency() string {
	switch {
	case r.Stay != nil:
		return r.Stay.Currency
	case r.Card != nil:
		return r.Card.Currency
	}
	return ""
}

func (r *Reservation) oweRefunds() {
	r.Payments = slices.Clone(r.Payments)
	for i := range r.Payments {
		if p := &r.Payments[i]; p.Status == Paid || p.Status == RefundDue {
			p.owe(p.kept())
		}
	}
}

// oweExcess gives back what has been paid above a stay's price, from the newest payments first.
func (r *Reservation) oweExcess() {
	excess := r.kept() - r.Total()
	if r.Stay == nil || excess <= 0 {
		return
	}
	r.Payments = slices.Clone(r.Payments)
	for i := range slices.Backward(r.Payments) {
		if part := min(excess, r.Payments[i].kept()); part > 0 {
			r.Payments[i].owe(part)
			excess -= part
		}
	}
}

// NoteRefund records that the provider has returned so much of a payment in all.
func (r *Reservation) NoteRefund(reference string, total int64) {
	i := r.paymentIndex(reference)
	p := r.Payments[i]
	p.noteReturned(total)
	r.putPayment(i, p)
}

// Returned returns how much of one of its payments has gone back.
func (r *Reservation) Returned(reference string) int64 {
	return r.Payments[r.paymentIndex(reference)].Returned
}

func (r *Reservation) paymentIndex(reference string) int {
	return slices.IndexFunc(r.Payments, func(p Payment) bool { return p.Reference == reference })
}

// OwesMoney reports whether a balance, a refund or a fee is still to be settled.
func (r *Reservation) OwesMoney() bool {
	refundDue := slices.ContainsFunc(r.Payments, func(p Payment) bool { return p.Status == RefundDue })
	return refundDue || r.Balance() > 0 || r.FeeStatus() == FeeDue || r.FeeStatus() == FeeCharging
}
