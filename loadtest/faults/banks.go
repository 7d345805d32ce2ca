package faults

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/maitred/maitred/internal/devcluster/standin"
	"github.com/maitred/maitred/internal/sleep"
)

const (
	bankPause = 100 * time.Millisecond
	// recentCharges is how far back the banks reach, so that they meet bookings that are still changing.
	recentCharges = 8
	goodwill      = 500
)

// runBanks plays everyone who moves money behind the cluster's back, until ctx ends: banks that hold up
// or return refunds, guests who dispute a charge, managers in Stripe's dashboard, and the operator.
func (t *providerTrial) runBanks(ctx context.Context, rng *rand.Rand) {
	admin := t.trial.clientOf(t.trial.all())
	defer admin.Close()
	for sleep.For(ctx, bankPause) {
		t.HoldRefunds(rng.IntN(2) == 0)
		if charges := t.Charges(); len(charges) > 0 {
			t.meddle(charges[len(charges)-1-rng.IntN(min(len(charges), recentCharges))], rng)
		}
		// A node that is paused or cut off must not hold up the banks for the whole round.
		brief, cancel := context.WithTimeout(ctx, time.Second)
		if rng.IntN(50) == 0 {
			t.moveToNewAccount(brief, admin, []string{payersInn, payersDiner, payersBistro}[rng.IntN(3)])
		}
		if members := t.trial.all(); rng.IntN(3) == 0 {
			_ = t.SendEvents(brief, members[rng.IntN(len(members))].URL) // One that is not taken is sent again later.
		}
		cancel()
	}
}

// meddle does something to a charge, if Stripe allows that.
func (t *providerTrial) meddle(c standin.Charge, rng *rand.Rand) {
	switch roll := rng.IntN(20); {
	case c.Dispute.ID != "":
		t.EndDispute(c.ID, roll%2 == 0)
	case roll == 0:
		_ = t.OpenDispute(c.ID)
	case roll <= 2:
		_, _ = t.RefundInDashboard(c.ID, goodwill)
	case len(c.Refunds) > 0:
		t.EndRefund(c.Refunds[rng.IntN(len(c.Refunds))].ID, roll > 6)
	}
}

// settleBanks ends every refund that is pending and every dispute that is open.
func (t *providerTrial) settleBanks(rng *rand.Rand) {
	t.HoldRefunds(false)
	for _, c := range t.Charges() {
		t.EndDispute(c.ID, rng.IntN(2) == 0)
		for _, refund := range c.Refunds {
			if refund.Status == "pending" {
				t.trial.report.saw("refunds that were pending at the end of a round")
				t.EndRefund(refund.ID, rng.IntN(4) > 0)
			}
		}
	}
}
