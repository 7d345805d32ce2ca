package venues

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/reservations"
)

// judge says, by number, why some of a venue's reservations do not fit it.
type judge func(coming []*booking.Reservation, now int64) map[uint64]*refusal.Refusal

func tableJudge(r *restaurant.Rules) judge {
	return func(coming []*booking.Reservation, now int64) map[uint64]*refusal.Refusal {
		reasons := map[uint64]*refusal.Refusal{}
		for number, slot := range rules.Surplus(coming, restaurant.SlotOf(now), r.Limit) {
			reasons[number] = reason.NoTableAt(r.Zone.Time(restaurant.StartOf(slot)))
		}
		for _, reservation := range coming {
			if refused := r.Stranded(reservation, now); refused != nil {
				reasons[reservation.Number] = refused
			}
		}
		return reasons
	}
}

func stayJudge(r *hotel.Rules) judge {
	return func(coming []*booking.Reservation, now int64) map[uint64]*refusal.Refusal {
		reasons := map[uint64]*refusal.Refusal{}
		for number, night := range rules.Surplus(coming, inventory.Unit(r.Zone.Day(now)), r.Limit) {
			reasons[number] = reason.NoRoomOn(venue.Day(night))
		}
		return reasons
	}
}

// conflicts returns a page of a venue's coming reservations that a judge finds fault with.
func conflicts(
	call *service.Call, venueID string, zone rules.Zone, j judge, paging service.Paging,
) (page reservations.Page, err error) {
	var faulty []*booking.Reservation
	var reasons map[uint64]*refusal.Refusal
	err = call.ReadInTurn(venueID, func() error {
		coming, err := holdingInventory(call, venueID)
		reasons = j(coming, call.Now())
		faulty = slices.DeleteFunc(coming, func(r *booking.Reservation) bool {
			return r.Number <= paging.After || reasons[r.Number] == nil
		})
		return err
	})
	page.Items = []reservations.Reservation{}
	for _, r := range faulty {
		if err != nil || service.EndsBefore(&page, paging, r.Number) {
			break
		}
		err = call.View(func(state *fsm.State) {
			doc := reservations.In(state.Describe(r), zone)
			doc.SetMisfit(reasons[r.Number])
			page.Items = append(page.Items, doc)
		})
	}
	return page, err
}

// holdingInventory returns a venue's coming reservations, without those on its waitlist.
func holdingInventory(call *service.Call, venueID string) (coming []*booking.Reservation, err error) {
	err = call.Node.State().WalkComing(venueID, func(_ *fsm.State, r *booking.Reservation) bool {
		if r.Status != booking.Waiting {
			coming = append(coming, r)
		}
		return true
	})
	return coming, err
}

// RestaurantConflicts lists the coming bookings that the hours or the tables do not allow.
func RestaurantConflicts(call *service.Call, id string, paging service.Paging) (reservations.Page, error) {
	entry, err := call.Venue(service.Restaurants, id)
	if err != nil {
		return reservations.Page{}, err
	}
	return conflicts(call, id, entry.Restaurant.Zone, tableJudge(entry.Restaurant), paging)
}

// HotelConflicts lists the coming stays for which the hotel has no room.
func HotelConflicts(call *service.Call, id string, paging service.Paging) (reservations.Page, error) {
	entry, err := call.Venue(service.Hotels, id)
	if err != nil {
		return reservations.Page{}, err
	}
	return conflicts(call, id, entry.Hotel.Zone, stayJudge(entry.Hotel), paging)
}

// A sheet and a dry run are read whole, so they have a bound of their own.
const maxOnSheet = 5000

// StrandedByRestaurant lists the coming bookings that would not fit if a restaurant's document were replaced.
func StrandedByRestaurant(call *service.Call, id string, doc *wire.Restaurant) ([]reservations.Reservation, error) {
	trial := *call
	trial.DryRun = true
	_, stranded, err := replaceRestaurant(&trial, id, doc)
	return stranded, err
}

// strandedUnder lists the bookings that new rules would strand. Tried is how their dry run ended.
// If coming bookings refused it, the list is added to that refusal.
func strandedUnder(call *service.Call, id string, next *restaurant.Rules, tried error) ([]reservations.Reservation, error) {
	if tried != nil && !service.HasCode(tried, refusal.HasReservations) {
		return nil, tried
	}
	stranded, err := conflicts(call, id, next.Zone, tableJudge(next), service.Paging{Limit: maxOnSheet})
	if refused, ok := tried.(*refusal.Refusal); ok {
		tried = &reservations.Explained{Refusal: refused, Stranded: stranded.Items}
	}
	return stranded.Items, cmp.Or(err, tried)
}

// StrandedByRoom lists the coming stays that would have no room if a room type were replaced.
func StrandedByRoom(call *service.Call, ref RoomRef, doc *wire.Room) ([]reservations.Reservation, error) {
	return strandedBy(call, ref, func(room *venue.Room, _ venue.Day) *refusal.Refusal {
		next, refused := hotel.ParseRoom(doc, currencyOf(call, ref.HotelID))
		room.Quantity = next.Quantity
		return refused
	})
}

// StrandedByCalendar lists the coming stays that would have no room if a calendar were edited.
func StrandedByCalendar(call *service.Call, ref RoomRef, given *wire.CalendarEdit) ([]reservations.Reservation, error) {
	return strandedBy(call, ref, func(room *venue.Room, today venue.Day) *refusal.Refusal {
		edit, refused := hotel.ParseEdit(given, currencyOf(call, ref.HotelID))
		if refused == nil {
			room.Calendar, refused = edit.Apply(room, today)
		}
		return refused
	})
}

// roomEdit changes a copy of a room type, or refuses.
type roomEdit func(room *venue.Room, today venue.Day) *refusal.Refusal

func strandedBy(call *service.Call, ref RoomRef, edit roomEdit) ([]reservations.Reservation, error) {
	entry, err := call.Venue(service.Hotels, ref.HotelID)
	if err != nil {
		return nil, err
	}
	next, zone := hotel.Editable(entry.Venue), entry.Hotel.Zone
	room, refused := hotel.Room(&next, ref.RoomID)
	if refused != nil {
		return nil, refused
	}
	refused = edit(room, zone.Day(call.Now()))
	edited, unusable := hotel.Compile(&next, call.Zones())
	if refused = cmp.Or(refused, unusable); refused != nil {
		return nil, refused
	}
	page, err := conflicts(call, ref.HotelID, zone, stayJudge(edited), service.Paging{Limit: maxOnSheet})
	otherRoom := func(stay reservations.Reservation) bool { return stay.RoomID != ref.RoomID }
	return slices.DeleteFunc(page.Items, otherRoom), err
}
