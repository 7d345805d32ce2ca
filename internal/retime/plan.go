package retime

import (
	"reflect"
	"slices"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant"
)

// change is one venue's passage from one set of rules to another.
type change struct {
	venue    *venue.Venue
	from, to rules.Zone
	// guesses is set for a venue of format 1, whose reservations may have been sold by other rules than from.
	guesses []rules.Clock
	// witness is the newest reservation that from does not explain, and witnessed the first guess that does.
	// What is older than the witness was sold before the rules changed too, even if it shows no sign of that.
	witness   *booking.Reservation
	witnessed rules.Clock
	// laterSale is the first reservation after the witness that was clearly sold after the rules changed.
	laterSale *booking.Reservation
}

// examine is called for each reservation of a format-1 venue, in order.
func (c *change) examine(r *booking.Reservation) {
	explained := rules.Clock(c.from.Offset).Explains(c.venue, r)
	switch {
	case explained && c.laterSale == nil && c.witnessed != nil && !c.witnessed.Explains(c.venue, r):
		c.laterSale = r
	case explained:
	case r.Stay == nil || c.guessFor(r) != nil: // Any other stay was sold before the hotel changed its times of day.
		c.setWitness(r)
	}
}

func (c *change) guessFor(r *booking.Reservation) rules.Clock {
	if i := slices.IndexFunc(c.guesses, func(guess rules.Clock) bool { return guess.Explains(c.venue, r) }); i >= 0 {
		return c.guesses[i]
	}
	return nil
}

func (c *change) setWitness(r *booking.Reservation) {
	c.witness, c.witnessed, c.laterSale = r, c.guessFor(r), nil
}

// clockOf returns the rules by which a reservation was sold.
func (c *change) clockOf(r *booking.Reservation) rules.Clock {
	if c.witness == nil || r.Number > c.witness.Number {
		return c.from.Offset
	}
	clocks := slices.Concat([]rules.Clock{c.from.Offset}, c.guesses)
	if c.witnessed != nil {
		clocks = slices.Insert(clocks, 0, c.witnessed)
	}
	return rules.ClockOf(c.venue, r, clocks, c.from.Offset)
}

// move returns a reservation at the same wall times, and whether that changes it. What has happened stays as it
// was: a party that has sat down, a deadline that has passed, and a visit that is over.
func (c *change) move(r *booking.Reservation, now int64) (move fsm.Move, changes bool) {
	seated := r.Stay == nil && (r.Source == booking.WalkIn || r.Status == booking.Arrived)
	was := c.clockOf(r)
	terms := r.Terms
	terms.Start, terms.End = c.to.KeepWall(r.Start, was), c.to.KeepWall(r.End, was)
	if r.Stay == nil {
		// A table keeps the length of its turn.
		terms.End = r.End + terms.Start - r.Start
		terms.Claims = shifted(r.Claims, restaurant.SlotOf(terms.Start)-restaurant.SlotOf(r.Start))
	}
	if seated || r.Status == booking.Completed || max(r.End, terms.End) <= now {
		return move, false
	}
	terms.RemindAt = c.to.KeepWall(r.RemindAt, was)
	moveDeadline := func(deadline *int64) {
		if *deadline > now {
			*deadline = c.to.KeepWall(*deadline, was)
		}
	}
	moveDeadline(&terms.FreeCancelUntil)
	if terms.HasCancelSteps() {
		terms.Price = new(*r.Price)
		terms.Price.Cancellation = slices.Clone(r.Price.Cancellation)
		for i := range terms.Price.Cancellation {
			moveDeadline(&terms.Price.Cancellation[i].From)
		}
	}
	if r.CloseAt != 0 {
		terms.CloseAt += terms.End - r.End
	}
	move = fsm.Move{Reservation: r.Number, Version: r.Version, Terms: terms}
	if r.Wait != nil {
		move.Latest = c.to.KeepWall(r.Wait.Latest, was)
	}
	return move, !reflect.DeepEqual(terms, r.Terms) || r.Wait != nil && move.Latest != r.Wait.Latest
}

func shifted(claims []inventory.Claim, slots inventory.Unit) []inventory.Claim {
	claims = slices.Clone(claims)
	for i := range claims {
		claims[i].From += slots
		claims[i].To += slots
	}
	return claims
}

// blocks returns a restaurant's blocks at the same wall times.
func (c *change) blocks(was rules.Clock) []venue.Block {
	if c.venue.Restaurant == nil {
		return nil
	}
	blocks := slices.Clone(c.venue.Restaurant.Blocks)
	for i, block := range blocks {
		start, end := c.to.KeepWall(block.Start, was), c.to.KeepWall(block.End, was)
		if end <= start { // The new rules skip all of it.
			end = start + block.End - block.Start
		}
		blocks[i].Start, blocks[i].End = start, end
	}
	return blocks
}
