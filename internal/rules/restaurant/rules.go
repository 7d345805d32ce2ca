// Package restaurant turns requests for tables into claims, and counters into open times.
//
// Both come from the same three sources: the hours, a party's band, and the
// limits. So a time is offered exactly when it would book.
package restaurant

import (
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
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

// covers is the class that counts the guests who start in a slot. It counts even
// without pacing, so that pacing is right from the moment when it is turned on.
const covers inventory.Class = 0

// Rules is one version of a restaurant, ready to use. It never changes.
type Rules struct {
	// A search reads these. On a large book each pointer that it follows is a cache miss,
	// so they are inline, or shared by the restaurants that are alike.
	Zone rules.Zone
	// usualBands has each small party's band, plus one, so that a search need not read the bands.
	usualBands                 [16]uint8
	noticeSeconds, horizonDays int32
	// paced means that the restaurant or one of its shifts has pacing.
	paused, paced, hasShifts, hasAreas bool
	// wide means that its figures need lanes of 16 bits. words is how many its rows take in each watch.
	wide   bool
	words  uint8
	covers row
	bands  []band // for a diner online who takes any area
	*schedule
	sizes    []size
	sizeRoom [4]size

	layout *layout
	Venue  *venue.Venue
	// charges is read for cards, deposits and menus. Most restaurants have none, and then it is noCharges, which is in the cache.
	charges *venue.Restaurant
}

var noCharges venue.Restaurant

// size is how many tables of a class there are, and how many of them can be booked ahead.
type size struct {
	class, count, ahead uint16
	row                 row
}

// Compile prepares a stored restaurant.
func Compile(v *venue.Venue, zones *rules.Zones) (*Rules, *refusal.Refusal) {
	s := idleShared.Get().(*Shared)
	defer idleShared.Put(s)
	return s.Compile(new(Rules), v, zones)
}

// Compile is the function of that name, into memory that the caller provides.
func (s *Shared) Compile(r *Rules, v *venue.Venue, zones *rules.Zones) (*Rules, *refusal.Refusal) {
	stored := v.Restaurant
	if !withinLimits(v) {
		return nil, reason.RestaurantOutsideLimits()
	}
	zone, refused := zones.Of(v)
	if refused != nil {
		return nil, refused
	}
	schedule, refused := s.scheduleOf(zone, stored)
	if refused != nil {
		return nil, refused
	}
	*r = Rules{
		Zone: zone, Venue: v, layout: s.layoutOf(stored), schedule: schedule, charges: &noCharges,
		sizes: r.sizeRoom[:0], horizonDays: int32(v.HorizonDays), noticeSeconds: int32(stored.MinNoticeMinutes) * 60,
		paused: stored.OnlinePaused, paced: mostCovers(stored) > 0, hasShifts: len(stored.Shifts) > 0,
	}
	r.bands, r.hasAreas = r.layout.online, len(r.layout.areas) > 0
	if stored.Card != nil || stored.Deposit != nil || len(stored.Menus) > 0 {
		r.charges = stored
	}
	for _, t := range stored.Tables {
		r.sizes = append(r.sizes, size{class: uint16(t.Class()), count: uint16(t.Count), ahead: uint16(t.Count - t.WalkIn)})
	}
	for party := range r.usualBands {
		r.usualBands[party] = uint8(r.findBand(party) + 1)
	}
	r.layRows()
	return r, nil
}

// withinLimits checks the values that index arrays. Parse lets nothing else through,
// but a later release may, and applying its venue must not stop this node.
func withinLimits(v *venue.Venue) bool {
	stored := v.Restaurant
	badTurn := func(t venue.Turn) bool { return t.Minutes < 1 || t.Minutes > maxTurnMinutes }
	badSeats := func(seats int) bool { return seats < 1 || seats > MaxParty }
	badSize := func(t venue.TableSize) bool {
		return badSeats(t.Seats) || t.WalkIn < 0 || t.Count < t.WalkIn || t.Count > mostInWide ||
			t.Pool < 0 || t.Pool > maxTableSizes || t.MinParty > t.Seats
	}
	badJoin := func(j venue.Join) bool {
		unknown := func(seats int) bool { return sizeOf(stored.Tables, j.Area, seats) == nil }
		return badSeats(j.Seats) || len(j.Tables) == 0 || slices.ContainsFunc(j.Tables, unknown)
	}
	badShift := func(s venue.Shift) bool {
		return s.TurnMinutes < 0 || s.TurnMinutes > maxTurnMinutes || slices.ContainsFunc(s.Turns, badTurn)
	}
	return v.HorizonDays >= 0 && v.HorizonDays <= rules.MaxHorizonDays && len(stored.Tables) > 0 &&
		len(stored.Tables) <= maxTableSizes && max(CountTables(stored.Tables), mostCovers(stored)) <= mostInWide &&
		!badTurn(venue.Turn{Minutes: stored.TurnMinutes}) && !slices.ContainsFunc(stored.Turns, badTurn) &&
		!slices.ContainsFunc(stored.Tables, badSize) && !slices.ContainsFunc(stored.Joins, badJoin) &&
		!slices.ContainsFunc(stored.Shifts, badShift)
}

// limits fills in, from a slot on, how high a booking may raise a class's counters.
func (r *Rules) limits(class inventory.Class, source booking.Source, from inventory.Unit, limits []int32) {
	clear(limits)
	level := int32(0)
	switch i := slices.IndexFunc(r.sizes, func(s size) bool { return inventory.Class(s.class) == class }); {
	case i >= 0:
		level = int32(r.sizes[i].ahead)
		if source == booking.WalkIn {
			level = int32(r.sizes[i].count)
		}
		if len(r.blocks) > 0 {
			size := r.layout.sizes[i]
			size.Count = int(r.sizes[i].count)
			r.markBlocks(&size, from, limits)
		}
	case class == covers && r.paced && source != booking.WalkIn:
		r.pacing(from, limits)
		return
	case class == covers:
		level = inventory.NoLimit
	case !venue.IsTables(class):
		level = 1 // a named table
	}
	for i, change := range limits {
		level += change
		limits[i] = level
	}
}

// markBlocks adds, from a slot on, by how much a size's limit changes where each block begins and ends.
func (r *Rules) markBlocks(size *venue.TableSize, from inventory.Unit, changes []int32) {
	end := inventory.Unit(len(changes))
	for i := range r.blocks {
		block := &r.blocks[i]
		tables := int32(block.Takes(size))
		if tables == 0 {
			continue
		}
		first, past := max(SlotOf(block.Start)-from, 0), SlotFrom(block.End)-from
		if first >= min(past, end) {
			continue
		}
		changes[first] -= tables
		if past < end {
			changes[past] += tables
		}
	}
}

// Dropped returns the classes that these rules have and next does not, unless their tables have gone to another area.
func (r *Rules) Dropped(next *Rules) (classes []inventory.Class) {
	for _, size := range r.Venue.Restaurant.Tables {
		if sizeWith(next.Venue.Restaurant.Tables, size.Class()) == nil && heirs(next.Venue.Divisions, size.Class()) == nil {
			classes = append(classes, size.Class())
		}
	}
	return classes
}
