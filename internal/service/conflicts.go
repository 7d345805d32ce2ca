package service

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/rules/restaurant"
)

// judge says, by number, why some of a venue's reservations do not fit it.
type judge func(reservations []*booking.Reservation, now int64) map[uint64]string

func tableJudge(r *restaurant.Rules) judge {
	return func(reservations []*booking.Reservation, now int64) map[uint64]string {
		reasons := map[uint64]string{}
		for number, slot := range rules.Surplus(reservations, restaurant.SlotOf(now), r.Limit) {
			reasons[number] = "there is no table for it at " + r.Zone.Format(restaurant.StartOf(slot))
		}
		for _, reservation := range reservations {
			if refused := r.Stranded(reservation, now); refused != nil {
				reasons[reservation.Number] = refused.Detail
			}
		}
		return reasons
	}
}

func stayJudge(r *hotel.Rules) judge {
	return func(reservations []*booking.Reservation, now int64) map[uint64]string {
		reasons := map[uint64]string{}
		for number, night := range rules.Surplus(reservations, inventory.Unit(r.Zone.Day(now)), r.Limit) {
			reasons[number] = "there is no room for it on the night of " + rules.FormatDay(venue.Day(night))
		}
		return reasons
	}
}

// conflicts returns a page of a venue's coming reservations that a judge finds fault with.
func (s *Service) conflicts(venueID string, zone rules.Zone, j judge, paging Paging) (page wire.Page[wire.Reservation], err error) {
	var coming []*booking.Reservation
	if err := s.node.State().View(func(state *fsm.State) { coming = slices.Collect(state.Coming(state.Ledger(venueID))) }); err != nil {
		return page, err
	}
	reasons := j(coming, s.now())
	page.Items = []wire.Reservation{}
	err = s.node.State().View(func(state *fsm.State) {
		for _, r := range coming {
			if r.Number <= paging.After || reasons[r.Number] == "" {
				continue
			}
			if endsBefore(&page, paging, r.Number) {
				return
			}
			doc := document(state.Describe(r), zone)
			doc.Conflict = reasons[r.Number]
			page.Items = append(page.Items, doc)
		}
	})
	return page, err
}

// RestaurantConflicts lists the coming bookings that the hours or the tables do not allow.
func (s *Service) RestaurantConflicts(id string, paging Paging) (wire.Page[wire.Reservation], error) {
	place, err := s.place(restaurants, id)
	if err != nil {
		return wire.Page[wire.Reservation]{}, err
	}
	return s.conflicts(id, place.Restaurant.Zone, tableJudge(place.Restaurant), paging)
}

// HotelConflicts lists the coming stays for which the hotel has no room.
func (s *Service) HotelConflicts(id string, paging Paging) (wire.Page[wire.Reservation], error) {
	place, err := s.place(hotels, id)
	if err != nil {
		return wire.Page[wire.Reservation]{}, err
	}
	return s.conflicts(id, place.Hotel.Zone, stayJudge(place.Hotel), paging)
}

// A sheet and a dry run are read whole, so they have a bound of their own.
const maxOnSheet = 5000

// withStranded adds to a dry run's answer, or to its refusal, the bookings that the new rules would strand.
func (s *Service) withStranded(id string, next *restaurant.Rules, doc wire.Restaurant, err error) (wire.Restaurant, error) {
	if err != nil && !hasCode(err, refusal.HasReservations) {
		return doc, err
	}
	stranded, listErr := s.conflicts(id, next.Zone, tableJudge(next), Paging{Limit: maxOnSheet})
	if refused, ok := err.(*refusal.Refusal); ok {
		err = &Explained{Refusal: refused, Stranded: stranded.Items}
	}
	doc.Stranded = stranded.Items
	return doc, cmp.Or(listErr, err)
}
