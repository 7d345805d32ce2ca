// Package searchcache answers searches from memory, on any node.
//
// It is derived from the state, and kept current by the goroutine that applies the log, with a bounded
// amount of work for each entry. Whatever a reader sees is immutable or atomic, so readers take no lock
// that apply holds. The cache never decides a booking.
package searchcache

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maitred/maitred/fsm"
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

	updater
}

type index struct {
	registry            registry.Registry
	places              registry.Table[Place]
	last                uint32
	restaurants, hotels catalogue
	// pacedAt is the time as of which the hotels have their usual pace.
	pacedAt time.Time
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
				places[i] = newPlace(ledgers[i], &c.Zones, now, &workspace, true)
			}
		})
	}
	workers.Wait()
	x := &index{pacedAt: now, restaurants: catalogue{names: names.New()}, hotels: catalogue{names: names.New()}}
	for _, place := range places {
		x.put(place)
	}
	c.pageless = nil
	c.index.Store(x)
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
	} else {
		tree = tree.with(place)
		c.names.Put(v.Number, v.Name, v.Address+" "+v.City)
	}
	c.tree.Store(tree)
}
