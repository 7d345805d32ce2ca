package venues

import (
	"math"
	"slices"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/internal/service"
)

// retiredOn returns, in order, the numbers of a venue's reservations on some days that are not live.
func retiredOn(state *fsm.State, ledger *fsm.Ledger, days fsm.Days) []uint64 {
	return slices.DeleteFunc(state.RetiredAt(ledger, 0, days, math.MaxInt), ledger.Lists)
}

// openAll returns reservations that retiredOn found.
func openAll(call *service.Call, numbers []uint64) (all []fsm.Result, err error) {
	for some := range slices.Chunk(numbers, service.RetiredAtOnce) {
		list := make([]service.Found, len(some))
		err = call.View(func(state *fsm.State) {
			for i, number := range some {
				list[i] = service.Look(state, number)
			}
		})
		if err == nil {
			err = call.Open(list)
		}
		if err != nil {
			return nil, err
		}
		for _, seen := range list {
			all = append(all, seen.Result)
		}
	}
	return all, nil
}

// countersAround returns a copy of a restaurant's counters that is right for some service days. Those can begin
// on the day before in UTC, and with their last turn end three days later.
func countersAround(ledger *fsm.Ledger, days fsm.Days) *inventory.Counters {
	from, to := inventory.Unit(days.First-1), inventory.Unit(days.Last+4)
	return ledger.Counters.CloneWithin(from*restaurant.SlotsPerDay, to*restaurant.SlotsPerDay)
}

// countersOn returns a copy of a venue's counters that is right for some days, though their reservations may have retired.
func countersOn(call *service.Call, venueID string, days fsm.Days) (counters *inventory.Counters, err error) {
	var numbers []uint64
	err = call.View(func(state *fsm.State) {
		ledger := state.Ledger(venueID)
		numbers = retiredOn(state, ledger, days)
		if ledger.Venue.Hotel != nil {
			counters = ledger.Counters.CloneWithin(inventory.Unit(days.First), inventory.Unit(days.Last)+1)
		} else {
			counters = countersAround(ledger, days)
		}
	})
	if err != nil {
		return nil, err
	}
	retired, err := openAll(call, numbers)
	for _, found := range retired {
		counters.Swap(nil, found.Reservation.Held())
	}
	return counters, err
}
