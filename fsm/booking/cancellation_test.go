package booking

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/maitred/maitred/fsm/venue"
)

func changeAsGuest(r *Reservation, now int64, prices ...int64) {
	terms := stayOf(prices...)
	terms.Price, terms.FreeCancelUntil = r.Price, r.FreeCancelUntil
	r.SetTerms(r.WithChangeFee(terms, now), now)
}

func TestACheaperFirstNightDoesNotMakeAStayCheaperToCancel(t *testing.T) {
	const now = checkIn - 50*hour
	r := paidStay(t, inSteps(stayOf(300, 100)), Payment{})
	changeAsGuest(r, now, 100, 300, 100)
	expect(t, r, Standing{Total: 500, Paid: 400, Owed: 100})
	changeAsGuest(r, now, 100, 300)
	expect(t, r, Standing{Total: 400, Paid: 400})
	r.Do(CancelByGuest, now)
	expect(t, r, Standing{Total: 400, Paid: 400, RefundDue: 100})
}

func TestNoChangeByTheGuestLowersTheCostOfCancelling(t *testing.T) {
	prices := rapid.SliceOfN(smallAmount, 1, 4)
	rapid.Check(t, func(t *rapid.T) {
		now := rapid.SampledFrom([]int64{checkIn - 50*hour, checkIn - hour}).Draw(t, "now")
		r := &Reservation{Status: Confirmed, Terms: inSteps(stayOf(prices.Draw(t, "prices")...))}
		r.Price.Deposit = venue.Share{Percent: 30}
		r.Payments = []Payment{{Reference: "p", Status: Paid, Amount: rapid.Int64Range(1, r.Total()).Draw(t, "paid")}}
		if gift := rapid.Int64Range(0, r.Payments[0].Amount).Draw(t, "goodwill") / 4; gift > 0 {
			r.NoteRefund("p", Refund{Reference: "gift", Amount: gift, Outside: true})
		}
		r.AddLine(Line{Kind: AdjustmentLine, Amount: -rapid.Int64Range(0, r.Total()).Draw(t, "credit") / 2}, "")
		cost := func() int64 {
			cancelled := *r
			cancelled.Do(CancelByGuest, now)
			return cancelled.Standing().Kept()
		}
		for range 4 {
			before := cost()
			changeAsGuest(r, now, prices.Draw(t, "prices")...)
			if after := cost(); after < before {
				t.Fatalf("cancelling cost %d, and now costs %d: %+v", before, after, r.Lines())
			}
		}
	})
}

// Half of 600 is kept, all of it from the first payment, so the second is due back.
func TestACancelledBookingIsNotRefundedTwice(t *testing.T) {
	for name, c := range map[string]struct {
		step func(*Reservation)
		want Standing
	}{
		"refunded from the other payment": {
			func(r *Reservation) { r.ReportRefund("p", Refund{Amount: 300}) },
			Standing{Total: 600, Paid: 300, Refunded: 300},
		},
		"the other payment never came": {
			func(r *Reservation) { r.VoidPayment("p") },
			Standing{Total: 600, Paid: 300},
		},
		"goodwill comes on top": {
			func(r *Reservation) { r.ReportRefund("p", Refund{Amount: 100, Outside: true}) },
			Standing{Total: 500, Paid: 500, RefundDue: 300, Refunded: 100},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := paidStay(t, inSteps(stayOf(300, 300)), Payment{Amount: 300, Method: Terminal})
			r.Notice(Payment{Reference: "second", Status: Paid, Method: Cash}, false)
			r.Do(CancelByGuest, checkIn)
			c.step(r)
			expect(t, r, c.want)
		})
	}
}

func TestALatePaymentAtStripeIsNoCorrectionOfOneThatWasVoided(t *testing.T) {
	r := paidStay(t, stayOf(600), Payment{Method: Cash})
	r.VoidPayment("p")
	r.Do(CancelByGuest, checkIn)
	r.Notice(Payment{Reference: "late", Status: Paid, Amount: 600, ByStripe: true}, false)
	expect(t, r, Standing{Total: 600, Paid: 600, RefundDue: 600})
}
