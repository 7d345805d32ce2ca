package service

import (
	"cmp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/rules"
	"github.com/maitred/maitred/searchcache"
)

// Book makes a reservation. Its key is the caller's own ID for it if there is
// one, and else the call's.
func (s *Service) Book(call *Call, ownID string, asked *wire.Booking) (wire.Reservation, error) {
	var c rules.Check
	asked.Source = cmp.Or(asked.Source, wire.SourceOnline)
	book := &fsm.Book{OwnID: ownID, Status: booking.Booked, Source: c.Source(asked.Source), Test: asked.Test, Contact: c.Contact(asked.Guest)}
	var request booking.Request
	switch {
	case ownID != "":
		c.ID("the reservation's ID", ownID)
		request = call.keyedRequest("id", ownID, "book", "", asked)
	case call.Key != "":
		book.Nonce, request = nonce(), call.request("book", "", asked)
	default:
		return wire.Reservation{}, booking.Refuse(booking.BadRequest, "send an Idempotency-Key header, such as a new UUID, so that a retry cannot book twice")
	}
	if c.Refusal != nil {
		return wire.Reservation{}, c.Refusal
	}
	return s.reservationDocument(s.bookTable(call, request, asked, book))
}

// Cancel cancels a reservation, on its guest's behalf unless the venue calls it off.
func (s *Service) Cancel(call *Call, id string, byVenue bool) (wire.Reservation, error) {
	action := booking.CancelByGuest
	if byVenue {
		action = booking.CancelByVenue
	}
	return s.reservationDocument(s.amend(call, call.request("cancel", id, byVenue), id, func(subject) (*fsm.Amend, *booking.Refusal) {
		return &fsm.Amend{Action: action}, nil
	}))
}

// subject is a reservation that is being amended, and what the plan needs with it.
type subject struct {
	*booking.Reservation
	place *searchcache.Place
	now   int64
}

// amend carries out what plan makes of a reservation.
func (s *Service) amend(call *Call, request booking.Request, id string, plan func(subject) (*fsm.Amend, *booking.Refusal)) (fsm.Result, error) {
	found, err := s.find(id)
	if err != nil {
		// A node that has only just become the leader, or no longer is, may not have it.
		if _, err := s.Prepare(call, Freshness{Strong: true}); err != nil {
			return fsm.Result{}, err
		}
		if found, err = s.find(id); err != nil {
			return fsm.Result{}, err
		}
	}
	return s.write(call, request, func(command *fsm.Command) (refusal *booking.Refusal) {
		if found.Reservation == nil {
			if found, err = s.find(id); err != nil {
				return booking.Refuse(booking.Unavailable, "this node lost its state; retry with the same key")
			}
		}
		r := found.Reservation
		found.Reservation = nil // A second plan must read it again.
		if !s.node.State().Await(found.Index, call.Deadline) {
			return booking.Refuse(booking.Overloaded, "this node is behind; retry with the same key")
		}
		place := s.basePlan(command, found.Venue.ID)
		command.Basis.Reservation, command.Basis.ReservationVersion = r.Number, r.Version
		if refusal = cmp.Or(broken(place), call.matches(r.Version)); refusal != nil {
			return refusal
		}
		command.Amend, refusal = plan(subject{r, place, s.now()})
		return refusal
	})
}

func (s *Service) find(id string) (found fsm.Result, err error) {
	err = s.node.State().View(func(state *fsm.State) {
		if r := state.Find(id); r != nil {
			found = state.Describe(r)
		}
	})
	if err == nil && found.Reservation == nil {
		err = booking.Refuse(booking.NotFound, "there is no reservation with this ID")
	}
	return found, err
}

// Reservation returns one reservation, active or past.
func (s *Service) Reservation(id string) (wire.Reservation, error) {
	return s.reservationDocument(s.find(id))
}

func (s *Service) reservationDocument(result fsm.Result, err error) (wire.Reservation, error) {
	if err != nil {
		return wire.Reservation{}, err
	}
	zone, refusal := s.cache.Zones.Load(result.Venue.TimeZone)
	if refusal != nil {
		return wire.Reservation{}, booking.Refuse(booking.Unavailable, "this node lacks the venue's time zone; upgrade it")
	}
	r, contact := result.Reservation, result.Contact
	doc := wire.Reservation{
		ID: r.ID(), Status: r.Status.String(), CancelReason: r.CancelReason.String(), Version: r.Version,
		CreatedAt: zone.Format(r.CreatedAt), FreeCancelUntil: zone.Format(r.FreeCancelUntil), End: zone.Format(r.End),
		Booking: wire.Booking{
			RestaurantID: result.Venue.ID, Start: zone.Format(r.Start), Party: r.Party,
			Source: r.Source.String(), Test: r.Test,
			Guest: wire.Guest{Name: contact.Name, Phone: contact.Phone, Email: contact.Email},
		},
	}
	return doc, nil
}
