package fsm

// fetch reads what an entry's bookings are about to need, and changes nothing.
// On a large book apply mostly waits for memory, and in short loops over many
// commands those waits overlap.
func (s *State) fetch(commands []Command) {
	sum := 0
	s.fetching = s.fetching[:0]
	for i := range commands {
		s.fetching = append(s.fetching, s.byID[commands[i].Basis.VenueID])
	}
	for i := range commands {
		sum += s.keys.Touch(commands[i].Request.Key.Fingerprint())
	}
	for _, ledger := range s.fetching {
		if ledger != nil && len(ledger.listing) > 0 {
			sum += int(ledger.Venue.Version) + int(ledger.listing[len(ledger.listing)-1]) + int(ledger.Counters.End())
		}
	}
	for _, ledger := range s.fetching {
		if ledger != nil {
			sum += ledger.Counters.Touch()
		}
	}
	s.fetched = sum
}
