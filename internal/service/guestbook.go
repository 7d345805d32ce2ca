package service

import (
	"cmp"
	"iter"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
)

const maxGuestNotes = 2000

// guestBook is a view of one venue's reservations. Only its notes are stored,
// so it cannot disagree with them.
type guestBook struct {
	state  *fsm.State
	ledger *fsm.Ledger
	// looked counts the reservations read, since apply waits meanwhile.
	looked int
}

func noVenue() *refusal.Refusal {
	return refusal.New(refusal.NotFound, "there is no venue with this ID")
}

func (s *Service) readGuestBook(venueID string, read func(*guestBook) *refusal.Refusal) error {
	refused := noVenue()
	err := s.node.State().View(func(state *fsm.State) {
		if ledger := state.Ledger(venueID); ledger != nil {
			refused = read(&guestBook{state: state, ledger: ledger})
		}
	})
	return cmp.Or(err, refusalOrNil(refused))
}

// Guests lists a venue's guests in order of first booking. Text, if any, is part of a name or number.
func (s *Service) Guests(venueID, text string, paging Paging) (page wire.Page[wire.KnownGuest], err error) {
	wanted := matching(text)
	err = s.readGuestBook(venueID, func(b *guestBook) *refusal.Refusal {
		live, retired := b.ledger.Reservations(paging.After, fsm.DaysFrom(0)), b.state.RetiredAt(b.ledger, paging.After, s.daysWithGuests(), maxLookedAt+1)
		for number := range merged([]iter.Seq[uint64]{live, slices.Values(retired)}) {
			contact := b.state.Contact(number)
			listed := wanted(contact) && b.first(contact.Address(), wanted) == number
			if b.looked++; b.looked > maxLookedAt && number > paging.After+1 || listed && len(page.Items) == paging.Limit {
				page.Next = cursor(number - 1)
				break
			}
			if listed {
				page.Items = append(page.Items, b.entry(contact.Address()))
			}
		}
		return nil
	})
	return page, err
}

// daysWithGuests leaves out the days whose retired reservations have long been anonymous.
func (s *Service) daysWithGuests() fsm.Days {
	const marginDays = 14
	if s.history.KeepGuestsDays == 0 {
		return fsm.DaysFrom(0)
	}
	return fsm.DaysFrom(venue.Day(s.now()/rules.DaySeconds) - venue.Day(s.history.KeepGuestsDays+marginDays))
}

// first returns the earliest of a guest's reservations whose details are wanted, or zero.
func (b *guestBook) first(address string, wanted func(*booking.Contact) bool) uint64 {
	for number := range b.state.ReservationsAt(b.ledger, address, 0) {
		b.looked++
		if contact := b.state.Contact(number); contact.Address() == address && wanted(contact) {
			return number
		}
	}
	return 0
}

func (b *guestBook) entry(address string) wire.KnownGuest {
	_, note := b.state.Note(b.ledger, address)
	entry := wire.KnownGuest{Notes: note.Text, Version: note.Edits + 1}
	for number := range b.state.ReservationsAt(b.ledger, address, 0) {
		b.looked++
		r, contact := b.state.Outline(number), b.state.Contact(number)
		if contact.Address() != address {
			continue // It shares the email, and has a phone of its own.
		}
		entry.ID = cmp.Or(entry.ID, r.ID())
		entry.Guest = wire.Guest{Name: contact.Name, Phone: contact.Phone, Email: cmp.Or(contact.Email, entry.Email)}
		switch {
		case r.Status == booking.Arrived || r.Status == booking.Completed:
			entry.Visits++
			entry.LastVisit = max(entry.LastVisit, rules.FormatDay(r.Day))
		case r.Status == booking.NoShow:
			entry.NoShows++
		case r.CancelReason == booking.ByGuest:
			entry.Cancellations++
		case r.Status.Active():
			entry.Coming++
		}
	}
	return entry
}

// addressOn returns whom the book knows by any one of their reservations. An
// address never stands in a URL, since proxies log those.
func (b *guestBook) addressOn(reservationID string) (string, *refusal.Refusal) {
	if r := b.state.FindOutline(reservationID); r != nil && r.Venue == b.ledger.Venue.Number {
		if address := b.state.Contact(r.Number).Address(); address != "" {
			return address, nil
		}
	}
	return "", refusal.New(refusal.NotFound, "this venue has no reservation with this ID and a phone or email")
}

// Guest returns the entry of the guest who has a reservation.
func (s *Service) Guest(venueID, reservationID string) (entry wire.KnownGuest, err error) {
	err = s.readGuestBook(venueID, func(b *guestBook) *refusal.Refusal {
		address, refused := b.addressOn(reservationID)
		entry = b.entry(address)
		return refused
	})
	return entry, err
}

// NoteGuest replaces a venue's notes on the guest who has a reservation.
func (s *Service) NoteGuest(call *Call, venueID, reservationID string, given *wire.GuestNotes) (wire.KnownGuest, error) {
	if given.Notes == nil {
		return wire.KnownGuest{}, rules.Invalid("notes is required")
	}
	var c rules.Check
	text := c.Paragraphs("notes", *given.Notes, maxGuestNotes)
	if c.Refusal != nil {
		return wire.KnownGuest{}, c.Refusal
	}
	var note *access.Note
	readNote := func() error {
		return s.readGuestBook(venueID, func(b *guestBook) *refusal.Refusal {
			address, refused := b.addressOn(reservationID)
			_, note = b.state.Note(b.ledger, address)
			return refused
		})
	}
	if err := s.caughtUpIfNeeded(call, refusal.NotFound, readNote); err != nil {
		return wire.KnownGuest{}, err
	}
	request := call.request("note guest", venueID+"/"+reservationID, given)
	_, err := s.write(call, request, func(command *fsm.Command) *refusal.Refusal {
		if s.basePlan(command, venueID); readNote() != nil {
			return refusal.New(refusal.Unavailable, "the guest's details changed meanwhile; retry with the same key")
		}
		command.Note = &access.Note{Address: note.Address, Text: text, Edits: note.Edits}
		return cmp.Or(call.matches(note.Edits+1), s.roomOnDisk(request))
	})
	if err != nil {
		return wire.KnownGuest{}, err
	}
	return s.Guest(venueID, reservationID)
}
