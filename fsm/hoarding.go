package fsm

import (
	"slices"

	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
)

// What one guest's account may have, across all venues. Replay depends on
// these: change them only behind a new Version.
const (
	guestHolds       = 3 // places on waitlists among them
	guestOverlapping = 2
	guestActive      = 30
	guestPerDay      = 20
	guestRooms       = 9 // in one stay
	// guestChanges is for one reservation, whoever made it. Each change sends a message.
	guestChanges = 10
)

// hoards refuses a guest's reservation, as it would be, that takes more than a guest's share.
// It is decided here so that requests which race cannot all pass.
func (s *State) hoards(r *booking.Reservation) *booking.Refusal {
	guest := r.Request.Principal
	if !access.IsGuest(guest) {
		return nil
	}
	if r.Stay != nil && r.Stay.Quantity > guestRooms {
		return booking.Refuse(booking.GuestLimit, "a guest may book up to %d rooms at once; for more, ask the hotel", guestRooms)
	}
	var active, holds, overlapping int
	for number := range s.active.After(guest, 0) {
		other := s.Reservation(number)
		if number == r.Number || other.Request.Principal != guest {
			continue
		}
		if active++; provisional(other) {
			holds++
		}
		if overlap(r, other) {
			overlapping++
		}
	}
	switch {
	case overlapping >= guestOverlapping:
		return booking.Refuse(booking.GuestLimit, "you have %d bookings at that time already; cancel one first", overlapping)
	case r.Version > 0: // It is counted already.
		return nil
	case provisional(r) && holds >= guestHolds:
		return booking.Refuse(booking.GuestLimit, "you have %d holds or places on waitlists already; book or cancel one first", holds)
	case active >= guestActive:
		return booking.Refuse(booking.GuestLimit, "you have %d coming bookings already; cancel one first", active)
	case s.madeToday(guest) >= guestPerDay:
		return booking.Refuse(booking.GuestLimit, "you have made %d bookings within a day; try tomorrow, or call the venue", guestPerDay)
	}
	return nil
}

// comesToHoard is hoards for a guest's own change. Staff may allow what they like.
func (s *State) comesToHoard(actor string, amend *Amend, r *booking.Reservation) *booking.Refusal {
	takes := amend.Action == booking.Keep || amend.Action == booking.AskCard || len(amend.Options) > 0
	if !takes || !isGuestOrLink(actor) {
		return nil
	}
	changes := 0
	for event := s.Event(r.LastEvent); event != nil; event = s.Event(event.Previous) {
		if event.Action == booking.Change && event.Before != nil && isGuestOrLink(event.Actor) {
			changes++
		}
	}
	if amend.Action == booking.Change && changes >= guestChanges {
		return booking.Refuse(booking.GuestLimit, "this booking has been changed %d times; ask the venue to change it again", changes)
	}
	return s.hoards(r)
}

func isGuestOrLink(actor string) bool { return access.IsGuest(actor) || access.IsLink(actor) }

func provisional(r *booking.Reservation) bool {
	return r.Status == booking.Reserved || r.Status == booking.Waiting
}

// overlap compares tables with tables and stays with stays: a hotel's guest still dines.
func overlap(a, b *booking.Reservation) bool {
	return !slices.Contains([]booking.Status{a.Status, b.Status}, booking.Waiting) &&
		(a.Stay == nil) == (b.Stay == nil) && a.Start < b.End && b.Start < a.End
}

func (s *State) madeToday(guest string) (count int) {
	for number := range s.made.Newest(guest) {
		r := s.Reservation(number)
		if r.CreatedAt <= s.now()-daySeconds {
			break
		}
		if r.Request.Principal == guest {
			count++
		}
	}
	return count
}
