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

// contactsPerView is how many reservations the guest book looks at before it lets apply in.
const contactsPerView = 128

// guestBook is a view of one venue's reservations. Only its notes are stored,
// so it cannot disagree with them.
type guestBook struct {
	*service.Call
	venueID string
	// looked counts the reservations read, since a page ends after MaxLookedAt.
	looked int
}

// openGuestBook is for any venue, even a deleted one.
func openGuestBook(call *service.Call, venueID string) (*guestBook, error) {
	if call.Registry().Find(venueID) == nil {
		return nil, service.NoVenue()
	}
	return &guestBook{Call: call, venueID: venueID}, nil
}

// List returns a venue's guests in order of first booking. Text, if any, is part of a name or number.
func List(call *service.Call, venueID, text string, paging service.Paging) (page wire.Page[wire.KnownGuest], err error) {
	b, err := openGuestBook(call, venueID)
	if err != nil {
		return page, err
	}
	err = call.ReadInTurn(venueID, func() (err error) {
		page, err = b.page(reservations.Matching(text), paging)
		return err
	})
	return page, err
}

func (b *guestBook) page(wanted func(*booking.Contact) bool, paging service.Paging) (page wire.Page[wire.KnownGuest], err error) {
	candidates, err := b.candidates(paging.After, wanted)
	if err != nil {
		return page, err
	}
	for i, c := range candidates {
		var first uint64
		if c.address != "" {
			first, err = b.first(c.address, wanted)
		}
		if err != nil {
			return page, err
		}
		b.looked++
		if b.looked > service.MaxLookedAt && i > 0 || first == c.number && len(page.Items) == paging.Limit {
			page.Next = service.Cursor(c.number - 1)
			break
		}
		if first == c.number {
			entry, err := b.entry(c.address)
			if err != nil {
				return page, err
			}
			page.Items = append(page.Items, entry)
		}
	}
	return page, nil
}

// candidate is a reservation, with its guest's address if its details are wanted.
type candidate struct {
	number  uint64
	address string
}

// candidates returns the venue's next reservations, live or retired: one more than a page may look at.
func (b *guestBook) candidates(after uint64, wanted func(*booking.Contact) bool) (found []candidate, err error) {
	const most = service.MaxLookedAt + 1
	var numbers []uint64
	err = b.View(func(state *fsm.State) {
		ledger := state.Ledger(b.venueID)
		retired := state.RetiredAt(ledger, after, daysWithGuests(b.Call), most)
		lists := []iter.Seq[uint64]{ledger.Reservations(after, fsm.DaysFrom(0)), slices.Values(retired)}
		numbers = service.FirstOf(service.Merged(lists), most)
	})
	for some := range slices.Chunk(numbers, contactsPerView) {
		err = cmp.Or(err, b.View(func(state *fsm.State) {
			for _, number := range some {
				c := candidate{number: number}
				if contact := state.Contact(number); wanted(contact) {
					c.address = contact.Address()
				}
				found = append(found, c)
			}
		}))
	}
	return found, err
}

// daysWithGuests leaves out the days whose retired reservations have long been anonymous.
func daysWithGuests(call *service.Call) fsm.Days {
	const marginDays = 14
	if call.History.KeepGuestsDays == 0 {
		return fsm.DaysFrom(0)
	}
	return fsm.DaysFrom(venue.Day(call.Now()/rules.DaySeconds) - venue.Day(call.History.KeepGuestsDays+marginDays))
}

// visit is called, under the lock, with one of a guest's reservations. It returns the work of what it read
// besides, and whether to go on.
type visit func(state *fsm.State, number uint64, contact *booking.Contact) (work int, more bool)

// each visits a guest's reservations at the venue, oldest first. Those that share the email, but have a phone of
// their own, are another guest's.
func (b *guestBook) each(address string, visit visit) error {
	return b.Node.State().WalkNumbers(fsm.MaybeWith(address), func(state *fsm.State, number uint64) (work int, more bool) {
		if !state.Belongs(number, state.Ledger(b.venueID)) {
			return 0, true
		}
		b.looked++
		if contact := state.Contact(number); contact.Address() == address {
			return visit(state, number, contact)
		}
		return 0, true
	})
}

// first returns the earliest of a guest's reservations whose details are wanted, or zero.
func (b *guestBook) first(address string, wanted func(*booking.Contact) bool) (first uint64, err error) {
	err = b.each(address, func(_ *fsm.State, number uint64, contact *booking.Contact) (int, bool) {
		if wanted(contact) {
			first = number
		}
		return 0, first == 0
	})
	return first, err
}

func (b *guestBook) entry(address string) (entry wire.KnownGuest, err error) {
	note, err := b.note(address)
	if err != nil {
		return entry, err
	}
	entry.Notes, entry.Version = note.Text, note.Edits+1
	err = b.each(address, func(state *fsm.State, number uint64, contact *booking.Contact) (int, bool) {
		r := state.Outline(number)
		addToEntry(&entry, r, contact)
		return fsm.Work(r), true
	})
	return entry, err
}

func addToEntry(entry *wire.KnownGuest, r *booking.Reservation, contact *booking.Contact) {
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

func (b *guestBook) note(address string) (note *access.Note, err error) {
	err = b.View(func(state *fsm.State) { _, note = state.Note(state.Ledger(b.venueID), address) })
	return note, err
}

// findGuest opens a guest book, and returns the address on one of its reservations. A guest is named
// by any one of their reservations, so that no address stands in a URL, which proxies log.
func findGuest(call *service.Call, venueID, reservationID string) (b *guestBook, address string, err error) {
	b, err = openGuestBook(call, venueID)
	if err != nil {
		return nil, "", err
	}
	err = call.View(func(state *fsm.State) {
		if r := state.FindOutline(reservationID); r != nil && state.LedgerAt(r.Venue) == state.Ledger(venueID) {
			address = state.Contact(r.Number).Address()
		}
	})
	if err == nil && address == "" {
		err = reason.NoContactForGuestbook()
	}
	return b, address, err
}

// Get returns the entry of the guest who has a reservation.
func Get(call *service.Call, venueID, reservationID string) (entry wire.KnownGuest, err error) {
	err = call.ReadInTurn(venueID, func() (err error) {
		entry, err = entryOf(call, venueID, reservationID)
		return err
	})
	return entry, err
}

func entryOf(call *service.Call, venueID, reservationID string) (wire.KnownGuest, error) {
	b, address, err := findGuest(call, venueID, reservationID)
	if err != nil {
		return wire.KnownGuest{}, err
	}
	return b.entry(address)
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
		b, address, err := findGuest(call, venueID, reservationID)
		if err == nil {
			note, err = b.note(address)
		}
		return err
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
		return call.Matches(note.Edits + 1)
	})
	if err != nil {
		return wire.KnownGuest{}, err
	}
	return entryOf(call, venueID, reservationID)
}
