// Package searchcache answers searches from memory, on any node.
//
// It is derived from the state, and kept current by the goroutine that applies
// the log: open times are worked out when the book changes. Whatever a
// reader sees is immutable or atomic, so readers take no lock that apply holds.
// The cache never decides a booking.
package searchcache

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/totals"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/registry"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/searchcache/names"
)

// Cache is an fsm.Observer.
type Cache struct {
	Zones rules.Zones

	index    atomic.Pointer[index]
	searches sync.Pool

	// The rest belongs to the applying goroutine.
	workspace restaurant.Workspace
	swept     uint32
	// fetched keeps the compiler from dropping the reads of fetch.
	fetching []*Place
	fetched  int
}

type index struct {
	registry            registry.Registry
	places              registry.Table[Place]
	last                uint32
	restaurants, hotels catalogue
	// period is that of the hotels' prices.
	period venue.Day
}

// catalogue finds venues of one kind, by position or by text.
type catalogue struct {
	tree  atomic.Pointer[node]
	names *names.Index
}

// New returns an empty cache.
func New() *Cache {
	c := &Cache{searches: sync.Pool{New: func() any { return new(search) }}}
	c.Reset(time.Time{}, nil)
	return c
}

// Registry returns the venues as they stand. The cache keeps it current, since both follow the same changes.
func (c *Cache) Registry() *registry.Registry { return &c.index.Load().registry }

// Place returns the venue with an ID, even a deleted one, or nil.
func (c *Cache) Place(id string) *Place {
	x := c.index.Load()
	if entry := x.registry.Find(id); entry != nil {
		return x.at(entry.Number)
	}
	return nil
}

func (x *index) at(number uint32) *Place { return x.places.At(number) }

// Reset builds a new cache on every core, while readers go on with the old.
func (c *Cache) Reset(now time.Time, ledgers []*fsm.Ledger) {
	places := make([]*Place, len(ledgers))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			var workspace restaurant.Workspace
			for i := int(next.Add(1)) - 1; i < len(ledgers); i = int(next.Add(1)) - 1 {
				places[i] = newPlace(ledgers[i], &c.Zones, now, &workspace)
			}
		})
	}
	workers.Wait()
	x := &index{period: periodOf(now), restaurants: catalogue{names: names.New()}, hotels: catalogue{names: names.New()}}
	for _, place := range places {
		x.put(place)
	}
	c.index.Store(x)
}

// Update brings the cache up to date with one log entry.
func (c *Cache) Update(now time.Time, changes []fsm.Change) {
	x := c.index.Load()
	c.fetch(x, changes)
	for _, change := range changes {
		if change.Replaced || !x.at(change.Ledger.Venue.Number).refresh(&change, &c.workspace) {
			x.put(newPlace(change.Ledger, &c.Zones, now, &c.workspace))
		}
	}
	c.sweep(x, now)
	if periodOf(now) != x.period {
		x.repace(periodOf(now))
	}
}

// periodOf returns the day since which hotels' usual pace has been what it is now.
func periodOf(now time.Time) venue.Day {
	return totals.PeriodStart(venue.Day(now.Unix() / rules.DaySeconds))
}

// repace moves every hotel to a new period in one step, so that nodes at one index have the same prices.
// Writes wait meanwhile, so it replaces nothing but the pace.
func (x *index) repace(period venue.Day) {
	x.period = period
	for number := range x.last {
		if place := x.at(number + 1); place.Hotel != nil {
			place.Hotel.Usual.Store(place.ledger.UsualPace(period))
		}
	}
}

// fetch reads what refreshing some restaurants will, so that the waits for memory overlap.
func (c *Cache) fetch(x *index, changes []fsm.Change) {
	c.fetching = c.fetching[:0]
	for i := range changes {
		c.fetching = append(c.fetching, x.at(changes[i].Ledger.Venue.Number))
	}
	for _, place := range c.fetching {
		if place != nil {
			c.fetched += place.touch()
		}
	}
	for i, place := range c.fetching {
		if place == nil || place.Restaurant == nil {
			continue
		}
		if page := place.kept(changes[i].From); page != nil {
			c.fetched += page.Touch(changes[i].From)
		}
	}
}

// sweep moves a few venues on to today's date, so that midnight costs no pause.
func (c *Cache) sweep(x *index, now time.Time) {
	const looks, rebuilds = 32, 4
	for looked, rebuilt := uint32(0), 0; looked < min(looks, x.last) && rebuilt < rebuilds; looked++ {
		c.swept = c.swept%x.last + 1
		if place := x.at(c.swept); place.outdated(now) {
			x.put(newPlace(place.ledger, &c.Zones, now, &c.workspace))
			rebuilt++
		}
	}
}

func (x *index) put(place *Place) {
	number := place.Venue.Number
	old := x.places.Swap(number, place) // First, so that whatever the registry has, the cache has too.
	x.registry.Put(&place.Entry)
	x.last = max(x.last, number)
	among := x.catalogueOf(place)
	if old != nil && x.catalogueOf(old) != among {
		// The API never changes a venue's kind, but no logged command may stop a node.
		x.catalogueOf(old).replace(old, &Place{Entry: registry.Entry{Venue: &venue.Venue{Number: number, Deleted: true}}})
		old = nil
	}
	among.replace(old, place)
}

func (x *index) catalogueOf(place *Place) *catalogue {
	if place.Venue.Hotel != nil {
		return &x.hotels
	}
	return &x.restaurants
}

func (c *catalogue) replace(old, place *Place) {
	tree, v := c.tree.Load(), place.Venue
	if old != nil && old.Listed() {
		tree = tree.without(old)
	}
	if !place.Listed() {
		c.names.Delete(v.Number)
	} else if tree = tree.with(place); old == nil || old.Venue != v {
		c.names.Put(v.Number, v.Name, v.Address+" "+v.City)
	}
	c.tree.Store(tree)
}
