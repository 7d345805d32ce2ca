package fsm

import "github.com/maitred/maitred/fsm/store"

// The stored records that have no other name outside the package.
type (
	Head    = head
	Receipt = receipt
	Round   = round
)

// LoseReservation drops a record behind the state's back, as a lost page would.
func (s *State) LoseReservation(number uint64) { s.store.Delete(store.Reservations, number) }
