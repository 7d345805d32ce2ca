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

// shift is a stretch of a service day's hours, in instants. Where two days'
// hours overlap, the time belongs to the earlier.
type shift struct {
	day      venue.Day
	from, to int64
	// closes is when the doors shut: to, or later if the hours run on unbroken.
	closes int64
}

func (r *Rules) spans(day venue.Day) []hours.Span {
	stored := r.optional
	todays := r.hours
	byLastDay := func(s venue.SpecialDays, day venue.Day) int { return cmp.Compare(s.Last, day) }
	i, _ := slices.BinarySearchFunc(stored.SpecialDays, day, byLastDay)
	if i < len(stored.SpecialDays) && stored.SpecialDays[i].First <= day {
		todays = r.special[i]
	}
	_, holiday := slices.BinarySearch(stored.Holidays, day)
	return todays.On(int32(day), holiday)
}

// shifts appends, in order, at least the shifts that touch the time from one instant to another.
func (r *Rules) shifts(shifts []shift, from, to int64) []shift {
	var end int64
	for day, last := r.Zone.Day(from)-1, r.Zone.Day(to+maxTurnMinutes*60); day <= last; day++ {
		for _, span := range r.spans(day) {
			s := shift{day: day, from: max(r.Zone.At(day, span.From), end), to: r.Zone.At(day, span.To)}
			if s.from < s.to {
				shifts, end = append(shifts, s), s.to
			}
		}
	}
	for i := len(shifts) - 1; i >= 0; i-- {
		shifts[i].closes = shifts[i].to
		if i+1 < len(shifts) && shifts[i+1].from == shifts[i].to {
			shifts[i].closes = shifts[i+1].closes
		}
	}
	return shifts
}

// shiftAt returns the shift that holds an instant.
func (r *Rules) shiftAt(instant int64) (shift, bool) {
	var room [8]shift
	for _, s := range r.shifts(room[:0], instant, instant) {
		if s.from <= instant && instant < s.to {
			return s, true
		}
	}
	return shift{}, false
}

// Today returns the service day that is under way or, between services, the date.
func (r *Rules) Today(now int64) venue.Day {
	if s, open := r.shiftAt(now); open {
		return s.day
	}
	return r.Zone.Day(now)
}

// lastStart returns the latest instant at which a band may start in a shift.
func (r *Rules) lastStart(s shift, b *band) int64 {
	return min(s.to-1, s.closes-cmp.Or(int64(r.optional.LastSeatingMinutes)*60, b.turnSeconds))
}

// Slots is a run of slots, from From up to, not including, To.
type Slots struct{ From, To inventory.Unit }

// Service returns the slots that begin within a service day's hours.
func (r *Rules) Service(day venue.Day) (runs []Slots) {
	midnight := r.Zone.At(day, 0)
	for _, s := range r.shifts(nil, midnight, midnight) {
		if s.day == day {
			runs = append(runs, Slots{SlotFrom(s.from), SlotFrom(s.to)})
		}
	}
	return runs
}

// earliest returns the first instant for which a source may book.
func (r *Rules) earliest(source booking.Source, now int64) int64 {
	if source == booking.Online {
		return now + r.noticeSeconds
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
