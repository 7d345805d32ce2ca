// Package guests has the use cases about people: the guest book, signing in, export and erasure.
package guests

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
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/reservations"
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

func readGuestBook(call *service.Call, venueID string, read func(*guestBook) *refusal.Refusal) error {
	refused := service.NoVenue()
	err := call.View(func(state *fsm.State) {
		if ledger := state.Ledger(venueID); ledger != nil {
			refused = read(&guestBook{state: state, ledger: ledger})
		}
	})
	return cmp.Or(err, service.AsError(refused))
}

// List returns a venue's guests in order of first booking. Text, if any, is part of a name or number.
func List(call *service.Call, venueID, text string, paging service.Paging) (page wire.Page[wire.KnownGuest], err error) {
	wanted := reservations.Matching(text)
	err = readGuestBook(call, venueID, func(b *guestBook) *refusal.Refusal {
		live := b.ledger.Reservations(paging.After, fsm.DaysFrom(0))
		retired := b.state.RetiredAt(b.ledger, paging.After, daysWithGuests(call), service.MaxLookedAt+1)
		for number := range service.Merged([]iter.Seq[uint64]{live, slices.Values(retired)}) {
			contact := b.state.Contact(number)
			listed := wanted(contact) && b.first(contact.Address(), wanted) == number
			b.looked++
			if b.looked > service.MaxLookedAt && number > paging.After+1 || listed && len(page.Items) == paging.Limit {
				page.Next = service.Cursor(number - 1)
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
func daysWithGuests(call *service.Call) fsm.Days {
	const marginDays = 14
	if call.History.KeepGuestsDays == 0 {
		return fsm.DaysFrom(0)
	}
	return fsm.DaysFrom(venue.Day(call.Now()/rules.DaySeconds) - venue.Day(call.History.KeepGuestsDays+marginDays))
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

// addressOn returns the address on a reservation. A guest is named by any one of their
// reservations, so that no address stands in a URL, which proxies log.
func (b *guestBook) addressOn(reservationID string) (string, *refusal.Refusal) {
	if r := b.state.FindOutline(reservationID); r != nil && r.Venue == b.ledger.Venue.Number {
		if address := b.state.Contact(r.Number).Address(); address != "" {
			return address, nil
		}
	}
	return "", reason.NoContactForGuestbook()
}

// Get returns the entry of the guest who has a reservation.
func Get(call *service.Call, venueID, reservationID string) (entry wire.KnownGuest, err error) {
	err = readGuestBook(call, venueID, func(b *guestBook) *refusal.Refusal {
		address, refused := b.addressOn(reservationID)
		entry = b.entry(address)
		return refused
	})
	return entry, err
}

// Note replaces a venue's notes on the guest who has a reservation.
func Note(call *service.Call, venueID, reservationID string, given *wire.GuestNotes) (wire.KnownGuest, error) {
	if given.Notes == nil {
		return wire.KnownGuest{}, reason.Required("notes")
	}
	var c rules.Check
	text := c.Paragraphs("notes", *given.Notes, maxGuestNotes)
	if c.Refusal != nil {
		return wire.KnownGuest{}, c.Refusal
	}
	var note *access.Note
	readNote := func() error {
		return readGuestBook(call, venueID, func(b *guestBook) *refusal.Refusal {
			address, refused := b.addressOn(reservationID)
			_, note = b.state.Note(b.ledger, address)
			return refused
		})
	}
	if err := call.RetryIfBehind(refusal.NotFound, readNote); err != nil {
		return wire.KnownGuest{}, err
	}
	request := call.Request("note guest", venueID+"/"+reservationID, given)
	_, err := call.Write(request, func(command *fsm.Command) *refusal.Refusal {
		call.BasePlan(command, venueID)
		if readNote() != nil {
			return reason.DetailsChangedMeanwhile()
		}
		command.Note = &access.Note{Address: note.Address, Text: text, Edits: note.Edits}
		return cmp.Or(call.Matches(note.Edits+1), call.RoomOnDisk(request))
	})
	if err != nil {
		return wire.KnownGuest{}, err
	}
	return Get(call, venueID, reservationID)
}
