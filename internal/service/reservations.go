package service

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant"
)

// Reservation returns one reservation, active or past.
func (s *Service) Reservation(id string) (wire.Reservation, error) {
	return s.reservationDocument(s.find(id))
}

// Cancel cancels a reservation, on its guest's behalf unless the venue calls it off.
func (s *Service) Cancel(call *Call, id string, byVenue bool) (wire.Reservation, error) {
	action := booking.CancelByGuest
	if byVenue {
		if refused := s.mayAtVenueOf(call, actAsStaff, id); refused != nil {
			return wire.Reservation{}, refused
		}
		action = booking.CancelByVenue
	}
	return s.reservationDocument(s.amend(call, id, action, byVenue, nil))
}

// mayAtVenueOf is may at a reservation's venue. Authorize has found the reservation, unless the caller is an admin.
func (s *Service) mayAtVenueOf(call *Call, operation Operation, id string) *refusal.Refusal {
	var venueID string
	if found, err := s.find(id); err == nil {
		venueID = found.Venue.ID
	}
	return call.may(operation, venueID)
}

// Confirm records the guest's yes.
func (s *Service) Confirm(call *Call, id string) (wire.Reservation, error) {
	return s.reservationDocument(s.amend(call, id, booking.Confirm, nil, nil))
}

// MarkNoShow gives back what a guest who never came had taken.
func (s *Service) MarkNoShow(call *Call, id string) (wire.Reservation, error) {
	return s.reservationDocument(s.amend(call, id, booking.MarkNoShow, nil, nil))
}

// Keep turns a table's hold, or the waitlist's offer, into a booking. One that needs a card stays held for that.
func (s *Service) Keep(call *Call, id string, details *wire.Details) (wire.Reservation, error) {
	return s.reservationDocument(s.amend(call, id, booking.Keep, details, func(r subject, amend *fsm.Amend) *refusal.Refusal {
		if r.Done(booking.Keep) {
			refused := editContact(r, *details, amend)
			if refused == nil && amend.Contact != nil {
				return refusal.New(refusal.WrongStatus, "this is booked already, with other details; change the reservation to replace them")
			}
			return refused
		}
		if r.Stay != nil {
			return unpaid()
		}
		if details.Guest == nil && r.contact.Name == "" {
			return rules.Invalid("guest.name is required")
		}
		if r.place.Listed() {
			amend.Card = r.place.Restaurant.Card(&r.Terms, r.Source)
		}
		if amend.Card != nil || r.Card != nil {
			amend.Action = booking.AskCard
		}
		return editContact(r, *details, amend)
	}))
}

func unpaid() *refusal.Refusal {
	return refusal.New(refusal.WrongStatus, "this stay is held until its payment is reported")
}

func editContact(r subject, details wire.Details, amend *fsm.Amend) *refusal.Refusal {
	var c rules.Check
	contact := c.Contact(*r.contact, details)
	if contact.Phone, _ = rules.Phone(contact.Phone, r.place.Venue.TimeZone); contact != *r.contact {
		amend.Contact = &contact
	}
	return c.Refusal
}

// Change edits a reservation in one step, or leaves it as it was.
func (s *Service) Change(call *Call, id string, given *wire.Change) (wire.Reservation, error) {
	ofTable := given.Start != "" || given.End != "" || given.Tables != nil || given.Override || given.Source != ""
	ofStay := given.RoomID != "" || given.StartDate != "" || given.EndDate != "" || given.Qty != nil || given.MaxTotal != nil
	if given.End != "" || given.Tables != nil || given.Override || given.Source != "" {
		if refused := s.mayAtVenueOf(call, actAsStaff, id); refused != nil {
			return wire.Reservation{}, refused
		}
	}
	var moved restaurant.Request
	var held []inventory.Claim
	result, err := s.amend(call, id, booking.Change, given, func(r subject, amend *fsm.Amend) (refused *refusal.Refusal) {
		switch venueID := r.place.Venue.ID; {
		case r.Status == booking.Arrived && !call.can(changeArrived, venueID):
			return call.may(changeArrived, venueID)
		case ofTable && r.Stay != nil:
			return rules.Invalid("start, end, tables, override and source are for a table, and this is a stay")
		case ofStay && r.Stay == nil:
			return rules.Invalid("room_id, start_date, end_date, qty and max_total are for a stay, and this is a table")
		case !ofTable && !ofStay && given.Party == nil:
		case r.Status == booking.Waiting:
			return refusal.New(refusal.WrongStatus, "a party on the waitlist has no table to change; cancel it and join again")
		case !r.place.Listed():
			return usable(nil, kindOf(r.place.Venue))
		case r.Stay != nil:
			amend.Options, refused = planStayChange(r, given, call.can(actAsStaff, venueID))
		default:
			var c rules.Check
			change := checkTableChange(&c, given)
			change.online = !call.can(actAsStaff, venueID)
			if refused = c.Refusal; refused == nil {
				amend.Options, refused = change.plan(r)
			}
			if refused == nil && !given.Override {
				refused = s.checkCardAfterChange(r, &amend.Options[0], change.Source)
			}
			if r.Status != booking.Arrived && given.End == "" {
				held = r.Held()
				moved = restaurant.Request{Start: cmp.Or(change.Start, r.Start), Party: cmp.Or(change.Party, r.Party), Source: change.Source, Tables: change.Tables}
			}
		}
		amend.Override = given.Override
		return cmp.Or(refused, editContact(r, given.Details, amend))
	})
	return s.reservationDocument(result, s.withAlternatives(result, err, moved, held))
}

// Arrive seats a party, at named tables if the host gives any, or checks a guest in.
func (s *Service) Arrive(call *Call, id string, given *wire.Seating) (wire.Reservation, error) {
	return s.reservationDocument(s.amend(call, id, booking.Arrive, given, func(r subject, amend *fsm.Amend) (refused *refusal.Refusal) {
		if r.Stay != nil && r.Status == booking.Reserved {
			return unpaid()
		}
		if r.Status == booking.Arrived {
			// Seating a party again at the same table is a repeat, and at another a move.
			if (given.Tables == nil || slices.Equal(given.Tables, r.Tables)) && (given.Party == nil || *given.Party == r.Party) {
				return nil
			}
			amend.Action = booking.Change
		}
		amend.Override = given.Override
		amend.Options, refused = planSeating(r, given, r.Status != booking.Arrived)
		return refused
	}))
}

// planSeating returns a table's terms, and none for a stay.
func planSeating(r subject, given *wire.Seating, arriving bool) ([]booking.Terms, *refusal.Refusal) {
	var c rules.Check
	change := checkTableChange(&c, &wire.Change{Tables: given.Tables, Party: given.Party, Override: given.Override, Source: wire.SourcePhone})
	if r.Stay != nil && (given.Tables != nil || given.Party != nil || given.Override) {
		c.Fail("tables, party and override are for a table, and this is a stay")
	}
	if c.Note(usable(r.place, kindOf(r.place.Venue))); c.Refusal != nil || r.Stay != nil {
		return nil, c.Refusal
	}
	change.Arriving = arriving
	return change.plan(r)
}

// Complete ends a meal or a stay, and frees what is left of it.
func (s *Service) Complete(call *Call, id string) (wire.Reservation, error) {
	return s.reservationDocument(s.amend(call, id, booking.Complete, nil, func(r subject, amend *fsm.Amend) *refusal.Refusal {
		if r.Stay != nil {
			amend.Options = []booking.Terms{r.place.Hotel.CheckOut(r.Terms, r.now)}
		} else {
			amend.Options = []booking.Terms{restaurant.Finish(r.Terms, r.now)}
		}
		return nil
	}))
}
