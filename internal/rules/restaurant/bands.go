package restaurant

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
)

// layout is which tables each party may have, and for how long.
// All its lists of bands divide the parties alike, so a party's band has the same number in each.
type layout struct {
	// online and all are for a party that takes any area. Only all has the areas that are offline.
	online, all []band
	areas       []area
	someOffline bool
	longestTurn int64
	// sizes are the restaurant's, without their counts and names.
	sizes []venue.TableSize
}

// area is a named part of the restaurant.
type area struct {
	name    string
	offline bool
	bands   []band
}

// band is a run of party sizes that get the same tables for the same time.
type band struct {
	largestParty int
	turnSeconds  int64
	// seatings is in order of preference. It is empty if no table is for these parties.
	seatings []seating
	// sizes are the table sizes in the seatings, by their places in the restaurant's list.
	sizes []uint8
	// reach is how many slots past that of its start the longest turn takes.
	reach inventory.Unit
	// shiftTurns has the turn's seconds in each of the restaurant's shifts.
	shiftTurns []int64
}

// seating is one way to seat a party: a table, or several joined.
type seating struct {
	seats, minParty int
	parts           []part
}

type part struct {
	class  inventory.Class
	tables int32
	// size is the place of the class in the restaurant's list. Only a layout's parts have it.
	size uint8
}

func (s *Shared) layoutOf(stored *venue.Restaurant) *layout {
	basis := venue.Restaurant{
		TurnMinutes: stored.TurnMinutes, Turns: stored.Turns, Joins: stored.Joins, LargerSizes: stored.LargerSizes,
		OfflineAreas: stored.OfflineAreas, Tables: make([]venue.TableSize, 0, len(stored.Tables)),
	}
	for _, t := range stored.Tables {
		basis.Tables = append(basis.Tables, venue.TableSize{Seats: t.Seats, Area: t.Area, MinParty: t.MinParty, Pool: t.Pool})
	}
	for _, shift := range stored.Shifts {
		basis.Shifts = append(basis.Shifts, venue.Shift{TurnMinutes: shift.TurnMinutes, Turns: shift.Turns})
	}
	key := s.digestOf(basis)
	known := s.layouts.get(key)
	if known == nil {
		known = newLayout(new(basis))
		s.layouts.put(key, known)
	}
	return known
}

func newLayout(stored *venue.Restaurant) *layout {
	unseated := turnBands(stored)
	l := &layout{
		online: slices.Clone(unseated), all: slices.Clone(unseated), someOffline: len(stored.OfflineAreas) > 0, sizes: stored.Tables,
	}
	for _, name := range Areas(stored.Tables) {
		a := area{name, slices.Contains(stored.OfflineAreas, name), slices.Clone(unseated)}
		seatings := seatingsIn(stored, name)
		for i := range unseated {
			fitting := smallest(seatings, unseated[i].largestParty, 1+stored.LargerSizes)
			a.bands[i].add(fitting)
			l.all[i].add(fitting)
			if !a.offline {
				l.online[i].add(fitting)
			}
		}
		if name != "" {
			l.areas = append(l.areas, a)
		}
	}
	for i := range unseated {
		l.longestTurn = max(l.longestTurn, unseated[i].longestTurn())
	}
	return l
}

// turnBands returns the bands with their turns, and no seatings yet.
func turnBands(stored *venue.Restaurant) (bands []band) {
	for _, party := range bandEnds(stored) {
		b := band{largestParty: party, turnSeconds: turnOf(party, stored.TurnMinutes, stored.Turns)}
		for _, shift := range stored.Shifts {
			turn := b.turnSeconds
			if shift.TurnMinutes != 0 || len(shift.Turns) > 0 {
				turn = turnOf(party, cmp.Or(shift.TurnMinutes, stored.TurnMinutes), shift.Turns)
			}
			b.shiftTurns = append(b.shiftTurns, turn)
		}
		b.reach = SlotFrom(b.longestTurn()) - 1
		bands = append(bands, b)
	}
	return bands
}

// bandEnds returns, in order, each party size after which the tables or the turn can change.
func bandEnds(stored *venue.Restaurant) (ends []int) {
	for _, size := range stored.Tables {
		ends = append(ends, size.Seats, size.MinParty-1)
	}
	for _, join := range stored.Joins {
		ends = append(ends, join.Seats)
	}
	largest, turns := slices.Max(ends), slices.Clone(stored.Turns)
	for _, shift := range stored.Shifts {
		turns = append(turns, shift.Turns...)
	}
	for _, turn := range turns {
		ends = append(ends, turn.FromParty-1)
	}
	ends = slices.DeleteFunc(ends, func(party int) bool { return party < 1 || party > largest })
	slices.Sort(ends)
	return slices.Compact(ends)
}

// turnOf returns a party's turn in seconds.
func turnOf(party, minutes int, longer []venue.Turn) int64 {
	for _, turn := range longer {
		if turn.FromParty <= party {
			minutes = turn.Minutes
		}
	}
	return int64(minutes) * 60
}

// seatingsIn returns an area's tables and joins, smallest first.
func seatingsIn(stored *venue.Restaurant, area string) (seatings []seating) {
	for _, size := range stored.Tables {
		if size.Area == area {
			seatings = append(seatings, seating{size.Seats, size.MinParty, []part{{class: size.Class(), tables: 1}}})
		}
	}
	for _, join := range stored.Joins {
		if join.Area == area {
			seatings = append(seatings, joinSeating(stored.Tables, join))
		}
	}
	for _, s := range seatings {
		for i, p := range s.parts {
			s.parts[i].size = uint8(slices.IndexFunc(stored.Tables, func(t venue.TableSize) bool { return t.Class() == p.class }))
		}
	}
	slices.SortStableFunc(seatings, func(a, b seating) int { return cmp.Compare(a.seats, b.seats) })
	return seatings
}

// joinSeating gives a join the highest of its tables' smallest parties.
func joinSeating(tables []venue.TableSize, join venue.Join) seating {
	s := seating{seats: join.Seats}
	classes := make([]inventory.Class, len(join.Tables))
	for i, seats := range join.Tables {
		size := sizeOf(tables, join.Area, seats)
		classes[i], s.minParty = size.Class(), max(s.minParty, size.MinParty)
	}
	s.parts = joined(classes)
	return s
}

// smallest returns the seatings of the first few sizes that are for a party.
func smallest(seatings []seating, party, sizes int) (fitting []seating) {
	for _, s := range seatings {
		if party < s.minParty || party > s.seats {
			continue
		}
		if len(fitting) == 0 || s.seats != fitting[len(fitting)-1].seats {
			sizes--
		}
		if sizes < 0 {
			break
		}
		fitting = append(fitting, s)
	}
	return fitting
}

func joined(tables []inventory.Class) (parts []part) {
	for _, class := range slices.Sorted(slices.Values(tables)) {
		if last := len(parts) - 1; last >= 0 && parts[last].class == class {
			parts[last].tables++
		} else {
			parts = append(parts, part{class: class, tables: 1})
		}
	}
	return parts
}

// add gives the band more seatings, after those that it has.
func (b *band) add(seatings []seating) {
	b.seatings = append(b.seatings, seatings...)
	for _, s := range seatings {
		for _, p := range s.parts {
			if !slices.Contains(b.sizes, p.size) {
				b.sizes = append(b.sizes, p.size)
			}
		}
	}
}

// turnIn returns the band's turn in a shift, which may be nil.
func (b *band) turnIn(s *shift) int64 {
	if s == nil {
		return b.turnSeconds
	}
	return b.shiftTurns[s.number]
}

func (b *band) longestTurn() int64 {
	longest := b.turnSeconds
	for _, turn := range b.shiftTurns {
		longest = max(longest, turn)
	}
	return longest
}

// band returns the number of a party's band, or -1 if it is larger than any table or join.
func (r *Rules) band(party int) int {
	if party < len(r.usualBands) {
		return int(r.usualBands[party]) - 1
	}
	return r.findBand(party)
}

func (r *Rules) findBand(party int) int {
	for i := range r.bands {
		if party <= r.bands[i].largestParty {
			return i
		}
	}
	return -1
}

// nearestSeated returns the first band from a number on that has tables, or else the last before it, or nil.
func nearestSeated(bands []band, from int) (nearest *band) {
	for i := range bands {
		if len(bands[i].seatings) == 0 {
			continue
		}
		nearest = &bands[i]
		if i >= from {
			break
		}
	}
	return nearest
}
