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
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/searchcache"
)

// RoomRef names a hotel's room type.
type RoomRef struct{ HotelID, RoomID string }

func (ref RoomRef) String() string { return ref.HotelID + "/" + ref.RoomID }

// CreateRoom adds a room type to a hotel.
func (s *Service) CreateRoom(call *Call, hotelID string, doc *wire.Room) (wire.Room, error) {
	room, refused := hotel.ParseRoom(doc)
	request := call.request("create room", hotelID, doc)
	id := cmp.Or(doc.ID, newID("room", request))
	if err := cmp.Or(refusalOrNil(refused), checkID("id", id)); err != nil {
		return wire.Room{}, err
	}
	v, err := s.changeVenue(call, request, hotels, hotelID, func(place *searchcache.Place) (*fsm.PutVenue, *refusal.Refusal) {
		put := &fsm.PutVenue{Venue: hotel.Editable(place.Venue)}
		return put, cmp.Or(hotel.AddRoom(&put.Venue, id, room), s.roomOnDisk(request))
	})
	return roomDocument(v, id, err)
}

// changeRoom stores what edit makes of a room type.
func (s *Service) changeRoom(call *Call, request booking.Request, ref RoomRef, edit func(*searchcache.Place, *fsm.PutVenue, *venue.Room) *refusal.Refusal) (*venue.Venue, error) {
	return s.changeVenue(call, request, hotels, ref.HotelID, func(place *searchcache.Place) (*fsm.PutVenue, *refusal.Refusal) {
		put := &fsm.PutVenue{Venue: hotel.Editable(place.Venue)}
		room, refused := hotel.Room(&put.Venue, ref.RoomID)
		if refused != nil {
			return nil, refused
		}
		return put, cmp.Or(call.matches(room.Version), edit(place, put, room))
	})
}

// ReplaceRoom stores a room type's whole document, and keeps its calendar and its bookings.
func (s *Service) ReplaceRoom(call *Call, ref RoomRef, doc *wire.Room) (wire.Room, error) {
	next, refused := hotel.ParseRoom(doc)
	if err := cmp.Or(refusalOrNil(refused), sameID(doc.ID, ref.RoomID)); err != nil {
		return wire.Room{}, err
	}
	v, err := s.changeRoom(call, call.request("replace room", ref.String(), doc), ref, func(_ *searchcache.Place, _ *fsm.PutVenue, room *venue.Room) *refusal.Refusal {
		next.ID, next.Number, next.Version, next.Calendar = room.ID, room.Number, room.Version+1, room.Calendar
		*room = next
		return nil
	})
	return roomDocument(v, ref.RoomID, err)
}

// DeleteRoom removes a room type that has no coming reservations.
func (s *Service) DeleteRoom(call *Call, ref RoomRef) error {
	_, err := s.changeRoom(call, call.request("delete room", ref.String(), nil), ref, func(_ *searchcache.Place, put *fsm.PutVenue, room *venue.Room) *refusal.Refusal {
		put.Drops = []inventory.Class{inventory.Class(room.Number)}
		put.Venue.Hotel.Rooms = slices.DeleteFunc(put.Venue.Hotel.Rooms, func(r venue.Room) bool { return r.ID == ref.RoomID })
		return nil
	})
	return err
}

func roomDocument(v *venue.Venue, id string, err error) (wire.Room, error) {
	if err != nil {
		return wire.Room{}, err
	}
	room, refused := hotel.Room(v, id)
	if refused != nil {
		return wire.Room{}, refused
	}
	return hotel.RoomDocument(room), nil
}

// Room returns a room type's document.
func (s *Service) Room(ref RoomRef) (wire.Room, error) {
	place, err := s.place(hotels, ref.HotelID)
	if err != nil {
		return wire.Room{}, err
	}
	return roomDocument(place.Venue, ref.RoomID, nil)
}

// Rooms lists a hotel's room types in order of creation.
func (s *Service) Rooms(hotelID string, paging Paging) (page wire.Page[wire.Room], err error) {
	place, err := s.place(hotels, hotelID)
	if err != nil {
		return page, err
	}
	for _, room := range place.Venue.Hotel.Rooms {
		if uint64(room.Number) <= paging.After {
			continue
		}
		if endsBefore(&page, paging, uint64(room.Number)) {
			break
		}
		page.Items = append(page.Items, hotel.RoomDocument(&room))
	}
	return page, nil
}

// RoomsLeft lists a hotel's room types that can sell a whole stay.
func (s *Service) RoomsLeft(hotelID string, stay hotel.Request) (left wire.RoomsLeft, err error) {
	place, err := s.place(hotels, hotelID)
	if err != nil {
		return left, err
	}
	left.Currency = place.Venue.Hotel.Currency
	today, taken := place.Hotel.Zone.Day(s.now()), make([]int32, booking.MaxNights)
	for _, room := range place.Venue.Hotel.Rooms {
		if rooms, each := place.Hotel.Offer(&room, place.Counters(), stay, today, taken); rooms > 0 {
			left.Rooms = append(left.Rooms, wire.RoomResult{ID: room.ID, Left: int(rooms), Total: each * int64(stay.Qty)})
		}
	}
	return left, nil
}

// Calendar returns a room type's nights from one up to, not including, another.
func (s *Service) Calendar(ref RoomRef, from, to venue.Day) (calendar wire.Calendar, err error) {
	place, err := s.place(hotels, ref.HotelID)
	if err != nil {
		return calendar, err
	}
	room, refused := hotel.Room(place.Venue, ref.RoomID)
	if refused != nil {
		return calendar, refused
	}
	counters, err := s.countersOn(ref.HotelID, fsm.Days{First: from, Last: to - 1})
	if err != nil {
		return calendar, err
	}
	return place.Hotel.Calendar(room, counters, from, to, s.now()), nil
}

// EditCalendar sets rules on some nights, and returns the whole range. It never cancels a stay.
func (s *Service) EditCalendar(call *Call, ref RoomRef, given *wire.CalendarEdit) (wire.Calendar, error) {
	edit, refused := hotel.ParseEdit(given)
	if refused != nil {
		return wire.Calendar{}, refused
	}
	_, err := s.changeRoom(call, call.request("edit calendar", ref.String(), given), ref, func(place *searchcache.Place, _ *fsm.PutVenue, room *venue.Room) (refused *refusal.Refusal) {
		room.Calendar, refused = edit.Apply(room, place.Hotel.Zone.Day(s.now()))
		return refused
	})
	if err != nil {
		return wire.Calendar{}, err
	}
	return s.Calendar(ref, edit.From, edit.To)
}
