package service

import (
	"cmp"
	"iter"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
)

// person is whose data a caller has asked about, and may.
type person struct {
	address string
	// reservation, if not zero, stands in place of an address.
	reservation uint64
	// venueID is empty for all venues and the account.
	venueID string
}

func (s *Service) person(call *Call, given *wire.Person) (person, error) {
	if call.Role == access.Guest && *given == (wire.Person{}) {
		return person{address: call.address}, nil
	}
	var c rules.Check
	var timeZone string
	if given.VenueID == "" {
		c.Note(call.may(keepAllData, ""))
	} else if c.Note(call.may(keepGuestData, given.VenueID)); s.cache.Place(given.VenueID) == nil {
		c.Note(noVenue())
	} else {
		timeZone = s.cache.Place(given.VenueID).Venue.TimeZone
	}
	if given.ReservationID == "" {
		address := c.Address(given.Address, timeZone)
		return person{address: address, venueID: given.VenueID}, refusalOrNil(c.Refusal)
	}
	if given.Address != (wire.Address{}) {
		c.Fail("give reservation_id or an address, and not both")
	}
	found, err := s.owner(given.ReservationID)
	if err := cmp.Or(refusalOrNil(c.Refusal), err); err != nil {
		return person{}, err
	}
	if given.VenueID != "" && given.VenueID != found.Venue.ID {
		return person{}, noReservation()
	}
	return person{reservation: found.Reservation.Number, venueID: found.Venue.ID}, nil
}

// owner finds a reservation's number and venue, with no need of the bucket while there are details to erase.
func (s *Service) owner(id string) (found fsm.Result, err error) {
	err = s.node.State().View(func(state *fsm.State) {
		if r := state.FindOutline(id); r != nil {
			found = state.Describe(r)
		}
	})
	if err != nil || found.Reservation != nil {
		return found, err
	}
	return s.find(id)
}

// reservations yields the numbers of those that have the person's address, or that their account made.
func (p person) reservations(state *fsm.State, after uint64) iter.Seq[uint64] {
	if p.reservation != 0 {
		return between(max(after+1, p.reservation), p.reservation)
	}
	if p.venueID != "" {
		return state.ReservationsAt(state.Ledger(p.venueID), p.address, after)
	}
	lists := []iter.Seq[uint64]{state.ReservationsOf(p.address, after)}
	if account := state.AccountAt(p.address); account != nil {
		lists = append(lists, state.ReservationsBy(account.Principal(), after))
	}
	return merged(lists)
}

// Export returns what is stored about a guest. A venue's notes go only to its own staff.
func (s *Service) Export(call *Call, given *wire.Person, paging Paging) (export wire.Export, err error) {
	p, err := s.person(call, given)
	if err != nil {
		return export, err
	}
	export.Address = addressDocument(p.address)
	err = s.node.State().View(func(state *fsm.State) {
		if account := state.AccountAt(p.address); account != nil && p.venueID == "" {
			export.AccountCreatedAt = inUTC(account.CreatedAt)
		}
		for _, note := range state.Notes(p.address) {
			if id := state.LedgerAt(note.Venue).Venue.ID; cmp.Or(p.venueID, id) == id && call.can(seeAsStaff, id) {
				export.Notes = append(export.Notes, wire.VenueNote{VenueID: id, Notes: note.Text})
			}
		}
	})
	if err != nil {
		return export, err
	}
	export.Page, err = s.listReservations(&ReservationFilter{}, paging, func(state *fsm.State, after uint64) (iter.Seq[uint64], *refusal.Refusal) {
		return p.reservations(state, after), nil
	})
	return export, err
}

// erasedAtOnce bounds the work of one command.
const erasedAtOnce = 500

// Erase removes a guest's details, and leaves their reservations as anonymous
// history. It needs no key: a repeat finishes what the first attempt left.
func (s *Service) Erase(call *Call, given *wire.Person) error {
	if _, err := s.Prepare(call, Freshness{Strong: true}); err != nil {
		return err
	}
	p, err := s.person(call, given)
	if err != nil {
		return err
	}
	numbers, err := s.erasable(p)
	if err != nil {
		return err
	}
	var steps []fsm.Erasure
	for some := range slices.Chunk(numbers, erasedAtOnce) {
		steps = append(steps, fsm.Erasure{Reservations: some})
	}
	// The account goes last, since a guest needs it to try again.
	for _, step := range append(steps, fsm.Erasure{Address: p.address, To: s.tallyOf(p.address)}) {
		_, err := s.write(call, booking.Request{Principal: call.Principal}, func(command *fsm.Command) *refusal.Refusal {
			s.basePlan(command, p.venueID)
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
func (s *Service) erasable(p person) (numbers []int64, err error) {
	var refused *refusal.Refusal
	for after, more := uint64(0), true; more && err == nil && refused == nil; {
		err = s.node.State().View(func(state *fsm.State) {
			some := firstOf(p.reservations(state, after), erasedAtOnce)
			more = len(some) == erasedAtOnce
			for _, after = range some {
				if r := state.Outline(after); r != nil && !r.Erased {
					numbers, refused = append(numbers, int64(after)), cmp.Or(refused, fsm.StillExpected(r))
				}
			}
		})
	}
	return numbers, cmp.Or(err, refusalOrNil(refused))
}
