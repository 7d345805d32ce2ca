package fsm

import (
	"slices"

	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// What one guest's account may have, across all venues. Replay depends on
// these: change them only behind a new Version.
const (
	guestHolds       = 3 // including places on waitlists
	guestOverlapping = 2
	guestActive      = 30
	guestPerDay      = 20
	guestRooms       = 9 // in one stay
	// guestChanges is for one reservation, whoever made it. Each change sends a message.
	guestChanges = 10
	// guestSteps counts edits of every kind. Each stays in the history, which apply reads.
	guestSteps = 50
	// guestTextsPerCode times --codes-per-day is the number of texts a day for all guests' own bookings.
	guestTextsPerCode = 10
)

// hoards refuses a new or changed reservation that would take its guest past a limit.
// Apply decides this, so that requests which race cannot all pass.
func (s *State) hoards(r *booking.Reservation) *refusal.Refusal {
	guest := r.Request.Principal
	if !access.IsGuest(guest) {
		return nil
	}
	if r.Version == 0 && rooms(r) > guestRooms {
		return tooManyRooms()
	}
	var active, holds, overlapping int
	for number := range s.active.After(guest, 0) {
		other := s.Reservation(number)
		if number == r.Number || other.Request.Principal != guest {
			continue
		}
		active++
		if provisional(other) {
			holds++
		}
		if overlap(r, other) {
			overlapping++
		}
	}
	switch {
	case overlapping >= guestOverlapping:
		return reason.TooManyAtOnce(overlapping)
	case r.Version > 0: // A change adds no reservation, so the other limits do not apply.
		return nil
	case provisional(r) && holds >= guestHolds:
		return reason.TooManyHolds(holds)
	case active >= guestActive:
		return reason.TooManyComing(active)
	case s.madeToday(guest) >= guestPerDay:
		return reason.TooManyInADay(guestPerDay)
	}
	return nil
}

// comesToHoard is hoards for a guest's own change. No limit applies to a change by staff.
func (s *State) comesToHoard(actor string, amend *Amend, old, r *booking.Reservation) *refusal.Refusal {
	if !isGuestOrLink(actor) || amend.Action == booking.CancelByGuest || amend.Action == booking.Confirm {
		return nil
	}
	steps, changes := s.guestsSteps(old)
	switch {
	case amend.Action == booking.Change && len(amend.Options) > 0 && changes >= guestChanges:
		return reason.ChangedTooOften(changes)
	case steps >= guestSteps:
		return reason.EditedTooOften(steps)
	case rooms(r) > max(rooms(old), guestRooms):
		return tooManyRooms()
	case amend.Action == booking.Keep || amend.Action == booking.AskCard || len(amend.Options) > 0:
		return s.hoards(r)
	}
	return nil
}

// guestsSteps counts the edits that guests and links have made to a reservation, and how many changed its terms.
func (s *State) guestsSteps(r *booking.Reservation) (steps, changes int) {
	for event := s.Event(r.LastEvent); event != nil; event = s.Event(event.Previous) {
		if !isGuestOrLink(event.Actor) || event.Action == booking.Create {
			continue
		}
		steps++
		if event.Action == booking.Change && event.Before != nil {
			changes++
		}
	}
	return steps, changes
}

func rooms(r *booking.Reservation) int {
	if r.Stay == nil {
		return 0
	}
	return r.Stay.Quantity
}

func tooManyRooms() *refusal.Refusal {
	return reason.TooManyRoomsForGuest(guestRooms)
}

// spendText reports whether the day's budget allows a text about a reservation, and counts it if so. Anyone
// can have many accounts and give any phone number, so only one budget for all guests bounds the bill.
func (s *State) spendText(r *booking.Reservation) bool {
	if !access.IsGuest(r.Request.Principal) {
		return true
	}
	if today := s.now() / daySeconds; today != s.head.GuestTextsDay {
		s.head.GuestTextsDay, s.head.GuestTexts = today, 0
	}
	if s.head.GuestTexts/guestTextsPerCode >= max(s.head.CodesPerDay, 1) {
		return false
	}
	s.head.GuestTexts++
	return true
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
		r := s.Outline(number)
		if r.CreatedAt <= s.now()-daySeconds {
			break
		}
		if r.Request.Principal == guest {
			count++
		}
	}
	return count
}
