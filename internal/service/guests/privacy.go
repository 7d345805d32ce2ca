package guests

import (
	"cmp"
	"iter"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/reservations"
)

// person is whose data a caller has asked about, and may.
type person struct {
	address string
	// reservation, if not zero, stands in place of an address.
	reservation uint64
	// venueID is empty for all venues and the account.
	venueID string
}

func personOf(call *service.Call, given *wire.Person) (person, error) {
	if call.Role == access.Guest && *given == (wire.Person{}) {
		return person{address: call.Address}, nil
	}
	var c rules.Check
	var timeZone string
	if given.VenueID == "" {
		c.Note(call.May(service.KeepAllData, ""))
	} else {
		c.Note(call.May(service.KeepGuestData, given.VenueID))
		if entry := call.Registry().Find(given.VenueID); entry != nil {
			timeZone = entry.Venue.TimeZone
		} else {
			c.Note(service.NoVenue())
		}
	}
	if given.ReservationID == "" {
		address := c.Address(given.Address, timeZone)
		return person{address: address, venueID: given.VenueID}, service.AsError(c.Refusal)
	}
	if given.Address != (wire.Address{}) {
		c.Note(reason.ReservationOrAddress())
	}
	found, err := owner(call, given.ReservationID)
	if err := cmp.Or(service.AsError(c.Refusal), err); err != nil {
		return person{}, err
	}
	if given.VenueID != "" && given.VenueID != found.Venue.ID {
		return person{}, service.NoReservation()
	}
	return person{reservation: found.Reservation.Number, venueID: found.Venue.ID}, nil
}

// owner finds a reservation's number and venue, with no need of the bucket while there are details to erase.
func owner(call *service.Call, id string) (found fsm.Result, err error) {
	err = call.View(func(state *fsm.State) {
		if r := state.FindOutline(id); r != nil {
			found = state.Describe(r)
		}
	})
	if err != nil || found.Reservation != nil {
		return found, err
	}
	return call.Find(id)
}

// reservations yields the numbers of those that have the person's address, or that their account made.
func (p person) reservations(state *fsm.State, after uint64) iter.Seq[uint64] {
	if p.reservation != 0 {
		return service.Between(max(after+1, p.reservation), p.reservation)
	}
	if p.venueID != "" {
		return state.ReservationsAt(state.Ledger(p.venueID), p.address, after)
	}
	return reservations.OfGuest(state, p.address, after)
}

// Export returns what is stored about a guest. A venue's notes go only to its own staff.
func Export(call *service.Call, given *wire.Person, paging service.Paging) (export wire.Export, err error) {
	p, err := personOf(call, given)
	if err != nil {
		return export, err
	}
	export.Address = service.AddressDocument(p.address)
	err = call.View(func(state *fsm.State) {
		if account := state.AccountAt(p.address); account != nil && p.venueID == "" {
			export.AccountCreatedAt = service.InUTC(account.CreatedAt)
		}
		for _, note := range state.Notes(p.address) {
			if id := state.LedgerAt(note.Venue).Venue.ID; cmp.Or(p.venueID, id) == id && call.Can(service.SeeAsStaff, id) {
				export.Notes = append(export.Notes, wire.VenueNote{VenueID: id, Notes: note.Text})
			}
		}
	})
	if err != nil {
		return export, err
	}
	theirs := func(state *fsm.State, after uint64) (iter.Seq[uint64], *refusal.Refusal) {
		return p.reservations(state, after), nil
	}
	page, err := reservations.ListAmong(call, &reservations.Filter{}, paging, theirs)
	export.Items, export.Next = reservations.Documents(page.Items), page.Next
	return export, err
}

// erasedAtOnce bounds the work of one command.
const erasedAtOnce = 500

// Erase removes a guest's details, and leaves their reservations as anonymous
// history. It needs no key: a repeat finishes what the first attempt left.
func Erase(call *service.Call, given *wire.Person) error {
	if _, err := call.Prepare(service.Freshness{Strong: true}); err != nil {
		return err
	}
	p, err := personOf(call, given)
	if err != nil {
		return err
	}
	numbers, err := erasable(call, p)
	if err != nil {
		return err
	}
	var steps []fsm.Erasure
	for some := range slices.Chunk(numbers, erasedAtOnce) {
		steps = append(steps, fsm.Erasure{Reservations: some})
	}
	// The account goes last, since a guest needs it to try again.
	for _, step := range append(steps, fsm.Erasure{Address: p.address, To: tallyOf(call, p.address)}) {
		_, err := call.Write(booking.Request{Principal: call.Principal}, func(command *fsm.Command) *refusal.Refusal {
			call.BasePlan(command, p.venueID)
			command.Erasure = &step
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// erasable returns a person's reservations that still have details, unless one is not over.
func erasable(call *service.Call, p person) (numbers []int64, err error) {
	var refused *refusal.Refusal
	for after, more := uint64(0), true; more && err == nil && refused == nil; {
		err = call.View(func(state *fsm.State) {
			some := service.FirstOf(p.reservations(state, after), erasedAtOnce)
			more = len(some) == erasedAtOnce
			for _, after = range some {
				if r := state.Outline(after); r != nil && !r.Erased {
					numbers, refused = append(numbers, int64(after)), cmp.Or(refused, fsm.StillExpected(r))
				}
			}
		})
	}
	return numbers, cmp.Or(err, service.AsError(refused))
}
