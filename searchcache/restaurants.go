package searchcache

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant"
)

// RestaurantQuery is a search for restaurants. Without a Party, it matches on
// place and text alone.
type RestaurantQuery struct {
	Where
	restaurant.Ask
	At            rules.Moment
	WindowMinutes int
	// OnServiceDay takes the date of At, a wall time, as each restaurant's service day. 00:30 may then be on the next date.
	OnServiceDay bool
}

// window is a query's slots in one zone.
type window struct {
	zone  rules.Zone
	at    rules.Moment
	slots restaurant.Slots
	json  []slotJSON
}

// slotJSON starts with the beginning of a slot's JSON or, in the brief view, all of it.
// It has a fixed size, because copying it then takes a few instructions and no call.
type slotJSON [48]byte

const timeJSONSize = len(`{"start":"2027-01-08T20:00:00-05:00","left":`)

// window works out a zone's slots once for a search: its results mostly share one zone. They do not share
// one Zone, because each venue keeps the release of the rules with which it was created.
func (s *search) window(zone rules.Zone, moment rules.Moment, q *RestaurantQuery) *window {
	for i := range s.windows {
		if s.windows[i].at == moment && s.windows[i].zone.SameOffsets(zone) {
			return &s.windows[i]
		}
	}
	s.windows = slices.Grow(s.windows, 1)[:len(s.windows)+1]
	w := &s.windows[len(s.windows)-1]
	at, margin := moment.Nearest(zone), int64(q.WindowMinutes)*60
	slots := restaurant.Slots{From: restaurant.SlotFrom(at - margin), To: restaurant.SlotOf(at+margin) + 1}
	*w = window{zone, moment, slots, w.json[:0]}
	for slot := w.slots.From; slot < w.slots.To; slot++ {
		w.json = append(w.json, slotJSON{})
		text := w.json[len(w.json)-1][:0]
		if q.View == Brief {
			_ = append(zone.Local(restaurant.StartOf(slot)).AppendFormat(append(text, '"'), "15:04"), `",`...)
		} else {
			_ = append(zone.AppendFormat(append(text, `{"start":"`...), restaurant.StartOf(slot)), `","left":`...)
		}
	}
	return w
}

// appendTimes appends some of the window's times, each with a comma after it.
func (w *window) appendTimes(out []byte, times []restaurant.Time) []byte {
	for _, t := range times {
		out = slices.Grow(out, len(slotJSON{}))
		text := (*slotJSON)(out[len(out):cap(out)])
		*text = w.json[t.Slot-w.slots.From]
		if int(t.Left) < len(timeEnds) {
			*(*[4]byte)(text[timeJSONSize:]) = timeEnds[t.Left]
			out = out[:len(out)+timeJSONSize+len("0},")+oneIf(t.Left >= 10)]
		} else {
			out = append(strconv.AppendInt(out[:len(out)+timeJSONSize], int64(t.Left), 10), '}', ',')
		}
	}
	return out
}

// timeEnds has the rest of a time's JSON, for each usual number of tables left.
var timeEnds = func() (ends [100][4]byte) {
	for left := range ends {
		copy(ends[left][:], strconv.Itoa(left)+"},")
	}
	return ends
}()

// appendClocks is appendTimes for the brief view. Each time, such as `"20:00",`, is copied as one word.
func (w *window) appendClocks(out []byte, times []restaurant.Time) []byte {
	for _, t := range times {
		out = binary.LittleEndian.AppendUint64(out, binary.LittleEndian.Uint64(w.json[t.Slot-w.slots.From][:]))
	}
	return out
}

// tableFilter leaves the open times of a place that passes in times, and their window in current.
type tableFilter struct {
	*search
	query   *RestaurantQuery
	current *window
}

func (s *search) tableFilter(q *RestaurantQuery) *tableFilter {
	s.windows, s.times = s.windows[:0], s.times[:0]
	s.tables = tableFilter{search: s, query: q}
	return &s.tables
}

func (f *tableFilter) dated() bool { return f.query.Party > 0 }

func (f *tableFilter) passes(place *Place) bool {
	f.work += venueWork + len(f.windows)/windowsPerWork
	if f.query.Party == 0 {
		return f.query.Area == "" || place.Restaurant.Offers(f.query.Area)
	}
	at := f.query.At
	if f.query.OnServiceDay {
		at = at.OnDate(place.Restaurant.DateOf)
	}
	f.current = f.window(place.Restaurant.Zone, at, f.query)
	f.times = f.openTimes(f.times[:0], place, &f.query.Ask, f.current.slots)
	return len(f.times) > 0
}

func (f *tableFilter) fetch(found []match) {
	if f.query.Party == 0 || len(found) == 0 {
		return
	}
	sum := 0
	for i := range found {
		sum += found[i].place.touch()
	}
	slot := f.window(found[0].place.Restaurant.Zone, f.query.At, f.query).slots.From
	for i := range found {
		f.fetcher.Want(found[i].place.Restaurant, found[i].place.taken, slot)
	}
	f.fetcher.Fetch()
	f.fetched = sum
}

// openTimes appends a restaurant's open times, if it is listed.
func (s *search) openTimes(times []restaurant.Time, place *Place, ask *restaurant.Ask, runs ...restaurant.Slots) []restaurant.Time {
	for ; place.sellsTables(); place = s.index.at(place.Number) {
		found := place.Restaurant.Times(times, place.taken, ask, &s.workspace, runs...)
		if !place.handedOn.Load() {
			return found
		}
	}
	return times
}

// AppendRestaurants appends the JSON of a wire.RestaurantResults. It copies
// prepared fragments, because reflection would cost more than the search.
func (c *Cache) AppendRestaurants(out []byte, q *RestaurantQuery) ([]byte, error) {
	s := c.begin()
	defer c.end(s)
	f, a := s.tableFilter(q), &s.answer
	out = a.begin(out, &q.Where)
	for m := range s.find(&s.index.restaurants, &q.Where, f) {
		out = append(a.beginResult(out, m), `,"times":[`...)
		if q.View == Brief {
			out = f.current.appendClocks(out, s.times)
		} else {
			out = f.current.appendTimes(out, s.times)
		}
		out = append(out[:len(out)-min(len(s.times), 1)], "]}"...) // Without the last comma.
	}
	return a.end(out), s.refusal()
}

// Times returns a listed restaurant's open times within some runs of slots.
func (c *Cache) Times(place *Place, ask restaurant.Ask, runs ...restaurant.Slots) []restaurant.Time {
	s := c.begin()
	defer c.end(s)
	return s.openTimes(nil, place, &ask, runs...)
}

// TimesAt is Times for the venue with a number. It has none if it is no longer a listed restaurant.
func (c *Cache) TimesAt(number uint32, ask restaurant.Ask, runs ...restaurant.Slots) []restaurant.Time {
	return c.Times(c.index.Load().at(number), ask, runs...)
}
