package booking

import (
	"slices"

	"github.com/maitred/maitred/fsm/codec"
)

// Payee is the connected Stripe account that a reservation is paid to, and the platform's fee. It is fixed
// at the first checkout, because a payment or a saved card exists only in the account that took it.
type Payee struct {
	Account        string
	FeeBasisPoints int
}

func (p *Payee) Fields(c *codec.Codec) {
	codec.String(c, 1, &p.Account)
	codec.Int(c, 2, &p.FeeBasisPoints)
}

// StripeAccount returns the connected account that the reservation is paid to, or nothing for the cluster's own.
func (r *Reservation) StripeAccount() string {
	if r.Payee == nil {
		return ""
	}
	return r.Payee.Account
}

// RefundOrigin says who asked Stripe for a refund.
type RefundOrigin uint8

const (
	// FromOutbox is a refund of something that was due.
	FromOutbox RefundOrigin = iota
	// FromFormat1 is the same, from a release that recorded only the sum of a payment's refunds.
	FromFormat1
	// FromDashboard is a refund that maitred did not ask for.
	FromDashboard
)

// StripeRefund is what Stripe says of one refund.
type StripeRefund struct {
	Reference string
	Amount    int64
	Status    RefundStatus
	Origin    RefundOrigin
	// Cause is Stripe's code for why it failed.
	Cause string
}

func (f *StripeRefund) Fields(c *codec.Codec) {
	codec.String(c, 1, &f.Reference)
	codec.Int(c, 2, &f.Amount)
	codec.Uint(c, 3, &f.Status)
	codec.Uint(c, 4, &f.Origin)
	codec.String(c, 5, &f.Cause)
}

// NoteStripeRefund records how a refund stands at Stripe, and reports whether that is news.
// A payment's refunds must be noted oldest first.
func (r *Reservation) NoteStripeRefund(payment string, seen StripeRefund, now int64) (news bool) {
	i := r.paymentIndex(payment)
	if i < 0 {
		return false
	}
	refund := Refund{
		Reference: seen.Reference, Amount: seen.Amount, Status: seen.Status, Cause: seen.Cause,
		ByStripe: true, Outside: seen.Origin == FromDashboard, At: now,
	}
	p := &r.Payments[i]
	if seen.Origin != FromOutbox && p.refundIndex(seen.Reference) < 0 && p.unlisted() > 0 {
		r.editPayment(i).listReturned(refund)
		news = true
	}
	return r.NoteRefund(payment, refund) || news
}

// unlisted returns the part of Returned that format 1 recorded, and that is not in Refunds yet.
func (p *Payment) unlisted() int64 {
	rest := p.Returned
	for _, refund := range p.Refunds {
		if refund.Status == RefundMade {
			rest -= refund.Amount
		}
	}
	return rest
}

// listReturned adds a refund that Returned counts already, in whole or in part. Any other part is goodwill,
// unless format 1 sent it to make up for an earlier refund that had failed.
func (p *Payment) listReturned(refund Refund) {
	refund.Status, refund.At = RefundMade, p.At
	counted, madeUp := min(refund.Amount, p.unlisted()), int64(0)
	if !refund.Outside {
		madeUp = min(refund.Amount-counted, p.unsent())
	}
	refund.Settled = counted + madeUp
	refund.Goodwill = min(refund.Amount-refund.Settled, p.kept())
	p.Refunds = append(slices.Clone(p.Refunds), refund)
	p.Returned += refund.Amount - counted
	p.owe(-madeUp)
}

// RefundsAsked counts the refunds that maitred has asked Stripe for, whatever became of them.
func (p *Payment) RefundsAsked() (count int) {
	for _, refund := range p.Refunds {
		if refund.ByStripe && !refund.Outside {
			count++
		}
	}
	return count
}

// UnsettledSince returns when the payment's newest refund that Stripe could still fail was recorded, or its
// open dispute. Open is true if that has yet to succeed, or the dispute to be decided. Since is zero for none.
func (p *Payment) UnsettledSince() (since int64, open bool) {
	if p.disputed() {
		since, open = p.Dispute.At, true
	}
	for _, refund := range p.Refunds {
		if refund.ByStripe && refund.Status != RefundFailed {
			since, open = max(since, refund.At), open || refund.Status == RefundPending
		}
	}
	return since, open
}

// FailedRefunds returns what is due back and waits for staff, because its refund failed.
// It leaves out a payment whose dispute is open, since the bank decides about that.
func (r *Reservation) FailedRefunds() (sum int64) {
	for i := range r.Payments {
		if p := &r.Payments[i]; p.Bounced && !p.disputed() {
			sum += p.unsent()
		}
	}
	return sum
}

// retryRefunds lets the outbox send again what failed.
func (r *Reservation) retryRefunds() {
	for i := range r.Payments {
		if r.Payments[i].Bounced {
			r.editPayment(i).Bounced = false
		}
	}
}
