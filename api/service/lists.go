package service

import (
	"cmp"
	"iter"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
)

// ReservationFilter narrows a list of reservations. What is zero does not.
type ReservationFilter struct {
	RestaurantID string
	Day          venue.Day
	Status       booking.Status
}

// Apply waits while a page is read, so a page looks at no more than this many
// reservations. It may then be short, or empty, and still have a next.
const maxLookedAt = 4 * wire.MaxPageSize

// Reservations lists reservations in order of creation.
func (s *Service) Reservations(filter ReservationFilter, paging Paging) (page wire.Page[wire.Reservation], err error) {
	var found []fsm.Result
	var refusal *booking.Refusal
	err = s.node.State().View(func(state *fsm.State) {
		var numbers iter.Seq[uint64]
		if numbers, refusal = filter.candidates(state, paging.After); refusal != nil {
			return
		}
		looked := 0
		for number := range numbers {
			r := state.Reservation(number)
			wanted := filter.keeps(r)
			if looked++; looked > maxLookedAt || wanted && len(found) == paging.Limit {
				page.Next = cursor(number - 1)
				return
			}
			if wanted {
				found = append(found, state.Describe(r))
			}
		}
	})
	if err != nil || refusal != nil {
		return page, cmp.Or(err, refusalOrNil(refusal))
	}
	page.Items, err = s.reservationDocuments(found)
	return page, err
}

func (s *Service) reservationDocuments(found []fsm.Result) (docs []wire.Reservation, err error) {
	docs = make([]wire.Reservation, len(found))
	for i := range found {
		if docs[i], err = s.reservationDocument(found[i], nil); err != nil {
			return nil, err
		}
	}
	return docs, nil
}

func (f *ReservationFilter) candidates(state *fsm.State, after uint64) (iter.Seq[uint64], *booking.Refusal) {
	if f.RestaurantID == "" {
		return func(yield func(uint64) bool) {
			for number := after + 1; number <= state.LastReservation() && yield(number); number++ {
			}
		}, nil
	}
	ledger := state.Ledger(f.RestaurantID)
	if ledger == nil || kindOf(ledger.Venue) != restaurants {
		return nil, usable(nil, restaurants)
	}
	days := fsm.DaysFrom(0)
	if f.Day != 0 {
		days = fsm.Days{First: f.Day, Last: f.Day}
	}
	return ledger.Reservations(after, days), nil
}

func (f *ReservationFilter) keeps(r *booking.Reservation) bool {
	return (f.Status == 0 || r.Status == f.Status) && (f.Day == 0 || r.Day <= f.Day && f.Day <= r.Day+venue.Day(r.Nights))
}
