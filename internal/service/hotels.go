package service

import (
	"cmp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/searchcache"
)

// CreateHotel stores a new hotel, which has no rooms yet.
func (s *Service) CreateHotel(call *Call, doc *wire.Hotel) (wire.Hotel, error) {
	v, refused := hotel.Parse(doc, &s.cache.Zones)
	if refused != nil {
		return wire.Hotel{}, refused
	}
	return hotelDocument(s.createVenue(call, call.request("create hotel", "", doc), doc.ID, v))
}

// ReplaceHotel stores a hotel's whole document, and keeps its rooms.
func (s *Service) ReplaceHotel(call *Call, id string, doc *wire.Hotel) (wire.Hotel, error) {
	v, refused := hotel.Parse(doc, &s.cache.Zones)
	if err := cmp.Or(refusalOrNil(refused), sameID(doc.ID, id)); err != nil {
		return wire.Hotel{}, err
	}
	return hotelDocument(s.changeVenue(call, call.request("replace hotel", id, doc), hotels, id, func(place *searchcache.Place) (*fsm.PutVenue, *refusal.Refusal) {
		old := place.Venue.Hotel
		v.Hotel.Version, v.Hotel.Rooms, v.Hotel.LastRoom = old.Version+1, old.Rooms, old.LastRoom
		return &fsm.PutVenue{Venue: *v}, call.matches(old.Version)
	}))
}

func hotelDocument(v *venue.Venue, err error) (wire.Hotel, error) {
	if err != nil {
		return wire.Hotel{}, err
	}
	return hotel.Document(v), nil
}

// DeleteHotel removes a hotel that has no coming reservations.
func (s *Service) DeleteHotel(call *Call, id string) error { return s.deleteVenue(call, hotels, id) }

// Hotel returns a hotel's document.
func (s *Service) Hotel(id string) (wire.Hotel, error) {
	place, err := s.place(hotels, id)
	if err != nil {
		return wire.Hotel{}, err
	}
	return hotel.Document(place.Venue), nil
}

// Hotels lists hotels in order of creation.
func (s *Service) Hotels(call *Call, paging Paging) wire.Page[wire.Hotel] {
	return listVenues(s, call, hotels, paging, func(place *searchcache.Place) wire.Hotel { return hotel.Document(place.Venue) })
}

// SearchHotels appends the JSON of a search's answer.
func (s *Service) SearchHotels(out []byte, query *searchcache.HotelQuery) []byte {
	query.Now = s.now()
	return s.cache.AppendHotels(out, query)
}
