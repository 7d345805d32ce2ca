package booking

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// RefundStatus is where one refund stands. At Stripe even one that was made can fail later.
type RefundStatus uint8

const (
	RefundMade RefundStatus = iota
	RefundPending
	RefundFailed
	// RefundVoided is a refund that was recorded by mistake.
	RefundVoided
)

func (s RefundStatus) String() string { return [...]string{"made", "pending", "failed", "voided"}[s] }

// Refund is money that goes back, out of one payment.
type Refund struct {
	Reference string
	Amount    int64
	Status    RefundStatus
	Method    Method
	ByStripe  bool
	// Outside means that the venue gave the refund of its own accord, so it does not stand in for one that is due.
	Outside bool
	// Goodwill is the part of an outside refund that the bill credits. Settled is the part of any refund that was due.
	Goodwill, Settled int64
	// At is when it was recorded, and By the principal who did that.
	At int64
	By string
	// Cause is the provider's code for why it failed.
	Cause string
}

func (f *Refund) Fields(c *codec.Codec) {
	codec.String(c, 1, &f.Reference)
	codec.Int(c, 2, &f.Amount)
	codec.Uint(c, 3, &f.Status)
	codec.Uint(c, 4, &f.Method)
	codec.Bool(c, 5, &f.ByStripe)
	codec.Bool(c, 6, &f.Outside)
	codec.Int(c, 7, &f.Goodwill)
	codec.Int(c, 8, &f.Settled)
	codec.Int(c, 9, &f.At)
	codec.String(c, 10, &f.By)
	codec.String(c, 11, &f.Cause)
}

// MaxRefunds bounds the refunds that are reported for one reservation. Stripe's are recorded even past it.
const MaxRefunds = 100

// MethodName names the refund's method as the API does.
func (f *Refund) MethodName() string { return methodName(f.Method, f.ByStripe) }

// Pending returns the sum of the refunds that are on their way.
func (p *Payment) Pending() (sum int64) {
	for i := range p.Refunds {
		if p.Refunds[i].Status == RefundPending {
			sum += p.Refunds[i].Amount
		}
	}
	return sum
}

// unsent returns what is due back and not on its way.
func (p *Payment) unsent() int64 { return max(p.Due-p.Pending(), 0) }

// Refundable returns what the provider should be asked to refund now.
func (p *Payment) Refundable() int64 {
	if p.Bounced || p.disputed() {
		return 0
	}
	return p.unsent()
}

func (p *Payment) refundIndex(reference string) int {
	return slices.IndexFunc(p.Refunds, func(f Refund) bool { return f.Reference == reference })
}

// goodwill returns the credit for outside refunds. It stays if one fails, since the guest was promised the money.
func (r *Reservation) goodwill() (sum int64) {
	for i := range r.Payments {
		for _, refund := range r.Payments[i].Refunds {
			if refund.Status != RefundVoided {
				sum += refund.Goodwill
			}
		}
	}
	return sum
}

// addRefund lists a refund as pending, and makes due whatever part of it was not.
func (p *Payment) addRefund(refund Refund) {
	refund.Status = RefundPending
	refund.Settled = min(refund.Amount, p.unsent())
	// After a refund has failed, an outside one is the venue's way of making it after all.
	if refund.Outside && !p.Bounced {
		refund.Settled = min(refund.Settled, max(refund.Amount-p.kept(), 0))
	}
	beyond := min(refund.Amount-refund.Settled, p.kept())
	if refund.Outside {
		refund.Goodwill = beyond
	}
	p.Refunds = append(slices.Clone(p.Refunds), refund)
	p.owe(beyond)
}

// moveRefund gives a refund another status, and moves its amount between Due and Returned to match.
func (p *Payment) moveRefund(i int, status RefundStatus) {
	p.Refunds = slices.Clone(p.Refunds)
	refund := &p.Refunds[i]
	var returned int64
	if status == RefundMade {
		returned += refund.Amount
	}
	if refund.Status == RefundMade {
		returned -= refund.Amount
	}
	refund.Status = status
	p.Returned += returned
	p.Bounced = p.Bounced || status == RefundFailed
	if status == RefundVoided {
		p.owe(refund.Settled)
	} else {
		p.owe(-returned)
	}
}

// NoteRefund records how one of the provider's refunds of a payment stands, and reports whether that is news.
// Any status may follow any other.
func (r *Reservation) NoteRefund(payment string, refund Refund) (news bool) {
	i := r.paymentIndex(payment)
	if i < 0 {
		return false
	}
	at := r.Payments[i].refundIndex(refund.Reference)
	if at >= 0 && r.Payments[i].Refunds[at].Status == refund.Status {
		return false
	}
	p := r.editPayment(i)
	if at < 0 {
		at = len(p.Refunds)
		p.addRefund(refund)
	}
	p.moveRefund(at, refund.Status)
	p.Refunds[at].Cause = refund.Cause
	return true
}

// NoteReturned records that the provider has returned so much of a payment in all, without saying in which refunds.
func (r *Reservation) NoteReturned(payment string, total int64) {
	p := r.editPayment(r.paymentIndex(payment))
	more := max(total-p.Returned, 0)
	p.Returned += more
	p.owe(-more)
}

// ReportRefund records a refund that staff or a payment service have made. It returns the action that follows,
// or zero if the report is no news. One without an amount is for what is due or, if nothing is, for the whole payment.
func (r *Reservation) ReportRefund(payment string, refund Refund) (Action, *refusal.Refusal) {
	i := r.paymentIndex(payment)
	switch {
	case i < 0 && refund.Amount == 0:
		return r.Notice(Payment{Reference: payment, Status: Refunded, At: refund.At, By: refund.By}, false)
	case i < 0, r.Payments[i].Status == Failed && refund.Amount != 0:
		return 0, reason.NoSuchPayment()
	case r.Payments[i].Status == Voided:
		return 0, reason.ReferenceVoided()
	case r.Payments[i].Status == Failed:
		r.editPayment(i).Status = Refunded
		return NotePayment, nil
	}
	p, action := &r.Payments[i], NotePayment
	if refund.Amount != 0 {
		// Without a reference of its own, a refund could not be told from its repeat. So there can be only one.
		action, refund.Reference = RecordRefund, cmp.Or(refund.Reference, refundName(1))
	}
	if at := p.refundIndex(refund.Reference); at >= 0 {
		return 0, r.checkRefundRepeat(&p.Refunds[at], &refund)
	}
	left := p.held() - p.Pending()
	if refund.Amount == 0 {
		if !p.awaitsRefund() {
			return 0, nil
		}
		refund.Amount, refund.Reference = cmp.Or(p.unsent(), left), cmp.Or(refund.Reference, p.unusedRefundName())
	}
	switch {
	case refund.Amount < 0 || refund.Amount > left:
		return 0, reason.RefundTooLarge(r.money(max(left, 0)))
	case r.refundCount() >= MaxRefunds:
		return 0, reason.TooManyRefunds(MaxRefunds)
	}
	refund.Status, refund.Method = RefundMade, cmp.Or(refund.Method, p.Method)
	before := r.Standing()
	r.NoteRefund(payment, refund)
	if refund.Outside {
		r.settle()
	} else {
		r.settleLost(before)
	}
	return action, nil
}

// awaitsRefund reports whether the report of a refund without an amount is news.
// After a refund of a part, another such report is a repeat until more is due.
func (p *Payment) awaitsRefund() bool {
	if p.Status == RefundDue {
		return p.Amount == 0 || p.unsent() > 0
	}
	return p.Status == Paid && p.Returned == 0
}

func refundName(number int) string { return "refund-" + strconv.Itoa(number) }

func (p *Payment) unusedRefundName() string {
	number := 1
	for p.refundIndex(refundName(number)) >= 0 {
		number++
	}
	return refundName(number)
}

func (r *Reservation) refundCount() (count int) {
	for i := range r.Payments {
		count += len(r.Payments[i].Refunds)
	}
	return count
}

// checkRefundRepeat refuses a refund under a reference that is known, unless it says the same again.
func (r *Reservation) checkRefundRepeat(known, refund *Refund) *refusal.Refusal {
	switch {
	case known.Status == RefundVoided:
		return reason.ReferenceVoided()
	case refund.Amount != 0 && refund.Amount != known.Amount:
		return reason.RefundHasOtherAmount(r.money(known.Amount))
	}
	return nil
}

// VoidRefund corrects a refund that was recorded by mistake. It returns zero if that was done already.
func (r *Reservation) VoidRefund(payment, reference string) (Action, *refusal.Refusal) {
	i := r.paymentIndex(payment)
	if i < 0 {
		return 0, reason.NoSuchPayment()
	}
	p := &r.Payments[i]
	at := p.refundIndex(reference)
	switch {
	case at < 0:
		return 0, reason.NoSuchRefund()
	case p.Refunds[at].Status == RefundVoided:
		return 0, nil
	case p.Refunds[at].ByStripe:
		return 0, reason.CannotVoidStripe()
	}
	before := r.Standing()
	r.editPayment(i).moveRefund(at, RefundVoided)
	r.settleRegained(before)
	return Void, nil
}
