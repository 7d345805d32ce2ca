package service

import (
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/internal/rules/restaurant"
)

// replanWaits brings a restaurant's waitlist up to date with its rules.
func (call *Call) replanWaits(venueID string) error {
	const batchBytes = 128 << 10
	for {
		command := &fsm.Command{}
		entry, now, size := call.BasePlan(command, venueID), call.Now(), 0
		if refused := Broken(entry); refused != nil {
			return refused
		}
		var waiting []*booking.Reservation
		if err := call.View(func(state *fsm.State) { waiting = state.OutdatedWaits(venueID, 100) }); err != nil || len(waiting) == 0 {
			return err
		}
		for _, r := range waiting {
			// A party that the new rules leave without an offer stays on the list: they may change back.
			rewait := fsm.Rewait{Reservation: r.Number}
			if entry.Listed() {
				_, rewait.Offers, _ = entry.Restaurant.Wait(restaurant.Request{Start: r.Start, Party: r.Party, Source: r.Source}, r.Wait.Latest, now)
			}
			command.Rewaits = append(command.Rewaits, rewait)
			if size += len(codec.Append(nil, &rewait)); size > batchBytes {
				break
			}
		}
		if _, err := call.Node.Propose(command); err != nil {
			return WriteError(err)
		}
	}
}
