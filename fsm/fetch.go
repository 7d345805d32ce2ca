package fsm

import (
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
)

// wanted names the memory that adding one reservation will touch: its key's place in the index, and its counters.
type wanted struct {
	ledger      *Ledger
	unit        inventory.Unit
	fingerprint uint64
}

func (s *State) want(ledger *Ledger, claims []inventory.Claim, key booking.Key) {
	if ledger != nil && len(claims) > 0 {
		s.fetching = append(s.fetching, wanted{ledger, claims[0].From, key.Fingerprint()})
	}
}

func (s *State) fetchFor(commands []Command) {
	for i := range commands {
		s.wantFor(&commands[i])
	}
	s.fetch()
}

func (s *State) wantFor(cmd *Command) {
	if cmd.Book != nil && len(cmd.Book.Options) > 0 {
		s.want(s.ledgerOf(&cmd.Basis), cmd.Book.Options[0].Claims, cmd.Request.Key)
	}
}

// fetch brings what is wanted into the processor's cache, and changes nothing. On a large book, adding a
// reservation is mostly cache misses. In short loops over many reservations those misses overlap.
func (s *State) fetch() {
	sum := 0
	for _, w := range s.fetching {
		sum += s.keys.Touch(w.fingerprint) + s.receiptKeys.Touch(w.fingerprint) + w.ledger.touch()
	}
	for _, w := range s.fetching {
		sum += w.ledger.Venue.Touch() + w.ledger.Counters.Near(w.unit) + int(w.ledger.listing.newest())
	}
	for _, w := range s.fetching {
		sum += w.ledger.Counters.Touch(w.unit)
	}
	s.fetching, s.fetched = s.fetching[:0], sum
}

// touch reads something in each of a ledger's cache lines.
func (l *Ledger) touch() int {
	return len(l.listing) + int(l.lastEvent) + l.roundWork + len(l.links) + len(l.diners.stayOn.groups)
}
