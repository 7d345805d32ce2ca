package searchcache

import (
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/totals"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant"
)

// updater is the part of the cache that belongs to the applying goroutine.
type updater struct {
	builder
	// updates counts the entries.
	updates uint64
	// uncopied has the hotels whose counters this entry changed.
	uncopied []*Place
	// fetched keeps the compiler from dropping the reads of fetch.
	fetching []*Place
	fetched  int
	fetcher  restaurant.Fetcher
}

// Update brings the cache up to date with one log entry.
func (c *Cache) Update(now time.Time, changes []fsm.Change) {
	x := c.index.Load()
	c.updates++
	c.copier.From, c.copier.Words = firstSlotOf(now), 0
	x.firstSlot.Store(int32(c.copier.From))
	c.fetch(x, changes)
	for i := range changes {
		if place := x.at(changes[i].Ledger.Venue.Number); place != nil && ofCounters(&changes[i]) {
			place.bookedAt = c.updates
		}
	}
	for i := range changes {
		if change := &changes[i]; change.Replaced {
			c.rebuild(x, change.Ledger, now)
		}
	}
	for i := range changes {
		if change := &changes[i]; ofCounters(change) {
			c.follow(x.at(change.Ledger.Venue.Number), change)
		}
	}
	c.copier.Publish()
	c.copyCounters()
	c.renewCalendars(x, changes, now)
	x.repace(now)
}

// LastWork returns how many words of restaurants' counters the newest Update worked out. It is for the applying goroutine.
func (c *Cache) LastWork() int { return c.copier.Words }

func ofCounters(change *fsm.Change) bool { return !change.Replaced && !change.OnlyCalendars }

// rebuild gives a venue a new place, from its ledger as the whole entry left it.
func (c *Cache) rebuild(x *index, ledger *fsm.Ledger, now time.Time) {
	old := x.at(ledger.Venue.Number)
	if old != nil && old.builtAt == c.updates {
		return
	}
	place := c.barePlace(ledger)
	place.builtAt = c.updates
	// If the counters changed too, the new place needs its own copy, so that readers get both changes or neither.
	keeps := old.sellsTables() && place.sellsTables() && old.bookedAt != c.updates && place.Restaurant.Keeps(old.Restaurant)
	if keeps {
		place.taken = old.taken
	} else {
		c.addBookings(place, x.at(x.catalogueOf(place.Venue).tree.Load().newestNear(&place.key)), now)
	}
	x.put(place)
	if keeps {
		old.handedOn.Store(true)
	}
}

func (c *Cache) follow(place *Place, change *fsm.Change) {
	switch {
	case place.builtAt == c.updates:
	case place.sellsTables():
		changed := restaurant.Slots{From: change.From, To: change.To}
		c.copier.Follow(place.Restaurant, place.taken, &change.Ledger.Counters, change.Class, changed)
	case place.Hotel != nil:
		c.noteUncopied(place, change)
	}
}

func (c *Cache) noteUncopied(place *Place, change *fsm.Change) {
	if place.uncopiedTo == 0 {
		c.uncopied, place.uncopiedFrom = append(c.uncopied, place), inventory.Forever
	}
	place.uncopiedFrom, place.uncopiedTo = min(place.uncopiedFrom, change.From), max(place.uncopiedTo, change.To)
}

// copyCounters renews each copy once for the entry, and only where it has changed.
func (c *Cache) copyCounters() {
	for _, place := range c.uncopied {
		place.SetCounters(place.ledger.Counters.Reclone(place.Counters(), place.uncopiedFrom, place.uncopiedTo))
		place.uncopiedTo = 0
	}
	clear(c.uncopied)
	c.uncopied = c.uncopied[:0]
}

// fetch brings what following some restaurants' changes will read into the processor's cache, so that the misses overlap.
func (c *Cache) fetch(x *index, changes []fsm.Change) {
	c.fetching = c.fetching[:0]
	for i := range changes {
		c.fetching = append(c.fetching, x.at(changes[i].Ledger.Venue.Number))
	}
	for _, place := range c.fetching {
		if place != nil {
			c.fetched += place.touch() + int(place.builtAt)
		}
	}
	for i, place := range c.fetching {
		if place.sellsTables() {
			c.fetcher.Want(place.Restaurant, place.taken, changes[i].From)
		}
	}
	c.fetcher.Fetch()
}

// periodOf returns the first day of the period whose usual pace sets a hotel's prices. Each hotel enters a period
// as many milliseconds early as its number, so that they do not all do so in one entry. It depends only on
// the replicated time, so nodes at one index have the same prices.
func periodOf(number uint32, now time.Time) venue.Day {
	return totals.PeriodStart(venue.Day((now.UnixMilli() + int64(number)) / 1000 / rules.DaySeconds))
}

// repace gives a new usual pace to the hotels that have entered a period since the last entry.
func (x *index) repace(now time.Time) {
	before := x.pacedAt
	x.pacedAt = now
	first, last := int64(1), int64(x.last)
	if now.Sub(before) < 24*time.Hour {
		nextMs := int64(periodOf(0, before)+totals.PeriodDays) * rules.DaySeconds * 1000
		first, last = max(first, nextMs-now.UnixMilli()), min(last, nextMs-before.UnixMilli())
	}
	for number := first; number <= last; number++ {
		if place := x.at(uint32(number)); place.Hotel != nil {
			place.Hotel.Usual.Store(place.ledger.UsualPace(periodOf(place.Number, now)))
		}
	}
}
