package restaurant

import (
	"math"
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
)

// Workspace is memory for working out open times. The zero value is ready.
type Workspace struct {
	shifts []shift
	// starts has each day's starts, and offered each band's on each day.
	starts, offered []slotSet
	// free has, for each class in use, what is left in each slot of a day and a turn more.
	free  [MaxParty + 1][]int32
	taken [SlotsPerDay + maxTurnMinutes*60/SlotSeconds]int32
	// spare is what is left of each class through one turn.
	spare [MaxParty + 1]int32
}

// Reach returns how many slots before a changed counter a start can depend on it.
func (r *Rules) Reach() (slots inventory.Unit) {
	for i := range r.bands {
		slots = max(slots, SlotFrom(r.bands[i].turnSeconds)-1)
	}
	return slots
}

// Touch brings what Refresh reads into the processor's cache. Its result means nothing.
func (r *Rules) Touch() int {
	first, last := r.bands[0].seatings, r.bands[len(r.bands)-1].seatings
	return int(first[0].parts[0].tables+last[0].parts[0].tables) + r.Venue.Restaurant.Tables[0].Count + len(r.Venue.Restaurant.Blocks)
}

// OpenTimes works out what is left on some UTC days, the first of which begins at a slot.
func (r *Rules) OpenTimes(counters *inventory.Counters, first inventory.Unit, days int, w *Workspace) *OpenTimes {
	all := Slots{first, first + inventory.Unit(days)*SlotsPerDay}
	w.shifts = r.shifts(w.shifts[:0], StartOf(all.From), StartOf(all.To))
	w.starts = append(w.starts[:0], make([]slotSet, days)...)
	w.offered = append(w.offered[:0], make([]slotSet, days*len(r.bands))...)
	for _, s := range w.shifts {
		for i := range r.bands {
			from, to := int(SlotFrom(s.from)-first), int(SlotOf(r.lastStart(s, &r.bands[i]))+1-first)
			for day := max(from, 0) / SlotsPerDay; day < days && day*SlotsPerDay < to; day++ {
				w.starts[day].add(from-day*SlotsPerDay, to-day*SlotsPerDay)
				w.offered[i*days+day].add(from-day*SlotsPerDay, to-day*SlotsPerDay)
			}
		}
	}
	rows, most := len(r.bands), r.Venue.Restaurant.CoversPerSlot
	if r.paced {
		rows++
	}
	tables := 0
	for _, size := range r.Venue.Restaurant.Tables {
		tables += size.Count
	}
	open := newOpenTimes(first, w.starts, rows, max(most, tables))
	for i := range r.bands {
		for day, run := range open.runs(all) {
			r.fill(&day, run, i, &w.offered[i*days+int(day.first-first)/SlotsPerDay], counters, w)
		}
	}
	r.Refresh(open, counters, covers, all, w)
	open.shared = true
	return open
}

// Refresh follows a change in one class's counters. It is for one goroutine at a time.
func (r *Rules) Refresh(open *OpenTimes, counters *inventory.Counters, class inventory.Class, changed Slots, w *Workspace) {
	if class == covers && r.paced {
		for day, run := range open.runs(changed) {
			free := r.readFree(counters, covers, run, w)
			for slot, cell := range day.cells(len(r.bands), run) {
				day.set(cell, uint64(max(free[slot-run.From], 0)))
			}
		}
	}
	uses := func(s seating) bool {
		return slices.ContainsFunc(s.parts, func(p part) bool { return p.class == class })
	}
	for i := 0; i < len(r.bands) && class != covers; i++ {
		if b := &r.bands[i]; slices.ContainsFunc(b.seatings, uses) {
			for day, run := range open.runs(Slots{changed.From - SlotFrom(b.turnSeconds) + 1, changed.To}) {
				r.fill(&day, run, i, nil, counters, w)
			}
		}
	}
}

// fill sets a band's cells in a run of one day's slots: those that are offered
// or, if that is nil, those that were.
func (r *Rules) fill(day *openDay, run Slots, band int, offered *slotSet, counters *inventory.Counters, w *Workspace) {
	b := &r.bands[band]
	turn := SlotFrom(b.turnSeconds)
	for _, s := range b.seatings {
		for _, p := range s.parts {
			r.readFree(counters, p.class, Slots{run.From, run.To + turn - 1}, w)
		}
	}
	for slot, cell := range day.cells(band, run) {
		if offered == nil && day.get(cell) != notOffered || offered != nil && offered.has(int(slot-day.first)) {
			day.set(cell, 1+w.bookings(b, Slots{slot - run.From, slot - run.From + turn}))
		}
	}
}

func (r *Rules) readFree(counters *inventory.Counters, class inventory.Class, run Slots, w *Workspace) []int32 {
	if w.free[class] == nil {
		w.free[class] = make([]int32, len(w.taken))
	}
	taken, free := w.taken[:run.To-run.From], w.free[class][:run.To-run.From]
	r.limits(class, booking.Online, run.From, free)
	counters.Read(class, run.From, taken)
	for i := range taken {
		free[i] -= taken[i]
	}
	return free
}

// bookings counts how many times in a row a band could book one turn of w.free.
func (w *Workspace) bookings(b *band, turn Slots) (total uint64) {
	least := func(p part) int32 { return max(slices.Min(w.free[p.class][turn.From:turn.To]), 0) }
	if only := b.seatings[0].parts; len(b.seatings) == 1 && len(only) == 1 && only[0].tables == 1 {
		return uint64(least(only[0]))
	}
	for _, s := range b.seatings {
		for _, p := range s.parts {
			w.spare[p.class] = least(p)
		}
	}
	for _, s := range b.seatings {
		times := int32(math.MaxInt32)
		for _, p := range s.parts {
			times = min(times, w.spare[p.class]/p.tables)
		}
		for _, p := range s.parts {
			w.spare[p.class] -= times * p.tables
		}
		total += uint64(times)
	}
	return total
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

// Pages gives the open times that cover a slot.
type Pages interface {
	Page(slot inventory.Unit) *OpenTimes
}

// LargestParty returns the most that any of the tables, or joins, seats.
func (r *Rules) LargestParty() int { return r.bands[len(r.bands)-1].largestParty }

// Times appends the open times within some slots, in order.
func (r *Rules) Times(times []Time, pages Pages, within Slots, ask Ask) []Time {
	band := r.band(ask.Party)
	if band < 0 || r.paused && ask.Source == booking.Online {
		return times
	}
	within.From = max(within.From, SlotFrom(r.earliest(ask.Source, ask.Now)))
	within.To = SlotOf(r.beforeHorizon(StartOf(within.To-1), ask.Now)) + 1
	for ; within.From < within.To; within.From += SlotsPerDay - within.From%SlotsPerDay {
		day := pages.Page(within.From).day(within.From)
		for slot, cell := range day.cells(band, within) {
			left := int32(day.get(cell)) - 1
			if r.paced {
				left = min(left, int32(day.get(cell-band+len(r.bands)))/int32(ask.Party))
			}
			if left > 0 {
				times = append(times, Time{slot, left})
			}
		}
	}
	return times
}
