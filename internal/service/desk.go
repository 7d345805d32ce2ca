package service

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
)

// House is a venue of either kind, and what its clock shows.
type House struct {
	ID, Name, City string
	Hotel          bool
	Zone           rules.Zone
	Now            int64
	// Today is a restaurant's service day, or a hotel's date.
	Today venue.Day
}

// House returns what is public of a listed venue.
func (s *Service) House(id string) (House, error) {
	place := s.cache.Place(id)
	if place == nil || place.Venue.Deleted {
		return House{}, noVenue()
	}
	if refused := broken(place); refused != nil {
		return House{}, refused
	}
	house := House{ID: id, Name: place.Venue.Name, City: place.Venue.City, Hotel: place.Hotel != nil, Now: s.now()}
	if house.Hotel {
		house.Zone, house.Today = place.Hotel.Zone, place.Hotel.Zone.Day(house.Now)
	} else {
		house.Zone, house.Today = place.Restaurant.Zone, place.Restaurant.Today(house.Now)
	}
	return house, nil
}

// ServiceDay returns the day on whose sheet a table is.
func (s *Service) ServiceDay(id string) (venue.Day, error) {
	found, err := s.find(id)
	if err != nil {
		return 0, err
	}
	return found.Reservation.Day, nil
}

// Vacant reports whether no venue has, or has had, an ID.
func (s *Service) Vacant(id string) bool { return s.cache.Place(id) == nil }

// Houses lists the venue whose ID is a text, and then those that match it best. Without a text, it lists the first venues.
func (s *Service) Houses(text string, most int) (houses []House, more bool) {
	if house, err := s.House(text); err == nil {
		houses = append(houses, house)
	}
	for place := range s.cache.Named(text, most+1) {
		if house, err := s.House(place.Venue.ID); err != nil || house.ID == text {
			continue
		} else if len(houses) == most {
			return houses, true
		} else {
			houses = append(houses, house)
		}
	}
	return houses, false
}

// TokensAt lists a venue's live tokens that the caller manages, with their times in its zone.
func (s *Service) TokensAt(call *Call, house House) (tokens []wire.Token) {
	for number := range s.node.State().TokensAt(house.ID, 0) {
		if token := s.node.State().Token(number); token.Live(house.Now) && call.manages(token) {
			doc := tokenDocument(token)
			if doc.CreatedAt = house.Zone.Format(token.CreatedAt); token.ExpiresAt != 0 {
				doc.ExpiresAt = house.Zone.Format(token.ExpiresAt)
			}
			tokens = append(tokens, doc)
		}
	}
	return tokens
}

// StrandedByRoom lists the coming stays that would have no room if a room type were replaced.
func (s *Service) StrandedByRoom(ref RoomRef, doc *wire.Room) ([]wire.Reservation, error) {
	return s.strandedBy(ref, func(room *venue.Room, _ venue.Day) *refusal.Refusal {
		next, refused := hotel.ParseRoom(doc)
		room.Quantity = next.Quantity
		return refused
	})
}

// StrandedByCalendar lists the coming stays that would have no room if a calendar were edited.
func (s *Service) StrandedByCalendar(ref RoomRef, given *wire.CalendarEdit) ([]wire.Reservation, error) {
	return s.strandedBy(ref, func(room *venue.Room, today venue.Day) *refusal.Refusal {
		edit, refused := hotel.ParseEdit(given)
		if refused == nil {
			room.Calendar, refused = edit.Apply(room, today)
		}
		return refused
	})
}

func (s *Service) strandedBy(ref RoomRef, edit func(room *venue.Room, today venue.Day) *refusal.Refusal) ([]wire.Reservation, error) {
	place, err := s.place(hotels, ref.HotelID)
	if err != nil {
		return nil, err
	}
	next, zone := hotel.Editable(place.Venue), place.Hotel.Zone
	room, refused := hotel.Room(&next, ref.RoomID)
	if refused != nil {
		return nil, refused
	}
	refused = edit(room, zone.Day(s.now()))
	edited, unusable := hotel.Compile(&next, &s.cache.Zones)
	if refused = cmp.Or(refused, unusable); refused != nil {
		return nil, refused
	}
	page, err := s.conflicts(ref.HotelID, zone, stayJudge(edited), Paging{Limit: maxOnSheet})
	return slices.DeleteFunc(page.Items, func(stay wire.Reservation) bool { return stay.RoomID != ref.RoomID }), err
}
