package booking

import (
	"fmt"
	"testing"
)

// Format 1 recorded only the sum of a payment's refunds. Here that is 120 of a stay that cost 360 and now costs 240.
func TestRefundsOfFormat1AreNotCountedTwice(t *testing.T) {
	for name, c := range map[string]struct {
		atStripe []StripeRefund
		want     string
	}{
		"as recorded": {
			[]StripeRefund{{Reference: "re_1", Amount: 120, Origin: FromFormat1}}, "total 240 paid 240 due 0",
		},
		"failed since": {
			[]StripeRefund{{Reference: "re_1", Amount: 120, Origin: FromFormat1, Status: RefundFailed}}, "total 240 paid 360 due 120",
		},
		"a part failed, and the next refund made up for it": {
			[]StripeRefund{
				{Reference: "re_1", Amount: 50, Origin: FromFormat1, Status: RefundFailed},
				{Reference: "re_2", Amount: 120, Origin: FromFormat1},
			},
			"total 240 paid 240 due 0",
		},
		"goodwill since": {
			[]StripeRefund{{Reference: "re_1", Amount: 120, Origin: FromFormat1}, {Reference: "re_2", Amount: 50, Origin: FromDashboard}},
			"total 190 paid 190 due 0",
		},
		"a larger one from the dashboard stood in for it": {
			[]StripeRefund{{Reference: "re_1", Amount: 200, Origin: FromDashboard}}, "total 160 paid 160 due 0",
		},
		"it was paid by hand, and a new one is Stripe's": {
			[]StripeRefund{{Reference: "re_1", Amount: 40}}, "total 240 paid 200 due 0",
		},
	} {
		r := Reservation{
			Status: Booked, Terms: Terms{Stay: &Stay{Rates: []Rate{{Price: 240, Quantity: 1}}}},
			Payments: []Payment{{Reference: "pi_1", Status: Paid, Amount: 360, Returned: 120, ByStripe: true}},
		}
		for _, wantNews := range []bool{true, false} {
			for _, refund := range c.atStripe {
				if r.NoteStripeRefund("pi_1", refund, 1) != wantNews {
					t.Errorf("%s: %s should be news once", name, refund.Reference)
				}
			}
		}
		s := r.Standing()
		if got := fmt.Sprint("total ", s.Total, " paid ", s.Paid, " due ", s.RefundDue); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
