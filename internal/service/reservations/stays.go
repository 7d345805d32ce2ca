package reservations

import (
	"cmp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/registry"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/service"
)

func bookStay(o *order) (fsm.Result, error) {
	asked := o.asked
	holds := asked.Hold || asked.HoldSeconds != nil
	if asked.RestaurantID != "" || asked.Start != "" || holds || asked.Tables != nil || asked.Override {
		o.Note(reason.TableFieldsInStayRequest())
	}
	o.ID("room_id", asked.RoomID)
	checkMaxTotal(&o.Check, asked.MaxTotal)
	stay := hotel.Request{
		Nights: hotel.Nights{From: o.Day("start_date", asked.StartDate), To: o.Day("end_date", asked.EndDate)},
		Qty:    o.Optional("qty", asked.Qty, 1, 1, hotel.MaxQty),
		Guests: o.Number("party", asked.Party, 0, hotel.MaxGuests),
	}
	o.Note(stay.Check())
	return o.submit(service.Hotels, asked.HotelID, func(entry *registry.Entry, now int64) (refused *refusal.Refusal) {
		// Until check-out time, the front desk can still sell the night that is under way.
		zone, morning := entry.Hotel.Zone, stay.From+1
		if o.book.Source != booking.Online && zone.Day(now) == morning && now < zone.At(morning, entry.Venue.Hotel.CheckOut) {
			now = zone.At(morning, 0) - 1
		}
		terms, refused := entry.Hotel.Plan(asked.RoomID, entry.Counters(), stay, now, nil)
		switch h := entry.Venue.Hotel; {
		case o.book.Source == booking.WalkIn && stay.From != entry.Hotel.Zone.Day(now):
			return reason.WalkInStayIsToday()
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
		return reason.PriceRose(refusal.Money{Minor: terms.Total(), Currency: terms.Stay.Currency})
	}
	return nil
}

func planStayChange(r Subject, given *wire.Change, byStaff bool) ([]booking.Terms, *refusal.Refusal) {
	var c rules.Check
	day := func(field, text string, otherwise venue.Day) venue.Day {
		if text == "" {
			return otherwise
		}
		return c.Day(field, text)
	}
	stay := hotel.Request{
		Nights: hotel.Nights{
			From: day("start_date", given.StartDate, r.Day),
			To:   day("end_date", given.EndDate, r.Departure()),
		},
		Qty:    c.Optional("qty", given.Qty, r.Stay.Quantity, 1, hotel.MaxQty),
		Guests: c.Optional("party", given.Party, r.Party, 0, hotel.MaxGuests),
	}
	checkMaxTotal(&c, given.MaxTotal)
	c.Note(stay.Check())
	if c.Refusal != nil {
		return nil, c.Refusal
	}
	roomID := cmp.Or(given.RoomID, r.Stay.RoomID)
	terms, refused := r.Entry.Hotel.Plan(roomID, r.Entry.Counters(), stay, r.Now, r.Reservation)
	// Otherwise a guest could shrink a firm stay, and have back most of what cancelling it would not return.
	if refused == nil && !byStaff && r.Status != booking.Reserved && r.FreeCancelUntil <= r.Now && terms.Total() < r.Total() {
		refused = reason.FirmStayCheaper()
	}
	return []booking.Terms{terms}, cmp.Or(refused, withinPrice(&terms, given.MaxTotal))
}

// QuoteChange returns what a stay would cost after a change. Nights that it keeps stay at their price.
func QuoteChange(call *service.Call, id string, given *wire.Change) (total int64, err error) {
	found, err := call.Find(id)
	if err != nil {
		return 0, err
	}
	entry, err := call.Venue(service.Hotels, found.Venue.ID)
	if err != nil {
		return 0, err
	}
	r := Subject{Reservation: found.Reservation, Contact: found.Contact, Entry: entry, Now: call.Now()}
	terms, refusal := planStayChange(r, given, call.Can(service.ActAsStaff, found.Venue.ID))
	if refusal != nil {
		return 0, explained(found, refusal)
	}
	return terms[0].Total(), nil
}
