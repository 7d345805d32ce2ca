// Package replay runs a hotel's past bookings through the pricing rule, and
// measures how well its prices foretold which nights would fill.
//
// Each price uses only what was known on its day. The bookings were made at
// other prices, so nothing here can say what the rule would have earned.
package replay

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/totals"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
)

const (
	// FullPercent is how many of a room type's rooms must be slept in for a night to count as full.
	FullPercent = 90
	// FewestRooms leaves out room types so small that one booking decides whether a night is full.
	FewestRooms = 5
)

// Result is a replay's outcome. A night is one room type on one date.
type Result struct {
	Stays, Skipped, RoomTypes int
	// Leads has a row for each of several days ahead, and All takes them together.
	Leads []Row
	All   Row
}

// Row compares pricing by booking pace with pricing by occupancy alone, on the same nights.
type Row struct {
	DaysAhead, Nights, Full int
	Pace, Occupancy         Score
}

// Score is how one rule priced the nights that filled, and the others.
type Score struct {
	// Ranked is the chance that a night that filled cost more than one that did not.
	// Ties count half, so 0.5 is no better than chance.
	Ranked float64
	// Full and Other are mean prices, from 0 at price_min to 1 at price_max.
	Full, Other float64
}

// roomType has, for each night, the stays that ever included it.
type roomType struct {
	class  inventory.Class
	nights map[venue.Day][]*booking.Reservation
}

// Run replays the nights from the first arrival to the last. A file does not say
// how many rooms there were, so a type has as many as were ever slept in at once.
func Run(stays []wire.ImportedStay) (Result, error) {
	past, types, err := read(stays)
	if err != nil {
		return Result{}, err
	}
	result := Result{Stays: len(past), Skipped: len(stays) - len(past)}
	var pace totals.Pace
	first, last := past[0].Day, past[0].Day
	for _, r := range past {
		pace.Count(r, 1, 0)
		first, last = min(first, r.Day), max(last, r.Day)
	}
	leads := []venue.Day{180, 90, 60, 30, 14, 7, 1}
	tallies := make([]tally, len(leads)+1)
	var onSale []venue.Room
	for _, t := range types {
		onSale = append(onSale, venue.Room{Number: int(t.class), Active: true, Quantity: int(t.rooms())})
	}
	for _, t := range types {
		rooms := t.rooms()
		if rooms < FewestRooms {
			continue
		}
		result.RoomTypes++
		for night := first; night <= last; night++ {
			full := t.slept(night)*100 >= rooms*FullPercent
			for i, lead := range leads {
				day := night - lead
				d := hotel.Demand{Taken: t.booked(night, day), Rooms: rooms, DaysAhead: lead, Usual: pace.Usual(onSale, day)}
				// Both rules are judged only where the hotel already had a usual pace.
				if d.Usual != nil {
					tallies[i].add(d, full)
					tallies[len(leads)].add(d, full)
				}
			}
		}
	}
	for i, lead := range leads {
		result.Leads = append(result.Leads, tallies[i].row(int(lead)))
	}
	result.All = tallies[len(leads)].row(0)
	if result.All.Full == 0 || result.All.Full == result.All.Nights {
		return result, errors.New("there is too little to compare: a replay needs three months of stays or more, " +
			"with nights that filled and nights that did not")
	}
	return result, nil
}

// read plans each stay as an import would, long after its end.
func read(stays []wire.ImportedStay) (past []*booking.Reservation, types []*roomType, err error) {
	v, byID := &venue.Venue{TimeZone: "UTC", Hotel: &venue.Hotel{}}, map[string]*roomType{}
	planner, refusal := hotel.Compile(v, new(rules.Zones))
	if refusal != nil {
		return nil, nil, refusal
	}
	for i := range stays {
		id := stays[i].RoomID
		if byID[id] == nil {
			if refusal := hotel.AddRoom(v, id, venue.Room{}); refusal != nil {
				return nil, nil, refusal
			}
			byID[id] = &roomType{inventory.Class(v.Hotel.LastRoom), map[venue.Day][]*booking.Reservation{}}
		}
		stay := planner.Import(&stays[i], math.MaxUint32)
		if stay.Refusal != nil || stay.Terms.Stay.Undated {
			continue
		}
		r := &booking.Reservation{
			Status: stay.Status, CreatedAt: stay.CreatedAt, CancelledAt: stay.CancelledAt, Terms: stay.Terms,
		}
		past = append(past, r)
		for night := r.Day; night < r.Departure(); night++ {
			byID[id].nights[night] = append(byID[id].nights[night], r)
		}
	}
	if len(past) == 0 {
		return nil, nil, errors.New("no stay can be replayed: each needs a night and a booked_on")
	}
	return past, slices.SortedFunc(maps.Values(byID), func(a, b *roomType) int { return cmp.Compare(a.class, b.class) }), nil
}

func (t *roomType) count(night venue.Day, counts func(*booking.Reservation) bool) (rooms int32) {
	for _, r := range t.nights[night] {
		if counts(r) {
			rooms += int32(r.Stay.Quantity)
		}
	}
	return rooms
}

func (t *roomType) slept(night venue.Day) int32 {
	return t.count(night, func(r *booking.Reservation) bool { return r.Status == booking.Completed })
}

// booked returns the rooms that were on the books for a night at the end of a day.
func (t *roomType) booked(night, day venue.Day) int32 {
	return t.count(night, func(r *booking.Reservation) bool {
		return r.BookedOn() <= day && (r.Status != booking.Cancelled || r.CancelledOn() > day)
	})
}

func (t *roomType) rooms() (most int32) {
	for night := range t.nights {
		most = max(most, t.slept(night))
	}
	return most
}

// tally counts the nights at each price, under each rule.
type tally struct{ pace, occupancy prices }

const topPrice = 2 * hotel.PriceSteps

type prices struct{ full, other [topPrice + 1]int }

func (t *tally) add(d hotel.Demand, full bool) {
	t.pace.add(d.Steps()+hotel.PriceSteps, full)
	// The rule to compare with goes from price_min when empty to price_max when full, in as many steps.
	t.occupancy.add(int64(min(d.Taken, d.Rooms)*topPrice/d.Rooms), full)
}

func (p *prices) add(price int64, full bool) {
	if full {
		p.full[price]++
	} else {
		p.other[price]++
	}
}

func (t *tally) row(daysAhead int) Row {
	row := Row{DaysAhead: daysAhead, Pace: t.pace.score(), Occupancy: t.occupancy.score()}
	for price := range t.pace.full {
		row.Full += t.pace.full[price]
		row.Nights += t.pace.full[price] + t.pace.other[price]
	}
	return row
}

func (p *prices) score() Score {
	var s Score
	var full, other float64
	for price := range p.full {
		f, o := float64(p.full[price]), float64(p.other[price])
		s.Ranked += f * (other + o/2)
		s.Full, s.Other = s.Full+f*float64(price)/topPrice, s.Other+o*float64(price)/topPrice
		full, other = full+f, other+o
	}
	return Score{s.Ranked / (full * other), s.Full / full, s.Other / other}
}
