package rules

import (
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
)

// CloseAfterSeconds is how long after its end a reservation that nobody closes
// is completed. It leaves the staff until the next day to mark a no-show.
const CloseAfterSeconds = 18 * 60 * 60

// Surplus returns the reservations that do not fit the venue's limits from a unit on, each with the first
// unit that has no room for it. Earlier bookings are placed first, and overrides after all the others.
func Surplus(
	reservations []*booking.Reservation, from inventory.Unit, limit func(inventory.Class, inventory.Unit) int32,
) map[uint64]inventory.Unit {
	surplus := map[uint64]inventory.Unit{}
	var counters inventory.Counters
	for _, overridden := range []bool{false, true} {
		for _, r := range reservations {
			if r.Override != overridden {
				continue
			}
			var claims []inventory.Claim
			var limits []int32
			for _, claim := range r.Held() {
				first := max(claim.From, from)
				limits = limits[:0]
				for unit := first; unit < claim.To; unit++ {
					limits = append(limits, limit(claim.Class, unit))
				}
				claims = inventory.AppendClaims(claims, claim.Class, first, claim.Quantity, limits)
			}
			if short, fits := counters.Fits(nil, claims); fits {
				counters.Swap(nil, claims)
			} else {
				surplus[r.Number] = short
			}
		}
	}
	return surplus
}
