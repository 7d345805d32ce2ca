package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
)

// A restaurant's classes are tables for two and for four, and its units the quarter hours of one evening.
const (
	slot      = 15 * time.Minute
	turnSlots = 4
	starts    = units - turnSlots + 1
)

func seatsOf(class int8) int { return 2 + 2*int(class) }

// newRestaurant has so few tables that about half of all bookings are refused.
func newRestaurant(id string) wire.Restaurant {
	return wire.Restaurant{
		ID: id, Name: "The Last Table", Lat: new(0.0), Lng: new(0.0),
		TimeZone: "UTC", Hours: "Mo-Su 17:00-21:00", TurnMinutes: new(turnSlots * 15),
		Tables: []wire.TableSize{{Seats: seatsOf(0), Count: 1}, {Seats: seatsOf(1), Count: 3}},
	}
}

func openRestaurant(ctx context.Context, admin *client.Client, id string) (*venue, error) {
	document := newRestaurant(id)
	v := &venue{
		id:     id,
		filter: client.ReservationFilter{RestaurantID: id},
		origin: time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 7).Add(17 * time.Hour),
		writes: []operation{
			{"book a table", 10, drawTable},
			{"cancel", 5, drawCancel},
			{"repeat a key", 2, drawRepeat},
		},
		reads: []operation{
			{"look up", 2, drawLookUp},
			{"read the plan", 3, drawPlan},
			{"read open times", 2, drawOpenTimes(false)},
			{"read open times, stale", 3, drawOpenTimes(true)},
		},
	}
	for class, size := range document.Tables {
		v.limits[class] = int8(size.Count)
	}
	_, err := admin.CreateRestaurant(ctx, document)
	return v, err
}

func (v *venue) date() string { return v.origin.Format(time.DateOnly) }

func (v *venue) startOf(c claim) string {
	return v.origin.Add(time.Duration(c.from) * slot).Format(time.RFC3339)
}

// slotOf is false for a time outside the evening.
func (v *venue) slotOf(instant string) (int8, bool) {
	at, err := time.Parse(time.RFC3339, instant)
	unit := at.Sub(v.origin) / slot
	return int8(unit), err == nil && unit >= 0 && unit < units
}

func turn(class, from int8) claim { return claim{class, from, from + turnSlots, 1} }

func anyTurn(rng *rand.Rand) claim { return turn(int8(rng.IntN(classes)), int8(rng.IntN(starts))) }

func drawTable(v *venue, rng *rand.Rand) *request {
	c := anyTurn(rng)
	body := wire.Booking{RestaurantID: v.id, Start: v.startOf(c), Party: seatsOf(c.class)}
	return v.newBooking(rng, fmt.Sprintf("book for %d at slot %d", body.Party, c.from), body, entry{wire.StatusBooked, c})
}

// strayNumber stands for a number at a place where the model has none, and matches nothing.
const strayNumber = -99

func drawPlan(v *venue, _ *rand.Rand) *request {
	return &request{
		description: "plan",
		send: func(ctx context.Context, c *client.Client, options ...client.Option) (a answer, err error) {
			plan, err := c.Plan(ctx, v.id, v.date(), options...)
			for class, row := range plan.Tables {
				for _, s := range row.Slots {
					v.put(&a, int8(class), s.Start, s.Taken)
				}
			}
			return a, err
		},
		rule: func(b book, a answer) (book, bool) { return b, a.refusal == "" && a.numbers == b.taken },
	}
}

func (v *venue) put(a *answer, class int8, start string, number int) {
	if unit, ok := v.slotOf(start); ok && class < classes {
		a.numbers[class][unit] = int8(number)
	} else {
		a.numbers[classes-1][units-1] = strayNumber
	}
}

func drawOpenTimes(stale bool) func(*venue, *rand.Rand) *request {
	consistency, word := client.Strong(), "strong"
	if stale {
		consistency, word = client.Stale(), "stale"
	}
	return func(v *venue, rng *rand.Rand) *request {
		class := int8(rng.IntN(classes))
		return &request{
			description: fmt.Sprintf("%s open times for %d", word, seatsOf(class)),
			stale:       stale,
			send: func(ctx context.Context, c *client.Client, options ...client.Option) (a answer, err error) {
				times, err := c.Availability(ctx, v.id, v.date(), seatsOf(class), append(options, consistency)...)
				for _, open := range times {
					v.put(&a, class, open.Start, open.Left)
				}
				return a, err
			},
			rule: func(b book, a answer) (book, bool) {
				var left [classes][units]int8
				for from := range int8(starts) {
					left[class][from] = b.left(turn(class, from))
				}
				return b, a.refusal == "" && a.numbers == left
			},
		}
	}
}
