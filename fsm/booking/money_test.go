package booking

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/maitred/maitred/fsm/inventory"
)

func stayAt(price int64) Terms {
	return Terms{FreeCancelUntil: 100, Claims: make([]inventory.Claim, 1), Stay: &Stay{Rates: []Rate{{Price: price, Quantity: 1}}}}
}

// The till is what a payment service would hold if it refunded whatever it is asked to.
func TestAStayKeepsItsPriceAndNoMore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, price := &Reservation{Status: Reserved, Terms: stayAt(50)}, rapid.Int64Range(1, 100)
		taken, returned := map[string]int64{}, map[string]int64{}
		do := func(action Action) {
			if r.Allows(action) == nil {
				r.Do(action, 0)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"pay": func(t *rapid.T) {
				reference := fmt.Sprint(rapid.IntRange(1, 6).Draw(t, "reference"))
				if taken[reference] == 0 {
					taken[reference] = price.Draw(t, "amount")
				}
				action, _ := r.Notice(Payment{Reference: reference, Status: Paid, Amount: taken[reference], ByStripe: true}, rapid.Bool().Draw(t, "free"))
				do(action)
			},
			"change": func(t *rapid.T) {
				if r.Allows(Change) == nil {
					r.SetTerms(stayAt(price.Draw(t, "price")), 0)
				}
			},
			"end": func(t *rapid.T) { do(rapid.SampledFrom([]Action{Expire, CancelByGuest, CancelByVenue}).Draw(t, "how")) },
			"refund": func(t *rapid.T) {
				for _, p := range r.Payments {
					returned[p.Reference] += p.Due
					r.NoteRefund(p.Reference, returned[p.Reference])
				}
			},
			"": func(t *rapid.T) {
				var till int64
				for _, p := range r.Payments {
					left := taken[p.Reference] - returned[p.Reference] - p.Due
					if till += left; left < 0 || (p.Due > 0) != (p.Status == RefundDue) {
						t.Fatalf("%+v, of which %d went back", p, returned[p.Reference])
					}
				}
				want := r.Total() - r.Balance()
				if r.Status == Cancelled {
					want = 0
				}
				if till != want || len(r.Payments) != len(taken) {
					t.Fatalf("the till has %d for %+v", till, r)
				}
			},
		})
	})
}
