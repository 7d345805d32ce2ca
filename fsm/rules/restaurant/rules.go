// Package restaurant turns requests for tables into claims, and counters into open times.
//
// Both come from the same three sources: the hours, a party's band, and the
// limits. So a time is offered exactly when it would book.
package restaurant

import (
	"cmp"
	"math"
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/rules"
	"github.com/maitred/maitred/fsm/rules/restaurant/hours"
	"github.com/maitred/maitred/fsm/venue"
)

// A slot is a UTC quarter hour.
const (
	SlotSeconds = 15 * 60
	SlotsPerDay = rules.DaySeconds / SlotSeconds
)

// SlotOf returns the slot that holds an instant.
func SlotOf(instant int64) inventory.Unit { return inventory.Unit(instant / SlotSeconds) }

// SlotFrom returns the first slot that begins at or after an instant.
func SlotFrom(instant int64) inventory.Unit { return SlotOf(instant + SlotSeconds - 1) }

// StartOf returns the instant at which a slot begins.
func StartOf(slot inventory.Unit) int64 { return int64(slot) * SlotSeconds }

// The class of a table size is its number of seats. Covers counts the guests
// who start in a slot, even without pacing, so that pacing is right from the
// moment when it is turned on.
const covers inventory.Class = 0

// Rules is one version of a restaurant, ready to use. It never changes.
type Rules struct {
	// What a search reads comes first, to share a cache line.
	Zone rules.Zone
	// usualBands has one more than the band of each small party, which spares a search the bands.
	usualBands    [16]uint8
	noticeSeconds int64
	horizonDays   int
	paused, paced bool

	bands   []band
	Venue   *venue.Venue
	hours   *hours.Hours
	special []*hours.Hours // for each of the venue's SpecialDays
}

// band is a run of party sizes that get the same tables for the same time.
type band struct {
	largestParty int
	turnSeconds  int64
	// seatings is in order of preference.
	seatings []seating
	// classes are the table sizes in the seatings.
	classes []inventory.Class
}

// seating is one way to seat a party: a table, or several joined.
type seating struct {
	seats int
	parts []part
}

type part struct {
	class  inventory.Class
	tables int32
}

// Compile prepares a stored restaurant.
func Compile(v *venue.Venue, zones *rules.Zones) (*Rules, *booking.Refusal) {
	stored := v.Restaurant
	if !withinLimits(v) {
		return nil, rules.Invalid("the restaurant is outside this build's limits")
	}
	zone, refusal := zones.Load(v.TimeZone)
	if refusal != nil {
		return nil, refusal
	}
	r := &Rules{
		Zone: zone, Venue: v, bands: bands(stored), horizonDays: v.HorizonDays,
		noticeSeconds: int64(stored.MinNoticeMinutes) * 60, paused: stored.OnlinePaused, paced: stored.CoversPerSlot > 0,
	}
	for party := range r.usualBands {
		r.usualBands[party] = uint8(r.findBand(party) + 1)
	}
	var err error
	if r.hours, err = hours.Parse(stored.Hours); err != nil {
		return nil, rules.Invalid("hours: %v", err)
	}
	for _, days := range stored.SpecialDays {
		special, err := hours.Parse(days.Hours)
		if err != nil {
			return nil, rules.Invalid("special_days.hours: %v", err)
		}
		r.special = append(r.special, special)
	}
	return r, nil
}

// withinLimits guards what the rules index by. Parse lets nothing else through,
// but a later release may, and applying its venue must not stop this node.
func withinLimits(v *venue.Venue) bool {
	stored := v.Restaurant
	badTurn := func(minutes int) bool { return minutes < 1 || minutes > maxTurnMinutes }
	badSeats := func(seats int) bool { return seats < 1 || seats > MaxParty }
	unknown := func(seats int) bool { return sizeOf(stored.Tables, seats) == nil }
	return v.HorizonDays >= 0 && v.HorizonDays <= rules.MaxHorizonDays && len(stored.Tables) > 0 && !badTurn(stored.TurnMinutes) &&
		!slices.ContainsFunc(stored.Tables, func(t venue.TableSize) bool { return badSeats(t.Seats) }) &&
		!slices.ContainsFunc(stored.Turns, func(t venue.Turn) bool { return badTurn(t.Minutes) }) &&
		!slices.ContainsFunc(stored.Joins, func(j venue.Join) bool { return badSeats(j.Seats) || slices.ContainsFunc(j.Tables, unknown) })
}

func bands(stored *venue.Restaurant) (all []band) {
	var seatings []seating
	for _, size := range stored.Tables {
		seatings = append(seatings, seating{size.Seats, joined([]int{size.Seats})})
	}
	for _, join := range stored.Joins {
		seatings = append(seatings, seating{join.Seats, joined(join.Tables)})
	}
	slices.SortStableFunc(seatings, func(a, b seating) int { return cmp.Compare(a.seats, b.seats) })

	for party := 1; len(seatings) > 0; {
		b := band{largestParty: seatings[0].seats, turnSeconds: int64(stored.TurnMinutes) * 60}
		for _, turn := range stored.Turns {
			if turn.FromParty <= party {
				b.turnSeconds = int64(turn.Minutes) * 60
			} else {
				b.largestParty = min(b.largestParty, turn.FromParty-1)
			}
		}
		b.seatings = smallest(seatings, 1+stored.LargerSizes)
		for _, s := range b.seatings {
			for _, p := range s.parts {
				if !slices.Contains(b.classes, p.class) {
					b.classes = append(b.classes, p.class)
				}
			}
		}
		all, party = append(all, b), b.largestParty+1
		for len(seatings) > 0 && seatings[0].seats < party {
			seatings = seatings[1:]
		}
	}
	return all
}

// smallest returns the seatings of the first few sizes.
func smallest(seatings []seating, sizes int) []seating {
	for i := 1; i < len(seatings); i++ {
		if seatings[i].seats != seatings[i-1].seats {
			if sizes--; sizes == 0 {
				return seatings[:i]
			}
		}
	}
	return seatings
}

func joined(sizes []int) (parts []part) {
	for _, seats := range slices.Sorted(slices.Values(sizes)) {
		if last := len(parts) - 1; last >= 0 && parts[last].class == inventory.Class(seats) {
			parts[last].tables++
		} else {
			parts = append(parts, part{inventory.Class(seats), 1})
		}
	}
	return parts
}

// band returns the number of a party's band, or -1 if nothing seats it.
func (r *Rules) band(party int) int {
	if party < len(r.usualBands) {
		return int(r.usualBands[party]) - 1
	}
	return r.findBand(party)
}

// HorizonDays returns how far ahead the restaurant sells.
func (r *Rules) HorizonDays() int { return r.horizonDays }

func (r *Rules) findBand(party int) int {
	for i := range r.bands {
		if party <= r.bands[i].largestParty {
			return i
		}
	}
	return -1
}

// limits fills in, from a slot on, how high a booking may raise a class's counters.
func (r *Rules) limits(class inventory.Class, source booking.Source, from inventory.Unit, limits []int32) {
	stored := r.Venue.Restaurant
	limit := 0
	if size := sizeOf(stored.Tables, int(class)); size != nil {
		if limit = size.Count; source != booking.WalkIn {
			limit -= size.WalkIn
		}
	} else if class > MaxParty {
		limit = 1 // a named table
	} else if class == covers {
		if limit = stored.CoversPerSlot; !r.paced || source == booking.WalkIn {
			limit = math.MaxInt32
		}
	}
	for i := range limits {
		limits[i] = int32(limit)
	}
	for _, block := range stored.Blocks {
		if block.Seats == int(class) {
			for i := max(SlotOf(block.Start)-from, 0); i < min(SlotFrom(block.End)-from, inventory.Unit(len(limits))); i++ {
				limits[i] -= int32(block.Count)
			}
		}
	}
}

// Dropped returns the classes that these rules have and next does not.
func (r *Rules) Dropped(next *Rules) (classes []inventory.Class) {
	for _, size := range r.Venue.Restaurant.Tables {
		if sizeOf(next.Venue.Restaurant.Tables, size.Seats) == nil {
			classes = append(classes, inventory.Class(size.Seats))
		}
	}
	return classes
}
