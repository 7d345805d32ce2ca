package fsm

import "github.com/maitred/maitred/fsm/inventory"

// wanted is where a booking is about to read.
type wanted struct {
	ledger *Ledger
	unit   inventory.Unit
}

// fetch reads what an entry's bookings are about to need, and changes nothing.
// On a large book apply mostly waits for memory, and in short loops over many
// commands those waits overlap.
func (s *State) fetch(commands []Command) {
	sum := 0
	s.fetching = s.fetching[:0]
	for i := range commands {
		if book := commands[i].Book; book != nil && len(book.Options) > 0 && len(book.Options[0].Claims) > 0 {
			if ledger := s.ledgerOf(&commands[i].Basis); ledger != nil {
				s.fetching = append(s.fetching, wanted{ledger, book.Options[0].Claims[0].From})
			}
		}
	}
	for i := range commands {
		sum += s.keys.Touch(commands[i].Request.Key.Fingerprint())
	}
	for _, w := range s.fetching {
		sum += int(w.ledger.Venue.Version) + w.ledger.Counters.Near(w.unit) + len(w.ledger.waiting)
		if last := len(w.ledger.listing) - 1; last >= 0 {
			sum += int(w.ledger.listing[last])
		}
	}
	for _, w := range s.fetching {
		sum += w.ledger.Counters.Touch(w.unit)
	}
	s.fetched = sum
}
