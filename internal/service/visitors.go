package service

import (
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/rules"
)

// Now is the cluster's time, by which holds end.
func (s *Service) Now() time.Time { return s.node.State().Clock() }

// SendsCodes reports how a guest can be sent a code to sign in with.
func (s *Service) SendsCodes() (text, mail bool) {
	channels := s.node.State().Channels()
	return channels.Has(outbox.Text), channels.Has(outbox.Mail)
}

// Today returns the date at a venue, or nothing if it is not listed.
func (s *Service) Today(venueID string) string {
	switch place := s.cache.Place(venueID); {
	case place == nil || !place.Listed():
		return ""
	case place.Hotel != nil:
		return rules.FormatDay(place.Hotel.Zone.Day(s.now()))
	default:
		return rules.FormatDay(place.Restaurant.Zone.Day(s.now()))
	}
}

// QuoteChange returns what a stay would cost after a change. Nights that it keeps stay at their price.
func (s *Service) QuoteChange(call *Call, id string, given *wire.Change) (total int64, err error) {
	found, err := s.find(id)
	if err != nil {
		return 0, err
	}
	place, err := s.place(hotels, found.Venue.ID)
	if err != nil {
		return 0, err
	}
	r := subject{Reservation: found.Reservation, contact: found.Contact, place: place, now: s.now()}
	terms, refusal := planStayChange(r, given, call.can(actAsStaff, found.Venue.ID))
	if refusal != nil {
		return 0, explained(found, refusal)
	}
	return terms[0].Total(), nil
}
