package service

import (
	"cmp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/searchcache"
)

// MaxGuests bounds the guests of one stay.
const MaxGuests = hotel.MaxGuests

func (s *Service) bookStay(o *order) (fsm.Result, error) {
	asked := o.asked
	if asked.RestaurantID != "" || asked.Start != "" || asked.Hold || asked.HoldSeconds != nil || asked.Tables != nil || asked.Override {
		o.Fail("restaurant_id, start, hold, hold_seconds, tables and override are for a table, and this asks for a stay")
	}
	o.ID("room_id", asked.RoomID)
	checkMaxTotal(&o.Check, asked.MaxTotal)
	stay := hotel.Request{
		Nights: hotel.Nights{From: o.Day("start_date", asked.StartDate), To: o.Day("end_date", asked.EndDate)},
		Qty:    o.Optional("qty", asked.Qty, 1, 1, hotel.MaxQty),
		Guests: o.Number("party", asked.Party, 0, MaxGuests),
	}
	o.Note(stay.Check())
	return s.submit(o, hotels, asked.HotelID, func(place *searchcache.Place, now int64) (refused *refusal.Refusal) {
		// Until check-out time, the front desk can still sell the night that is under way.
		if zone := place.Hotel.Zone; o.book.Source != booking.Online && zone.Day(now) == stay.From+1 && now < zone.At(stay.From+1, place.Venue.Hotel.CheckOut) {
			now = zone.At(stay.From+1, 0) - 1
		}
		terms, refused := place.Hotel.Plan(asked.RoomID, place.Counters(), stay, now, nil)
		switch h := place.Venue.Hotel; {
		case o.book.Source == booking.WalkIn && stay.From != place.Hotel.Zone.Day(now):
			return rules.Invalid("a walk-in's start_date is today")
		case o.book.Source == booking.WalkIn:
			o.book.Status = booking.Arrived
		case h.Prepay && terms.Total() > 0:
			o.book.Status, o.book.HoldSeconds = booking.Reserved, int64(h.HoldSeconds)
		default:
			o.book.Status = booking.Booked
		}
		o.book.Options = []booking.Terms{terms}
		return cmp.Or(refused, withinPrice(&terms, asked.MaxTotal))
	})
}

func checkMaxTotal(c *rules.Check, maxTotal *int64) {
	if maxTotal != nil {
		c.Number("max_total", int(*maxTotal), 0, 1<<53-1)
	}
}

func withinPrice(terms *booking.Terms, maxTotal *int64) *refusal.Refusal {
	if maxTotal != nil && terms.Total() > *maxTotal {
		return refusal.New(refusal.PriceChanged, "the total is now %d; show it to the guest, and ask again with a new key", terms.Total())
	}
	return nil
}

func planStayChange(r subject, given *wire.Change, byStaff bool) ([]booking.Terms, *refusal.Refusal) {
	var c rules.Check
	day := func(field, text string, otherwise venue.Day) venue.Day {
		if text == "" {
			return otherwise
		}
		return c.Day(field, text)
	}
	stay := hotel.Request{
		Nights: hotel.Nights{From: day("start_date", given.StartDate, r.Day), To: day("end_date", given.EndDate, r.Departure())},
		Qty:    c.Optional("qty", given.Qty, r.Stay.Quantity, 1, hotel.MaxQty),
		Guests: c.Optional("party", given.Party, r.Party, 0, MaxGuests),
	}
	checkMaxTotal(&c, given.MaxTotal)
	if c.Note(stay.Check()); c.Refusal != nil {
		return nil, c.Refusal
	}
	terms, refused := r.place.Hotel.Plan(cmp.Or(given.RoomID, r.Stay.RoomID), r.place.Counters(), stay, r.now, r.Reservation)
	// Otherwise a guest could shrink a firm stay, and have back most of what cancelling it would not return.
	if refused == nil && !byStaff && r.Status != booking.Reserved && r.FreeCancelUntil <= r.now && terms.Total() < r.Total() {
		refused = refusal.New(refusal.WrongStatus, "free cancellation has ended, so only the hotel can make this stay cheaper; ask it")
	}
	return []booking.Terms{terms}, cmp.Or(refused, withinPrice(&terms, given.MaxTotal))
}

// Pay records a payment service's notice.
func (s *Service) Pay(call *Call, id string, given *wire.Notice) (wire.Reservation, error) {
	var c rules.Check
	notice := &booking.Payment{Reference: c.Name("reference", given.Reference, 200)}
	switch given.Outcome {
	case "succeeded":
		notice.Status = booking.Paid
	case "failed":
		notice.Status = booking.Failed
	case "refunded":
		notice.Status = booking.Refunded
	default:
		c.Fail("outcome must be succeeded, failed or refunded")
	}
	if c.Refusal != nil {
		return wire.Reservation{}, c.Refusal
	}
	doc, err := s.reservationDocument(s.notePayment(call, id, given, notice))
	if !call.can(seeGuest, "") {
		doc.Guest, doc.Notes, doc.Occasion = wire.Guest{}, "", ""
	}
	return doc, err
}
