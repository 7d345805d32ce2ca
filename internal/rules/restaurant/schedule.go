package restaurant

import (
	"slices"
	"sync/atomic"

	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant/hours"
)

// schedule is when a restaurant seats guests. It knows nothing of bookings, so restaurants
// with the same hours and dated rules share one, and it is never out of date.
type schedule struct {
	hours   *hours.Hours
	special []*hours.Hours // for each of the venue's SpecialDays
	shifts  []shift
	// These repeat the restaurant's, since reading that would be a cache miss.
	holidays                          []venue.Day
	specialDays                       []venue.SpecialDays
	blocks                            []venue.Block
	coversPerSlot, lastSeatingMinutes int
	// shiftWork is what it takes to find the shift of one start, in the unit of Workspace.Work.
	shiftWork int
	// days remembers eight weeks of UTC days. Whoever first asks about a day works it out.
	days [8 * 7]atomic.Pointer[scheduleDay]
}

type scheduleDay struct {
	first inventory.Unit
	// blocked means that a block may reach the turn of one of the day's starts.
	blocked  bool
	sittings []sitting
	room     [2]sitting
}

// sitting is a run of starts under the same rules.
type sitting struct {
	Slots
	// leaveBy is the instant by which a party's turn must have ended.
	leaveBy int64
	// covers is how many guests may start in each slot.
	covers int32
	// shift is the number of the run's shift, or -1.
	shift int32
}

type scheduleKey struct {
	zone  rules.Zone
	basis digest
}

func (s *Shared) scheduleOf(zone rules.Zone, stored *venue.Restaurant) (*schedule, *refusal.Refusal) {
	key := scheduleKey{zone, s.digestOf(venue.Restaurant{
		Hours: stored.Hours, Holidays: stored.Holidays, SpecialDays: stored.SpecialDays, Shifts: stored.Shifts,
		CoversPerSlot: stored.CoversPerSlot, LastSeatingMinutes: stored.LastSeatingMinutes, Blocks: stored.Blocks,
	})}
	if known := s.schedules.get(key); known != nil {
		return known, nil
	}
	made, refused := s.newSchedule(stored)
	if refused == nil {
		s.schedules.put(key, made)
	}
	return made, refused
}

func (s *Shared) newSchedule(stored *venue.Restaurant) (*schedule, *refusal.Refusal) {
	usual, refused := s.hoursOf("hours", stored.Hours)
	if refused != nil {
		return nil, refused
	}
	made := &schedule{
		hours: usual, holidays: stored.Holidays, specialDays: stored.SpecialDays, blocks: stored.Blocks,
		coversPerSlot: stored.CoversPerSlot, lastSeatingMinutes: stored.LastSeatingMinutes,
	}
	for _, days := range stored.SpecialDays {
		special, refused := s.hoursOf("special_days.hours", days.Hours)
		if refused != nil {
			return nil, refused
		}
		made.special = append(made.special, special)
	}
	for i := range stored.Shifts {
		parsed, refused := s.hoursOf("shifts.hours", stored.Shifts[i].Hours)
		if refused != nil {
			return nil, refused
		}
		made.shifts = append(made.shifts, shift{&stored.Shifts[i], i, parsed})
		made.shiftWork += 4 + parsed.Work()
	}
	return made, nil
}

func (s *schedule) placeOf(slot inventory.Unit) *atomic.Pointer[scheduleDay] {
	return &s.days[uint32(slot)/SlotsPerDay%uint32(len(s.days))]
}

// dayOf returns the day that holds a slot.
func (r *Rules) dayOf(slot inventory.Unit, w *Workspace) *scheduleDay {
	place := r.schedule.placeOf(slot)
	day := place.Load()
	if day == nil || uint32(slot-day.first) >= SlotsPerDay {
		day = r.newDay(slot-slot%SlotsPerDay, w)
		place.Store(day)
	}
	return day
}

func (r *Rules) newDay(first inventory.Unit, w *Workspace) *scheduleDay {
	all := Slots{first, first + SlotsPerDay}
	from, to := StartOf(all.From), StartOf(all.To)
	reaches := func(b venue.Block) bool { return b.End > from && b.Start < to+maxTurnMinutes*60 }
	day := &scheduleDay{first: first, blocked: slices.ContainsFunc(r.blocks, reaches)}
	day.sittings = day.room[:0]
	w.Work += SlotsPerDay + len(r.blocks)
	for _, o := range r.openingsWithin(all, w) {
		last, leaveBy := r.lastSeating(&o)
		s := sitting{Slots{max(SlotFrom(o.from), all.From), min(SlotOf(last)+1, all.To)}, leaveBy, r.coversIn(o.shift), -1}
		if o.shift != nil {
			s.shift = int32(o.shift.number)
		}
		if s.From < s.To {
			day.sittings = append(day.sittings, s)
		}
	}
	return day
}
