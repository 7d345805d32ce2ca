package searchcache

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/rules"
	"github.com/maitred/maitred/fsm/rules/hotel"
	"github.com/maitred/maitred/fsm/rules/restaurant"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/searchcache/names"
)

// Place is one version of a venue, with its rules and what it has left.
type Place struct {
	// days has a restaurant's open times for each UTC day from firstSlot on.
	// Nobody has booked a day that is nil or lies outside.
	days      []atomic.Pointer[restaurant.OpenDay]
	firstSlot inventory.Unit
	// head begins the place's search result.
	head string
	// One of these is set, unless the place is Broken.
	Restaurant *restaurant.Rules
	Hotel      *hotel.Rules
	// counters is a copy of a hotel's.
	counters atomic.Pointer[inventory.Counters]

	Venue *venue.Venue
	// Broken says why this node cannot use the venue's rules, as when it lacks the time zone.
	Broken *booking.Refusal

	point    point
	cell     uint64
	cuisines []string
	ledger   *fsm.Ledger
}

// Open times are kept for this many days ahead whether or not anyone has
// booked. Beyond that an unbooked day is worked out when it is asked for, so
// that a long horizon costs little memory.
const keptDays = 64

func newPlace(ledger *fsm.Ledger, zones *rules.Zones, now time.Time, w *restaurant.Workspace) *Place {
	v := ledger.Venue
	p := &Place{Venue: v, ledger: ledger, point: pointAt(v.Lat, v.Lng), firstSlot: firstSlotOf(now)}
	p.cell = p.point.cell()
	// Stored text is valid UTF-8, so quoting cannot fail.
	head, _ := jsontext.AppendQuote([]byte(`{"id":"`+v.ID+`","name":`), v.Name)
	p.head = string(head)
	if v.Hotel != nil {
		p.head += `,"currency":"` + v.Hotel.Currency + `"`
		p.Hotel, p.Broken = hotel.Compile(v, zones)
		p.counters.Store(ledger.Counters.Clone())
	} else if v.Restaurant == nil {
		p.Broken = rules.Invalid("the venue is of a kind that this node does not know")
	} else if p.Restaurant, p.Broken = restaurant.Compile(v, zones); p.Listed() {
		for _, cuisine := range v.Restaurant.Cuisine {
			p.cuisines = append(p.cuisines, foldCuisine(cuisine))
		}
		p.openDays(w)
	}
	return p
}

// Counters returns what a hotel has taken. The caller only reads it.
func (p *Place) Counters() *inventory.Counters { return p.counters.Load() }

// Listed reports whether searches can find the place.
func (p *Place) Listed() bool { return !p.Venue.Deleted && p.Broken == nil }

// firstSlotOf starts a day early, for readers whose clock is behind.
func firstSlotOf(now time.Time) inventory.Unit {
	return inventory.Unit(now.Unix()/rules.DaySeconds-1) * restaurant.SlotsPerDay
}

func (p *Place) outdated(now time.Time) bool { return p.days != nil && p.firstSlot < firstSlotOf(now) }

func (p *Place) openDays(w *restaurant.Workspace) {
	// Yesterday, today, the zone's offset, a late night, and a day for the sweep to come round.
	const margin = 5
	counters := &p.ledger.Counters
	booked := int(counters.End()-p.firstSlot)/restaurant.SlotsPerDay + 1
	p.days = make([]atomic.Pointer[restaurant.OpenDay], max(p.Venue.HorizonDays+margin, booked))
	var unbooked []*restaurant.OpenDay
	for i := range p.days {
		first := p.firstSlot + inventory.Unit(i)*restaurant.SlotsPerDay
		touched := counters.Touched(first, first+restaurant.SlotsPerDay+p.Restaurant.Reach())
		if !touched && i >= keptDays {
			continue
		}
		day := p.Restaurant.OpenDay(counters, first, w)
		if same := slices.IndexFunc(unbooked, day.Equal); same >= 0 {
			day = unbooked[same]
		} else if !touched {
			unbooked = append(unbooked, day)
		}
		p.days[i].Store(day)
	}
}

// refresh follows a change of counters, and reports whether the place had room for it.
func (p *Place) refresh(from, to inventory.Unit, w *restaurant.Workspace) bool {
	if !p.Listed() {
		return true
	}
	if p.Hotel != nil {
		p.counters.Store(p.ledger.Counters.Clone())
		return true
	}
	first := max(from-p.Restaurant.Reach(), p.firstSlot)
	for first -= first % restaurant.SlotsPerDay; first < to; first += restaurant.SlotsPerDay {
		i := int(first-p.firstSlot) / restaurant.SlotsPerDay
		if i >= len(p.days) {
			return false
		}
		p.days[i].Store(p.Restaurant.OpenDay(&p.ledger.Counters, first, w))
	}
	return true
}

// kept returns the open times of the UTC day that holds a slot, or nil.
func (p *Place) kept(slot inventory.Unit) *restaurant.OpenDay {
	if i := int(slot-p.firstSlot) / restaurant.SlotsPerDay; slot >= p.firstSlot && i < len(p.days) {
		return p.days[i].Load()
	}
	return nil
}

// reader gives a search one place's open days.
type reader struct {
	place     *Place
	workspace restaurant.Workspace
}

func (r *reader) OpenDay(first inventory.Unit) *restaurant.OpenDay {
	p := r.place
	if first < p.firstSlot {
		return &restaurant.OpenDay{}
	}
	if day := p.kept(first); day != nil {
		return day
	}
	return p.Restaurant.OpenDay(&inventory.Counters{}, first, &r.workspace)
}

// foldCuisine lets "Ice cream" match OpenStreetMap's ice_cream.
func foldCuisine(cuisine string) string {
	return strings.ReplaceAll(names.Fold(strings.TrimSpace(cuisine)), "_", " ")
}
