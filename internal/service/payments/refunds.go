package payments

import (
	"iter"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/reservations"
)

// RetryRefund asks Stripe again for a reservation's refunds that failed. If none has, it changes nothing.
func RetryRefund(call *service.Call, id string) (reservations.Reservation, error) {
	return reservations.Amend(call, id, booking.RetryRefund, nil, nil)
}

// FailedRefunds lists a venue's reservations with a refund that failed and is still due.
// It need not read history, since a reservation that owes money is not retired.
func FailedRefunds(call *service.Call, venueID string, paging service.Paging) (reservations.Page, error) {
	if _, err := findVenue(call, venueID); err != nil {
		return reservations.Page{}, err
	}
	live := func(state *fsm.State, after uint64) (iter.Seq[uint64], *refusal.Refusal) {
		return state.Ledger(venueID).Reservations(after, fsm.DaysFrom(0)), nil
	}
	return reservations.ListAmong(call, &reservations.Filter{RefundFailed: true}, paging, live)
}
