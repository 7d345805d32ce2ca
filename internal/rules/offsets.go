package rules

import (
	"math"
	"time"
)

// offsets lists a zone's periods through the years in use. A booking asks for
// twenty offsets, and package time is quick only for the period in which it was loaded.
type offsets struct {
	location *time.Location
	periods  []period
	// firstIn has the place of the period in which each season begins.
	firstIn [seasons]uint16
}

// period is a stretch of time with one offset.
type period struct {
	until, offset int64
	fixed         *time.Location
}

// A season is 97 days, counted from 1970. They reach past 2105.
const seasonBits, seasons = 23, 512

func offsetsOf(location *time.Location) *offsets {
	o := &offsets{location: location}
	fixed := map[int]*time.Location{}
	for at, season := int64(0), int64(0); season < seasons; {
		t := time.Unix(at, 0).In(location)
		_, offset := t.Zone()
		if _, end := t.ZoneBounds(); end.IsZero() {
			at = math.MaxInt64
		} else {
			at = max(end.Unix(), at+15*60) // On a leap year's last day, the end that it gives has passed.
		}
		if fixed[offset] == nil {
			fixed[offset] = time.FixedZone("", offset)
		}
		if last := len(o.periods) - 1; last < 0 || o.periods[last].offset != int64(offset) {
			o.periods = append(o.periods, period{offset: int64(offset), fixed: fixed[offset]})
		}
		last := len(o.periods) - 1
		for o.periods[last].until = at; season < seasons && season<<seasonBits < at; season++ {
			o.firstIn[season] = uint16(last)
		}
	}
	o.periods[len(o.periods)-1].until = math.MaxInt64
	return o
}

// period takes an instant outside the seasons as in the nearest period.
func (o *offsets) period(instant int64) *period {
	i := o.firstIn[min(max(instant>>seasonBits, 0), seasons-1)]
	for o.periods[i].until <= instant && int(i) < len(o.periods)-1 {
		i++
	}
	return &o.periods[i]
}
