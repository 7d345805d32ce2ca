package service

import (
	"cmp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/searchcache"
)

// order is a request for a new reservation, on its way to becoming a command.
type order struct {
	rules.Check
	call    *Call
	asked   *wire.Booking
	request booking.Request
	book    fsm.Book
}

// Book makes a reservation. Its key is the caller's own ID for it if there is
// one, and else the call's.
func (s *Service) Book(call *Call, ownID string, asked *wire.Booking) (wire.Reservation, error) {
	o := newOrder(call, "book", ownID, asked)
	if asked.Latest != "" {
		o.Fail("latest is for POST /v1/waitlist")
	}
	if asked.HotelID != "" {
		return s.reservationDocument(s.bookStay(o))
	}
	return s.reservationDocument(s.bookTable(o))
}

func newOrder(call *Call, operation, ownID string, asked *wire.Booking) *order {
	o := &order{call: call, asked: asked}
	asked.Source = cmp.Or(asked.Source, wire.SourceOnline)
	o.book = fsm.Book{OwnID: ownID, Status: booking.Booked, Test: asked.Test}
	switch {
	case ownID != "":
		o.ID("the reservation's ID", ownID)
		o.request = call.keyedRequest("id", ownID, operation, "", asked)
	case call.Key != "":
		o.book.Nonce, o.request = nonce()|booking.NonceMark, call.request(operation, "", asked)
	default:
		o.Note(refusal.New(refusal.BadRequest, "send an Idempotency-Key header, such as a new UUID, so that a retry cannot book twice"))
	}
	details := wire.Details{Guest: &asked.Guest, Notes: &asked.Notes, Occasion: &asked.Occasion}
	if asked.Hold && asked.Guest == (wire.Guest{}) {
		details.Guest = nil
	}
	o.book.Source, o.book.Contact = o.Source(asked.Source), o.Contact(booking.Contact{}, details)
	return o
}

func (o *order) permitted(venueID string) *refusal.Refusal {
	refused := o.call.may(bookAtVenue, venueID)
	if o.book.Source != booking.Online || len(o.asked.Tables) > 0 || o.asked.Override {
		refused = cmp.Or(refused, o.call.may(actAsStaff, venueID))
	}
	if o.asked.Test {
		refused = cmp.Or(refused, o.call.may(markAsTest, venueID))
	}
	return refused
}

// submit has an order decided on the terms that plan sets, at a listed venue.
func (s *Service) submit(o *order, k kind, venueID string, plan func(*searchcache.Place, int64) *refusal.Refusal) (fsm.Result, error) {
	if o.ID(string(k)+"_id", venueID); o.Refusal != nil {
		return fsm.Result{}, o.Refusal
	}
	if refused := o.permitted(venueID); refused != nil {
		return fsm.Result{}, refused
	}
	if o.book.OwnID != "" {
		if err := s.freeOfOldIDs(o.book.OwnID); err != nil {
			return fsm.Result{}, err
		}
	}
	result, err := s.write(o.call, o.request, func(command *fsm.Command) *refusal.Refusal {
		place := s.basePlan(command, venueID)
		if refused := cmp.Or(usable(place, k), s.roomOnDisk(o.request)); refused != nil {
			return refused
		}
		o.book.Contact.Phone, _ = rules.Phone(o.book.Contact.Phone, place.Venue.TimeZone)
		command.Book = &o.book
		return plan(place, s.now())
	})
	if o.book.OwnID != "" && err != nil {
		return s.repeatRetired(o, result, err)
	}
	return result, err
}
