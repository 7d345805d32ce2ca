package rules

import (
	"slices"
	"time"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
)

// Clock gives the offset from UTC at each instant, by some rules. Zone.Offset is one.
type Clock func(instant int64) (offset int64)

// KeepWall returns the instant at which the zone shows the wall time that another clock shows at an instant.
// For a wall time that the zone skips, that is when its clocks go on.
func (z Zone) KeepWall(instant int64, was Clock) int64 {
	if instant == 0 || was(instant) == z.Offset(instant) {
		return instant
	}
	first, _ := z.resolve(instant + was(instant))
	return first
}

// FormerClocks returns guesses at the rules that a zone had before: what each source of the node says,
// and then what the clocks did in earlier years.
func (zs *Zones) FormerClocks(zone Zone) (clocks []Clock) {
	for _, source := range zs.Database().Sources {
		if location := source.Load(zone.history.name); location != nil {
			clocks = append(clocks, func(instant int64) int64 {
				_, offset := time.Unix(instant, 0).In(location).Zone()
				return int64(offset)
			})
		}
	}
	return append(clocks, func(instant int64) int64 { return zone.Offset(sameDayEarlier(instant)) })
}

// sameDayEarlier goes back to the last year in which the date fell on the same weekday, since clocks
// change on days such as the first Sunday of November.
func sameDayEarlier(instant int64) int64 {
	t := time.Unix(instant, 0).UTC()
	for years := 1; ; years++ {
		if earlier := t.AddDate(-years, 0, 0); earlier.Weekday() == t.Weekday() {
			return earlier.Unix()
		}
	}
}

// Explains reports whether a reservation's instants could have been worked out by this clock. A table's reminder
// is at a fixed time of day, and a stay begins and ends at the hotel's times.
func (c Clock) Explains(v *venue.Venue, r *booking.Reservation) bool {
	shows := func(instant int64, day venue.Day, minutes int) bool {
		return instant+c(instant) == wallTime(day, minutes)
	}
	if v.Hotel != nil {
		return shows(r.Start, r.Day, v.Hotel.CheckIn) && shows(r.End, r.Departure(), v.Hotel.CheckOut)
	}
	terms := remindedTerms(r)
	return terms.RemindAt == 0 || shows(terms.RemindAt, terms.Day-1, booking.RemindMinutes)
}

// ClockOf returns the first of some clocks that explains a reservation. Failing that, a table's reminder
// still tells the offset of the day before, and a stay is left to the fallback.
func ClockOf(v *venue.Venue, r *booking.Reservation, clocks []Clock, fallback Clock) Clock {
	if i := slices.IndexFunc(clocks, func(c Clock) bool { return c.Explains(v, r) }); i >= 0 {
		return clocks[i]
	}
	if v.Hotel != nil {
		return fallback
	}
	terms := remindedTerms(r)
	offset := wallTime(terms.Day-1, booking.RemindMinutes) - terms.RemindAt
	return func(int64) int64 { return offset }
}

// remindedTerms returns a table's terms or, since a party that waits has no reminder, those of its first offer.
func remindedTerms(r *booking.Reservation) *booking.Terms {
	if r.Wait != nil && len(r.Wait.Offers) > 0 {
		return &r.Wait.Offers[0].Terms
	}
	return &r.Terms
}

func wallTime(day venue.Day, minutes int) int64 { return int64(day)*DaySeconds + int64(minutes)*60 }
