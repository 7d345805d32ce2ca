package restaurant

import (
	"math"
	"math/bits"
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
)

// OpenDay is what is left at each start of one UTC day. It never changes, and
// does not depend on the time of asking.
type OpenDay struct {
	// starts has a bit for each slot in which the hours let some band start.
	starts slotSet
	// left has, for each of those slots, the bookings that each band can still
	// make and then, with pacing, the covers.
	left []uint16
}

type slotSet [2]uint64

func (s *slotSet) add(slot int)      { s[slot>>6&1] |= 1 << (slot & 63) }
func (s *slotSet) has(slot int) bool { return s[slot>>6&1]>>(slot&63)&1 != 0 }

// below counts the members before a slot.
func (s *slotSet) below(slot int) int {
	if slot < 64 {
		return bits.OnesCount64(s[0] & (1<<slot - 1))
	}
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]&(1<<(slot-64)-1))
}

// Equal reports whether one day can stand for the other.
func (d *OpenDay) Equal(other *OpenDay) bool {
	return d.starts == other.starts && slices.Equal(d.left, other.left)
}

// Touch brings the day into the processor's cache. Its result means nothing.
func (d *OpenDay) Touch() (sum int) {
	const perCacheLine = 32
	for i := 0; i < len(d.left); i += perCacheLine {
		sum += int(d.left[i])
	}
	return sum
}

// LargestParty returns the most that any of the tables, or joins, seats.
func (r *Rules) LargestParty() int { return r.bands[len(r.bands)-1].largestParty }

func (r *Rules) width() int {
	if r.paced {
		return len(r.bands) + 1
	}
	return len(r.bands)
}

// Reach returns how many slots before a changed counter a start can depend on it.
func (r *Rules) Reach() (slots inventory.Unit) {
	for i := range r.bands {
		slots = max(slots, SlotFrom(r.bands[i].turnSeconds)-1)
	}
	return slots
}

// Workspace is memory that OpenDay reuses. The zero value is ready.
type Workspace struct {
	shifts []shift
	// free has, for each class in use, what is left in each slot of the day and a turn more.
	free  [MaxParty + 1][]int32
	taken [SlotsPerDay + maxTurnMinutes*60/SlotSeconds]int32
	// spare is what is left of each class through one turn.
	spare [MaxParty + 1]int32
}

// OpenDay works out the open times of the UTC day that begins at a slot.
func (r *Rules) OpenDay(counters *inventory.Counters, first inventory.Unit, w *Workspace) *OpenDay {
	day := &OpenDay{}
	w.shifts = r.shifts(w.shifts[:0], StartOf(first), StartOf(first+SlotsPerDay))
	startsIn := func(s shift, b *band) (from, to int) {
		return max(int(SlotFrom(s.from)-first), 0), min(int(SlotOf(r.lastStart(s, b))+1-first), SlotsPerDay)
	}
	for _, s := range w.shifts {
		for i := range r.bands {
			for slot, end := startsIn(s, &r.bands[i]); slot < end; slot++ {
				day.starts.add(slot)
			}
		}
	}
	width := r.width()
	if day.left = make([]uint16, day.starts.below(SlotsPerDay)*width); len(day.left) == 0 {
		return day
	}
	for _, size := range r.Venue.Restaurant.Tables {
		r.readFree(counters, inventory.Class(size.Seats), first, w)
	}
	if r.paced {
		r.readFree(counters, covers, first, w)
	}
	for _, s := range w.shifts {
		for i := range r.bands {
			slot, end := startsIn(s, &r.bands[i])
			for at := day.starts.below(min(slot, SlotsPerDay)) * width; slot < end; slot, at = slot+1, at+width {
				day.left[at+i] = w.bookings(&r.bands[i], slot)
				if r.paced {
					day.left[at+width-1] = uint16(max(w.free[covers][slot], 0))
				}
			}
		}
	}
	return day
}

func (r *Rules) readFree(counters *inventory.Counters, class inventory.Class, first inventory.Unit, w *Workspace) {
	if w.free[class] == nil {
		w.free[class] = make([]int32, len(w.taken))
	}
	taken := w.taken[:SlotsPerDay+r.Reach()]
	free := w.free[class][:len(taken)]
	r.limits(class, booking.Online, first, free)
	counters.Read(class, first, taken)
	for i := range taken {
		free[i] -= taken[i]
	}
}

// bookings counts how many times in a row a band could book a slot.
func (w *Workspace) bookings(b *band, slot int) uint16 {
	end := slot + int(SlotFrom(b.turnSeconds))
	for _, s := range b.seatings {
		for _, p := range s.parts {
			w.spare[p.class] = max(slices.Min(w.free[p.class][slot:end]), 0)
		}
	}
	var total int32
	for _, s := range b.seatings {
		times := int32(math.MaxInt32)
		for _, p := range s.parts {
			times = min(times, w.spare[p.class]/p.tables)
		}
		for _, p := range s.parts {
			w.spare[p.class] -= times * p.tables
		}
		total += times
	}
	return uint16(total)
}

// Time is a start that can be booked, and how many more times.
type Time struct {
	Slot inventory.Unit
	Left int32
}

// Ask is whom open times are for, and when the question is put.
type Ask struct {
	Party  int
	Source booking.Source
	Now    int64
}

// OpenDays gives a restaurant's UTC day that begins at a slot.
type OpenDays interface {
	OpenDay(first inventory.Unit) *OpenDay
}

// Times appends the open times within some slots, in order.
func (r *Rules) Times(times []Time, days OpenDays, within Slots, ask Ask) []Time {
	band := r.band(ask.Party)
	if band < 0 || r.paused && ask.Source == booking.Online {
		return times
	}
	slot := max(within.From, SlotFrom(r.earliest(ask.Source, ask.Now)))
	end := SlotOf(r.beforeHorizon(StartOf(within.To-1), ask.Now)) + 1
	for width := r.width(); slot < end; {
		first := slot - slot%SlotsPerDay
		day := days.OpenDay(first)
		at := day.starts.below(int(slot-first)) * width
		for ; slot < min(end, first+SlotsPerDay); slot++ {
			if !day.starts.has(int(slot - first)) {
				continue
			}
			left := int32(day.left[at+band])
			if r.paced {
				left = min(left, int32(day.left[at+width-1])/int32(ask.Party))
			}
			if at += width; left > 0 {
				times = append(times, Time{slot, left})
			}
		}
	}
	return times
}
