package service

import (
	"cmp"
	"errors"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/rules"
	"github.com/maitred/maitred/fsm/rules/restaurant"
)

// SoldOut is a refusal of a table, with the nearest open times.
type SoldOut struct {
	*booking.Refusal
	Alternatives []wire.OpenTime
}

func (e *SoldOut) Unwrap() error { return e.Refusal }

func (s *Service) bookTable(call *Call, request booking.Request, asked *wire.Booking, book *fsm.Book) (fsm.Result, error) {
	var c rules.Check
	c.ID("restaurant_id", asked.RestaurantID)
	table := restaurant.Request{Party: c.Number("party", asked.Party, 1, restaurant.MaxParty), Source: book.Source}
	var start rules.Moment
	if book.Source != booking.WalkIn {
		start = c.Moment("start", asked.Start)
	} else if book.Status = booking.Arrived; asked.Start != "" {
		c.Fail("a walk-in has no start: it is seated now")
	}
	if c.Refusal != nil {
		return fsm.Result{}, c.Refusal
	}
	result, err := s.write(call, request, func(command *fsm.Command) (refusal *booking.Refusal) {
		place, now := s.basePlan(command, asked.RestaurantID), s.now()
		if refusal = cmp.Or(usable(place, restaurants), s.roomOnDisk(request)); refusal != nil {
			return refusal
		}
		if table.Start = now; book.Source != booking.WalkIn {
			if table.Start, refusal = start.Instant(place.Restaurant.Zone); refusal != nil {
				return refusal
			}
		}
		command.Book = book
		book.Options, refusal = place.Restaurant.Plan(table, now)
		return refusal
	})
	return result, s.withAlternatives(err, asked.RestaurantID, table)
}

// withAlternatives completes the refusal of a table that is sold out.
func (s *Service) withAlternatives(err error, restaurantID string, table restaurant.Request) error {
	const most, reach = 5, restaurant.SlotsPerDay * 2
	refusal, _ := errors.AsType[*booking.Refusal](err)
	if refusal == nil || refusal.Code != booking.SoldOut {
		return err
	}
	soldOut := &SoldOut{booking.Refuse(booking.SoldOut, "no table for %d is left at that time", table.Party), []wire.OpenTime{}}
	place, err := s.place(restaurants, restaurantID)
	if err != nil {
		return soldOut
	}
	slot := restaurant.SlotOf(table.Start)
	ask := restaurant.Ask{Party: table.Party, Source: table.Source, Now: s.now()}
	times := s.cache.Times(place, ask, restaurant.Slots{From: slot - reach, To: slot + reach + 1})
	distance := func(t restaurant.Time) int64 {
		return max(restaurant.StartOf(t.Slot)-table.Start, table.Start-restaurant.StartOf(t.Slot))
	}
	// Only those around the slot can be among the nearest.
	next, _ := slices.BinarySearchFunc(times, slot, func(t restaurant.Time, slot inventory.Unit) int { return cmp.Compare(t.Slot, slot) })
	times = times[max(next-most, 0):min(next+most+1, len(times))]
	slices.SortStableFunc(times, func(a, b restaurant.Time) int { return cmp.Compare(distance(a), distance(b)) })
	soldOut.Alternatives = openTimes(place, times[:min(most, len(times))])
	return soldOut
}
