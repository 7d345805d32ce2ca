package fsm

import (
	"iter"
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
)

// maxWaiting bounds a venue's waitlist, and so the work that one freed table causes.
const maxWaiting = 2000

// waiter is what memory holds of a party on the waitlist.
type waiter struct {
	number       uint64
	venueVersion uint64
	// Its offers lie within these units.
	from, to inventory.Unit
}

func (l *Ledger) trackWait(r *booking.Reservation) {
	i := slices.IndexFunc(l.waiting, func(w waiter) bool { return w.number == r.Number })
	if r.Status != booking.Waiting {
		l.waiting = slices.Delete(l.waiting, i, i+1)
		return
	}
	w := waiter{number: r.Number, venueVersion: r.Wait.VenueVersion, from: inventory.Forever}
	for _, offer := range r.Wait.Offers {
		from, to := inventory.Span(offer.Terms.Claims)
		w.from, w.to = min(w.from, from), max(w.to, to)
	}
	if i < 0 {
		l.waiting = append(l.waiting, w)
	} else {
		l.waiting[i] = w
	}
}

// Waiting yields the numbers of the reservations on the waitlist, first come first.
func (l *Ledger) Waiting() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for _, w := range l.waiting {
			if !yield(w.number) {
				return
			}
		}
	}
}

// waitsOutdated reports whether the venue has changed since some offers were
// planned. Until they are planned again it sells nothing, so nobody jumps the queue.
func (l *Ledger) waitsOutdated() bool {
	// Waits are planned again in order, and nobody joins meanwhile.
	return len(l.waiting) > 0 && l.waiting[len(l.waiting)-1].venueVersion != l.Venue.Version
}

// OutdatedWaits returns the first few of a venue's waiting parties whose offers must be planned again.
func (s *State) OutdatedWaits(venueID string, most int) (outdated []*booking.Reservation) {
	ledger := s.byID[venueID]
	for _, w := range ledger.waiting {
		if w.venueVersion != ledger.Venue.Version && len(outdated) < most {
			outdated = append(outdated, s.Reservation(w.number))
		}
	}
	return outdated
}

// serveWaitlist gives a hold to each waiting party, in order, that now fits.
// Only those with an offer in the units can have begun to.
func (s *State) serveWaitlist(ledger *Ledger, from, to inventory.Unit) {
	for _, w := range slices.Clone(ledger.waiting) {
		if w.venueVersion != ledger.Venue.Version {
			return
		}
		if w.from < to && from < w.to {
			s.offer(ledger, s.Reservation(w.number))
		}
	}
}

func (s *State) offer(ledger *Ledger, old *booking.Reservation) {
	for _, offer := range old.Wait.Offers {
		if s.now() < offer.From || s.now() >= offer.Until {
			continue
		}
		if _, fits := ledger.Counters.Fits(nil, offer.Terms.Claims); fits {
			r := *old
			r.Terms, r.ExpiresAt = offer.Terms, s.after(old.Wait.HoldSeconds)
			r.Do(booking.MakeOffer, s.now())
			s.save(old, &r, booking.Event{Action: booking.MakeOffer, Before: &old.Terms})
			return
		}
	}
}

// review drops a party's offers that have run out. At the door, the next one begins just then.
func (s *State) review(old *booking.Reservation) {
	wait, over := old.Wait.At(s.now())
	if over {
		s.carryOn(old, booking.Expire)
		return
	}
	s.setWait(old, wait)
	if old.Source == booking.WalkIn && len(wait.Offers) > 0 {
		from, to := inventory.Span(wait.Offers[0].Terms.Claims)
		s.serveWaitlist(s.LedgerAt(old.Venue), from, to)
	}
}

func (s *State) setWait(old *booking.Reservation, wait *booking.Wait) {
	r := *old
	r.Wait = wait
	s.rewrite(old, &r)
}

// rewait takes the new offers of the first parties whose offers are outdated.
func (s *State) rewait(ledger *Ledger, rewaits []Rewait) Result {
	for _, planned := range rewaits {
		i := slices.IndexFunc(ledger.waiting, func(w waiter) bool { return w.venueVersion != ledger.Venue.Version })
		if i < 0 || ledger.waiting[i].number != planned.Reservation || malformedOffers(planned.Offers) {
			continue
		}
		old := s.Reservation(planned.Reservation)
		wait := *old.Wait
		wait.Offers, wait.VenueVersion = planned.Offers, ledger.Venue.Version
		s.setWait(old, &wait)
	}
	s.serveWaitlist(ledger, 0, inventory.Forever)
	return Result{}
}

func malformedOffers(offers []booking.Offer) bool {
	return slices.ContainsFunc(offers, func(o booking.Offer) bool { return malformed(o.Terms) })
}
