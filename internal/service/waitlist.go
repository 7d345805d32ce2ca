package service

import (
	"cmp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/searchcache"
)

// Wait puts a party on the waitlist: at the door if it is a walk-in, and else
// for a range of times. If a table is free already, it gets its hold at once.
func (s *Service) Wait(call *Call, asked *wire.Booking) (wire.Reservation, error) {
	o := newOrder(call, "wait", "", asked)
	table, start := o.table()
	latest := optionalMoment(&o.Check, "latest", asked.Latest)
	if asked.Hold || asked.Tables != nil || asked.Override {
		o.Fail("hold, tables and override are not for the waitlist")
	}
	wait := &booking.Wait{HoldSeconds: int64(o.Optional("hold_seconds", asked.HoldSeconds, 600, 1, maxTableHoldSeconds))}
	o.book.Status, o.book.Wait = booking.Waiting, wait
	result, err := s.submit(o, restaurants, asked.RestaurantID, func(place *searchcache.Place, now int64) *refusal.Refusal {
		var badStart, badLatest, refused *refusal.Refusal
		table.Start, badStart = instant(start, place.Restaurant.Zone, now)
		if wait.Latest = table.Start; start == nil {
			wait.Latest += restaurant.MaxWaitSeconds
		}
		wait.Latest, badLatest = instant(latest, place.Restaurant.Zone, wait.Latest)
		o.book.Options = make([]booking.Terms, 1)
		o.book.Options[0], wait.Offers, refused = place.Restaurant.Wait(table, wait.Latest, now)
		return cmp.Or(badStart, badLatest, refused)
	})
	doc, err := s.reservationDocument(result, err)
	if err != nil || result.Reservation.Wait == nil || start != nil {
		return doc, err
	}
	err = s.node.State().View(func(state *fsm.State) {
		doc.QuotedMinutes = quotes(state, state.Ledger(asked.RestaurantID), s.now())[result.Reservation.Number]
	})
	return doc, err
}

// quotes works out from the book how many minutes each party at the door will
// wait, if every party before it takes its table and nobody leaves early.
func quotes(state *fsm.State, ledger *fsm.Ledger, now int64) map[uint64]*int {
	minutes, counters := map[uint64]*int{}, ledger.Counters.Clone()
	for number := range ledger.Waiting() {
		if r := state.Reservation(number); r.Source == booking.WalkIn {
			if at, ok := restaurant.Quote(r.Wait, counters); ok {
				minutes[number] = new(int(max(at-now, 0)+59) / 60)
			}
		}
	}
	return minutes
}

// replanWaits brings a restaurant's waitlist up to date with its rules.
func (s *Service) replanWaits(venueID string) error {
	const batchBytes = 128 << 10
	for {
		command := &fsm.Command{}
		place, now, size := s.basePlan(command, venueID), s.now(), 0
		if refused := broken(place); refused != nil {
			return refused
		}
		var waiting []*booking.Reservation
		if err := s.node.State().View(func(state *fsm.State) { waiting = state.OutdatedWaits(venueID, 100) }); err != nil || len(waiting) == 0 {
			return err
		}
		for _, r := range waiting {
			// A party that the new rules leave without an offer stays on the list: they may change back.
			rewait := fsm.Rewait{Reservation: r.Number}
			if place.Listed() {
				_, rewait.Offers, _ = place.Restaurant.Wait(restaurant.Request{Start: r.Start, Party: r.Party, Source: r.Source}, r.Wait.Latest, now)
			}
			command.Rewaits = append(command.Rewaits, rewait)
			if size += len(codec.Append(nil, &rewait)); size > batchBytes {
				break
			}
		}
		if _, err := s.node.Propose(command); err != nil {
			return WriteError(err)
		}
	}
}
