package fsm

import (
	"maps"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/store"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// Erasure removes what is known of a guest: everywhere, or at the basis's venue
// alone. A guest with many reservations takes several, and only the last has an Address.
type Erasure struct {
	Reservations []int64
	Address      string
	// To is the address as sign-ins are counted under it.
	To booking.Key
}

func (e *Erasure) Fields(c *codec.Codec) {
	codec.Ints(c, 1, &e.Reservations)
	codec.String(c, 2, &e.Address)
	codec.Hash(c, 3, &e.To)
}

// StillExpected refuses to erase a guest whom a venue is waiting for, or is about to charge.
func StillExpected(r *booking.Reservation) *refusal.Refusal {
	if fee := r.FeeStatus(); !r.Status.Active() && fee != booking.FeeDue && fee != booking.FeeCharging {
		return nil
	}
	return reason.GuestStillExpected(r.ID())
}

func (s *State) erase(actor string, erasure *Erasure, ledger *Ledger) Result {
	for _, number := range erasure.Reservations {
		if number < 1 || uint64(number) > s.head.LastReservation {
			return refuse(reason.ErasureOutOfRange())
		}
		if r := s.Live(uint64(number)); r != nil && StillExpected(r) != nil {
			return Result{Refusal: StillExpected(r)}
		}
	}
	for _, number := range erasure.Reservations {
		if old := s.Live(uint64(number)); old == nil {
			s.eraseRetired(uint64(number))
		} else if !old.Erased {
			s.eraseContact(actor, old)
		}
	}
	for number, note := range maps.Collect(s.Notes(erasure.Address)) { // Deletions come to the same in any order.
		if ledger == nil || note.Venue == ledger.Venue.Number {
			s.deleteNote(number, note)
		}
	}
	if ledger == nil {
		s.eraseAccount(erasure)
	}
	return Result{}
}

func (s *State) eraseContact(actor string, old *booking.Reservation) {
	s.replaceContact(old, &booking.Contact{})
	r := *old
	r.Forget()
	s.save(old, &r, booking.Event{Action: booking.Erase, Actor: actor})
}

func (s *State) eraseAccount(erasure *Erasure) {
	if account := s.AccountAt(erasure.Address); account != nil {
		s.accounts.Remove(account.Address, account.Number)
		s.store.Delete(store.Accounts, account.Number)
	}
	for _, sent := range s.codes[erasure.To] {
		in := s.SignIn(sent.number)
		in.Address = ""
		s.store.Put(store.SignIns, in.Number, in)
	}
}
