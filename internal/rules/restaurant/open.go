package restaurant

import (
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
)

// Workspace is memory for working out open times. The zero value is ready.
type Workspace struct {
	// Work counts what has been done in it, in counters read. Its owner may reset it.
	Work int
	// From is the Copier's. No time before it is open, whatever the time of asking.
	From inventory.Unit

	openings, byShift []opening
	// taken and view are those of the current attempt to read.
	taken Taken
	view  view
	// blocked has how many tables of each size are off sale, from a slot on. That slot is zero on a day without blocks.
	blockedFrom inventory.Unit
	blocked     [maxTableSizes]laneRow
	// spare is what is left of each size throughout the turns of some starts.
	spare [maxTableSizes]uint64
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
	// Area is empty if any will do.
	Area string
}

// Times appends the open times within some runs of slots, in order. They are all as one log entry left the counters.
func (r *Rules) Times(times []Time, taken Taken, ask *Ask, w *Workspace, runs ...Slots) []Time {
	band, bands := r.band(ask.Party), r.bandsIn(ask.Area, ask.Source == booking.Online)
	if band < 0 || bands == nil || r.paused && ask.Source == booking.Online {
		return times
	}
	for before := len(times); ; times = times[:before] {
		w.taken, w.view = taken, taken.among.view()
		for _, within := range runs {
			if r.wide {
				times = lanes[uint16]{}.appendTimes(times, r, &bands[band], within, ask, w)
			} else {
				times = lanes[uint8]{}.appendTimes(times, r, &bands[band], within, ask, w)
			}
		}
		if taken.among.current(&w.view) {
			return times
		}
	}
}

// TimesBy is Times for counters of the caller's own.
func (r *Rules) TimesBy(counters *inventory.Counters, within Slots, ask *Ask) []Time {
	copier := Copier{From: within.From - within.From%SlotsPerDay}
	return r.Times(nil, copier.Copy(r, counters, Taken{}), ask, new(Workspace), within)
}

func (l lanes[L]) appendTimes(times []Time, r *Rules, b *band, within Slots, ask *Ask, w *Workspace) []Time {
	within.From = max(within.From, w.From, SlotFrom(r.earliest(ask.Source, ask.Now)))
	within.To = SlotOf(r.beforeHorizon(StartOf(within.To-1), ask.Now)) + 1
	for within.From < within.To {
		day := r.dayOf(within.From, w)
		run := Slots{within.From, min(within.To, day.first+SlotsPerDay)}
		w.blockedFrom = 0
		for i := range day.sittings {
			s := &day.sittings[i]
			turn := b.turnSeconds
			if s.shift >= 0 {
				turn = b.shiftTurns[s.shift]
			}
			starts := Slots{max(s.From, run.From), min(s.To, run.To, SlotOf(s.leaveBy-turn)+1)}
			if starts.From >= starts.To {
				continue
			}
			if day.blocked && w.blockedFrom == 0 {
				l.noteBlocks(r, b, Slots{starts.From, run.To + b.reach}, w)
			}
			times = l.appendOpen(times, r, b, starts, int(SlotFrom(turn)), s.covers, int32(ask.Party), w)
		}
		within.From = run.To
	}
	return times
}

// noteBlocks works out how many of a band's tables are blocked in some slots.
func (l lanes[L]) noteBlocks(r *Rules, b *band, turns Slots, w *Workspace) {
	var room [SlotsPerDay + maxTurnMinutes*60/SlotSeconds]int32
	limits := room[:turns.To-turns.From]
	w.blockedFrom = turns.From
	for _, i := range b.sizes {
		r.limits(inventory.Class(r.sizes[i].class), booking.Online, turns.From, limits)
		for j, limit := range limits {
			l.set(&w.blocked[i], j, int32(r.sizes[i].ahead)-limit)
		}
		w.Work += len(r.blocks) + len(limits)
	}
}

// appendOpen appends those of some starts that have room for a party, whose turn is so many slots.
func (l lanes[L]) appendOpen(times []Time, r *Rules, b *band, starts Slots, turn int, covers, party int32, w *Workspace) []Time {
	for slot := starts.From; slot < starts.To; {
		lefts, seated := l.bookings(r, b, slot, turn, w), uint64(0)
		if covers != inventory.NoLimit {
			seated, _ = r.covers.lanesFrom(&w.view, w.taken, slot)
		}
		for end := min(slot+inventory.Unit(l.count()), starts.To); slot < end; slot++ {
			left := l.first(lefts)
			if covers != inventory.NoLimit {
				left = min(left, (covers-l.first(seated))/party)
			}
			if left > 0 {
				times = append(times, Time{slot, left})
			}
			lefts, seated = l.rest(lefts), l.rest(seated)
		}
	}
	return times
}

// bookings counts, for each of a word of starts from a slot on, how many times in a row a band could book it.
func (l lanes[L]) bookings(r *Rules, b *band, from inventory.Unit, turn int, w *Workspace) (total uint64) {
	w.Work += len(b.sizes)*turn + 4*len(b.seatings)
	for _, i := range b.sizes {
		w.spare[i] = l.less(l.ones()*uint64(r.sizes[i].ahead), l.peak(r.sizes[i].row, &w.blocked[i], from, turn, w))
	}
	for i := range b.seatings {
		parts := b.seatings[i].parts
		times := l.over(w.spare[parts[0].size], parts[0].tables)
		for _, p := range parts[1:] {
			times = l.least(times, l.over(w.spare[p.size], p.tables))
		}
		for _, p := range parts {
			w.spare[p.size] -= times * uint64(p.tables)
		}
		total += times
	}
	return total
}

// peak returns, for each of a word of starts from a slot on, the most tables of a size that are taken or blocked during its turn.
func (l lanes[L]) peak(taken row, blocked *laneRow, from inventory.Unit, turn int, w *Workspace) (peak uint64) {
	for ; turn > 0; from, turn = from+inventory.Unit(l.count()), turn-l.count() {
		word, next := taken.lanesFrom(&w.view, w.taken, from)
		if w.blockedFrom != 0 {
			lane := int(from - w.blockedFrom)
			word, next = l.plus(word, l.at(blocked, lane)), l.plus(next, l.at(blocked, lane+l.count()))
		}
		for range min(turn, l.count()) {
			peak += l.less(word, peak)
			word, next = l.rest(word)|next<<(64-l.bits()), l.rest(next)
		}
	}
	return peak
}
