package service

import (
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
)

func (s *Service) zone(v *venue.Venue) (rules.Zone, error) {
	zone, refused := s.cache.Zones.Load(v.TimeZone)
	if refused != nil {
		return zone, refusal.New(refusal.Unavailable, "this node lacks the venue's time zone; upgrade it")
	}
	return zone, nil
}

// reservationDocument words a result for the API, or passes on the error that came in its place.
func (s *Service) reservationDocument(result fsm.Result, err error) (wire.Reservation, error) {
	if err != nil {
		return wire.Reservation{}, explained(result, err)
	}
	zone, err := s.zone(result.Venue)
	if err != nil {
		return wire.Reservation{}, err
	}
	return document(result, zone), nil
}

func document(result fsm.Result, zone rules.Zone) wire.Reservation {
	r, contact := result.Reservation, result.Contact
	instant := func(at int64) string {
		if at == 0 {
			return ""
		}
		return zone.Format(at)
	}
	doc := wire.Reservation{
		ID: r.ID(), Status: r.Status.String(), CancelReason: r.CancelReason.String(), Version: r.Version,
		CreatedAt: instant(r.CreatedAt), FreeCancelUntil: instant(r.FreeCancelUntil), GuestConfirmedAt: instant(r.GuestConfirmedAt),
		Booking: wire.Booking{
			Party: r.Party, Tables: r.Tables, Override: r.Override, Source: r.Source.String(), Test: r.Test,
			Guest: wire.Guest{Name: contact.Name, Phone: contact.Phone, Email: contact.Email}, Notes: contact.Notes, Occasion: contact.Occasion,
		},
	}
	if r.Status == booking.Reserved || r.CancelReason == booking.Expired {
		doc.ExpiresAt = instant(r.ExpiresAt)
	}
	describeMoney(&doc, r, zone)
	switch {
	case r.Stay != nil:
		doc.HotelID, doc.RoomID, doc.Qty = result.Venue.ID, r.Stay.RoomID, new(r.Stay.Quantity)
		doc.StartDate, doc.EndDate = rules.FormatDay(r.Day), rules.FormatDay(r.Departure())
		doc.Total, doc.Currency = new(r.Total()), r.Stay.Currency
		for i, rate := range r.Stay.Rates {
			for _, lot := range rate.Lots() {
				doc.Prices = append(doc.Prices, wire.NightPrice{Date: rules.FormatDay(r.Day + venue.Day(i)), Price: lot.Price, Qty: lot.Quantity})
			}
		}
	case r.Wait != nil:
		doc.RestaurantID, doc.Start, doc.Latest = result.Venue.ID, instant(r.Start), instant(r.Wait.Latest)
	default:
		doc.RestaurantID, doc.Start, doc.End = result.Venue.ID, instant(r.Start), instant(r.End)
	}
	return doc
}
