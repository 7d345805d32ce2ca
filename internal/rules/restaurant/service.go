package restaurant

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant/hours"
)

// opening is a stretch of a service day's hours, in instants. Where two days'
// hours overlap, the time belongs to the earlier.
type opening struct {
	day      venue.Day
	from, to int64
	// closes is when the doors shut: to, or later if the hours run on unbroken.
	closes int64
	// shiftRun is set by those who need it, for a stretch that lies within one shift.
	shiftRun
}

func (r *Rules) spans(day venue.Day) []hours.Span {
	todays := r.hours
	byLastDay := func(s venue.SpecialDays, day venue.Day) int { return cmp.Compare(s.Last, day) }
	i, _ := slices.BinarySearchFunc(r.specialDays, day, byLastDay)
	if i < len(r.specialDays) && r.specialDays[i].First <= day {
		todays = r.special[i]
	}
	return todays.On(int32(day), r.isHoliday(day))
}

func (r *Rules) isHoliday(day venue.Day) bool {
	_, holiday := slices.BinarySearch(r.holidays, day)
	return holiday
}

// openings appends, in order, at least the openings that touch the time from one instant to another.
func (r *Rules) openings(all []opening, from, to int64) []opening {
	var end int64
	for day, last := r.Zone.Day(from)-1, r.Zone.Day(to+maxTurnMinutes*60); day <= last; day++ {
		for _, span := range r.spans(day) {
			s := opening{day: day, from: max(r.Zone.At(day, span.From), end), to: r.Zone.At(day, span.To)}
			if s.from < s.to {
				all, end = append(all, s), s.to
			}
		}
	}
	for i := len(all) - 1; i >= 0; i-- {
		all[i].closes = all[i].to
		if i+1 < len(all) && all[i+1].from == all[i].to {
			all[i].closes = all[i+1].closes
		}
	}
	return all
}

// openingsWithin returns at least the openings that have starts within some slots, each within one shift.
// They are good until the workspace is next used.
func (r *Rules) openingsWithin(within Slots, w *Workspace) []opening {
	w.openings = r.openings(w.openings[:0], StartOf(within.From), StartOf(within.To))
	if !r.hasShifts {
		return w.openings
	}
	w.Work += int(within.To-within.From) * r.shiftWork
	w.byShift = r.byShift(w.byShift[:0], w.openings, within)
	return w.byShift
}

// openingAt returns the opening that holds an instant.
func (r *Rules) openingAt(instant int64) (opening, bool) {
	var room [8]opening
	for _, s := range r.openings(room[:0], instant, instant) {
		if s.from <= instant && instant < s.to {
			return s, true
		}
	}
	return opening{}, false
}

// lastStart returns the latest instant at which a band may start in an opening.
func (r *Rules) lastStart(o *opening, b *band) int64 {
	last, leaveBy := r.lastSeating(o)
	return min(last, leaveBy-b.turnIn(o.shift))
}

// lastSeating returns the latest instant at which any party may start in an opening, and that by which its turn must
// have ended. A shift's own last seating counts from the shift's end, unless the doors shut before that.
func (r *Rules) lastSeating(o *opening) (last, leaveBy int64) {
	ends, minutes := o.closes, r.lastSeatingMinutes
	if o.shift != nil && o.shift.LastSeatingMinutes != 0 {
		ends, minutes = min(ends, r.Zone.At(o.shiftRun.day, o.endMinutes)), o.shift.LastSeatingMinutes
	}
	if minutes == 0 {
		return o.to - 1, o.closes
	}
	return min(o.to-1, ends-int64(minutes)*60), o.closes + maxTurnMinutes*60
}

// Slots is a run of slots, from From up to, not including, To.
type Slots struct{ From, To inventory.Unit }

// Service returns the slots that begin within a service day's hours.
func (r *Rules) Service(day venue.Day) (runs []Slots) {
	midnight := r.Zone.At(day, 0)
	for _, s := range r.openings(nil, midnight, midnight) {
		if s.day == day {
			runs = append(runs, Slots{SlotFrom(s.from), SlotFrom(s.to)})
		}
	}
	return runs
}

// earliest returns the first instant for which a source may book.
func (r *Rules) earliest(source booking.Source, now int64) int64 {
	if source == booking.Online {
		return now + int64(r.noticeSeconds)
	}
	return now
}

// beforeHorizon returns an instant, or the end of the last service day on sale if that is earlier.
func (r *Rules) beforeHorizon(instant, now int64) int64 {
	if instant < now+int64(r.horizonDays-1)*rules.DaySeconds {
		return instant
	}
	lastDay, minutes := r.Zone.Day(now)+venue.Day(r.horizonDays), 24*60
	if spans := r.spans(lastDay); len(spans) > 0 {
		minutes = max(minutes, spans[len(spans)-1].To)
	}
	return min(instant, r.Zone.At(lastDay, minutes)-1)
}
