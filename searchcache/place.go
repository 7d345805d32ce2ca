package searchcache

import (
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/internal/registry"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/searchcache/names"
)

// Place is a venue's entry in the registry, and what searches need beside it.
type Place struct {
	registry.Entry
	// head begins the place's search result.
	head []byte
	// A restaurant's open times begin at firstSlot with the page near, and go on in later.
	firstSlot inventory.Unit
	// Memory for head and Restaurant. A search waits for memory once for each pointer that it follows.
	headRoom [64]byte
	near     restaurant.OpenTimes
	rules    restaurant.Rules
	// Nobody has booked a day whose page is nil, or that lies past the last.
	later []atomic.Pointer[restaurant.OpenTimes]

	point    point
	cell     uint64
	cuisines []string
	ledger   *fsm.Ledger
}

// A page covers the usual horizon. The first few are kept whether or not anyone
// has booked. Beyond them an unbooked day is worked out when it is asked for,
// so that a long horizon costs little memory.
const (
	// Yesterday, today, the zone's offset, and a late night or the wait for the sweep.
	marginDays = 4
	pageDays   = 30 + marginDays
	pageSlots  = pageDays * restaurant.SlotsPerDay
	keptPages  = 3
)

func newPlace(ledger *fsm.Ledger, zones *rules.Zones, now time.Time, w *restaurant.Workspace) *Place {
	v := ledger.Venue
	p := &Place{ledger: ledger, point: pointAt(v.Lat, v.Lng), firstSlot: firstSlotOf(now)}
	p.Venue, p.Number, p.Version = v, v.Number, v.Version
	p.cell = p.point.cell()
	// Stored text is valid UTF-8, so quoting cannot fail.
	p.head, _ = jsontext.AppendQuote(append(p.headRoom[:0], headStart+v.ID+`","name":`...), v.Name)
	p.ID = p.head[len(headStart):][:len(v.ID)]
	if v.Hotel != nil {
		p.head = append(p.head, `,"currency":"`+v.Hotel.Currency+`"`...)
		if p.Hotel, p.Broken = hotel.Compile(v, zones); p.Broken == nil {
			p.Hotel.Usual.Store(ledger.UsualPace(periodOf(now)))
		}
		p.SetCounters(ledger.Counters.Clone())
	} else if v.Restaurant == nil {
		p.Broken = rules.Invalid("the venue is of a kind that this node does not know")
	} else if p.Restaurant, p.Broken = w.Compile(&p.rules, v, zones); p.Broken == nil && !v.Deleted {
		for _, cuisine := range v.Restaurant.Cuisine {
			p.cuisines = append(p.cuisines, foldCuisine(cuisine))
		}
		p.openPages(w)
	}
	p.Seal()
	return p
}

const headStart = `{"id":"`

// touch brings what a search or a booking reads of a restaurant into the processor's cache.
func (p *Place) touch() int { return len(p.head) + int(p.headRoom[0]) + p.rules.Touch() }

// firstSlotOf starts a day early, for readers whose clock is behind.
func firstSlotOf(now time.Time) inventory.Unit {
	return inventory.Unit(now.Unix()/rules.DaySeconds-1) * restaurant.SlotsPerDay
}

func (p *Place) outdated(now time.Time) bool {
	return p.Restaurant != nil && p.Listed() && p.firstSlot < firstSlotOf(now)
}

func (p *Place) openPages(w *restaurant.Workspace) {
	counters := &p.ledger.Counters
	slots := max((p.Venue.HorizonDays+marginDays)*restaurant.SlotsPerDay, int(counters.End()-p.firstSlot))
	p.Restaurant.OpenTimes(&p.near, counters, p.firstSlot, pageDays, w)
	p.later = make([]atomic.Pointer[restaurant.OpenTimes], (slots-1)/pageSlots)
	for i := 1; i <= len(p.later); i++ {
		if first := p.pageStart(i); i < keptPages || counters.Touched(first, first+pageSlots+p.Restaurant.Reach()) {
			p.openPage(i, w)
		}
	}
}

// page returns nil for one that is not kept.
func (p *Place) page(i int) *restaurant.OpenTimes {
	if i == 0 {
		return &p.near
	} else if i <= len(p.later) {
		return p.later[i-1].Load()
	}
	return nil
}

func (p *Place) pageStart(i int) inventory.Unit { return p.firstSlot + inventory.Unit(i)*pageSlots }

func (p *Place) openPage(i int, w *restaurant.Workspace) {
	p.later[i-1].Store(p.Restaurant.OpenTimes(new(restaurant.OpenTimes), &p.ledger.Counters, p.pageStart(i), pageDays, w))
}

// refresh follows a change of counters, and reports whether the place had room for it.
func (p *Place) refresh(change *fsm.Change, w *restaurant.Workspace) bool {
	switch {
	case !p.Listed():
		return true
	case p.Hotel != nil:
		p.SetCounters(p.ledger.Counters.Clone())
		return true
	case change.To > p.pageStart(1+len(p.later)):
		return false
	}
	for i := int(max(change.From-p.Restaurant.Reach()-p.firstSlot, 0)) / pageSlots; p.pageStart(i) < change.To; i++ {
		if page := p.page(i); page != nil {
			p.Restaurant.Refresh(page, &p.ledger.Counters, change.Class, restaurant.Slots{From: change.From, To: change.To}, w)
		} else {
			p.openPage(i, w)
		}
	}
	return true
}

// kept returns the page that holds a slot, or nil.
func (p *Place) kept(slot inventory.Unit) *restaurant.OpenTimes {
	if slot < p.firstSlot || !p.Listed() {
		return nil
	}
	return p.page(int(slot-p.firstSlot) / pageSlots)
}

// reader gives a search one place's open times.
type reader struct {
	place     *Place
	workspace restaurant.Workspace
}

func (r *reader) Page(slot inventory.Unit) *restaurant.OpenTimes {
	if page := r.place.kept(slot); page != nil {
		return page
	}
	return r.place.Restaurant.OpenTimes(new(restaurant.OpenTimes), &inventory.Counters{}, slot-slot%restaurant.SlotsPerDay, 1, &r.workspace)
}

// times appends the place's open times. It has none before its first page: that time has passed.
func (r *reader) times(times []restaurant.Time, within restaurant.Slots, ask restaurant.Ask) []restaurant.Time {
	within.From = max(within.From, r.place.firstSlot)
	return r.place.Restaurant.Times(times, r, within, ask)
}

// foldCuisine lets "Ice cream" match OpenStreetMap's ice_cream.
func foldCuisine(cuisine string) string {
	return strings.ReplaceAll(names.Fold(strings.TrimSpace(cuisine)), "_", " ")
}
