package booking

import "github.com/maitred/maitred/fsm/codec"

// DisputeStatus is where a cardholder's dispute stands, from the venue's side.
type DisputeStatus uint8

const (
	DisputeOpen DisputeStatus = iota
	DisputeWon
	DisputeLost
)

func (s DisputeStatus) String() string { return [...]string{"open", "won", "lost"}[s] }

// Dispute is a cardholder's claim against a payment. While it is open, the provider refunds
// nothing of that payment. Once it is lost, its amount has gone back to the cardholder.
type Dispute struct {
	Reference string
	Amount    int64
	Status    DisputeStatus
	At        int64
	// Cause is the provider's code for what the cardholder claims.
	Cause string
	// Settled is the part of a lost dispute that was due back anyway.
	Settled int64
}

func (d *Dispute) Fields(c *codec.Codec) {
	codec.String(c, 1, &d.Reference)
	codec.Int(c, 2, &d.Amount)
	codec.Uint(c, 3, &d.Status)
	codec.Int(c, 4, &d.At)
	codec.String(c, 5, &d.Cause)
	codec.Int(c, 6, &d.Settled)
}

func (p *Payment) disputed() bool { return p.Dispute != nil && p.Dispute.Status == DisputeOpen }

func (p *Payment) chargedBack() int64 {
	if p.Dispute == nil || p.Dispute.Status != DisputeLost {
		return 0
	}
	return p.Dispute.Amount
}

// NoteDispute records how the dispute of a payment stands, and reports whether that is news.
// A lost dispute settles what was due back first, and the guest owes the rest again.
func (r *Reservation) NoteDispute(payment string, dispute Dispute) (news bool) {
	i := r.paymentIndex(payment)
	if i < 0 {
		return false
	}
	old := r.Payments[i].Dispute
	if old != nil && old.Reference == dispute.Reference && old.Status == dispute.Status {
		return false
	}
	p, before := r.editPayment(i), r.Standing()
	p.Dispute = nil
	if old != nil {
		p.owe(old.Settled)
	}
	if dispute.Status == DisputeLost {
		dispute.Settled = min(dispute.Amount, p.unsent())
	}
	p.Dispute = &dispute
	p.owe(-dispute.Settled)
	r.settleRegained(before)
	return true
}
